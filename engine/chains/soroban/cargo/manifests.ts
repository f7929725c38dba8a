// The files beside its sources that decide how a Wasm is built, and the parts of them that do.
import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { isRecord } from "../../../core/values/plain-data.js";
import { crateAt } from "./crates.js";
import type { Build } from "./build.js";
import { lockedFor } from "./locked-packages.js";
import { foldersAbove, statsOf, textOf, tomlIn, tomlOf } from "../../../io/optional-reads.js";

const BESIDE_THE_ROOT = ["Cargo.lock", ".cargo/config.toml", "rust-toolchain.toml", "rust-toolchain"];
/** Tables of a manifest, at its top or one level down, that no build of a library reads. */
const NOT_BUILT = [
  "dev-dependencies",
  "test",
  "bench",
  "example",
  "bin",
  "members",
  "default-members",
  "exclude",
  "metadata",
];

const manifestsAbove = (path: string): string[] =>
  foldersAbove(dirname(path))
    .map((folder) => join(folder, "Cargo.toml"))
    .filter(statsOf);

/** Whether a source lies in a crate that is on this machine. */
export const isInCrate = (source: string): boolean => manifestsAbove(source).length > 0;

const rootManifestOf = (manifest: string): string =>
  manifestsAbove(manifest).find((it) => tomlOf(it)?.workspace) ?? manifest;

export interface Manifests {
  readonly files: readonly string[];
  /** The name of the Wasm's own package. */
  readonly own: string | undefined;
}

function crateManifestsOf(sources: readonly string[]): string[] {
  const folders = new Map(sources.filter((it) => it.endsWith(".rs")).map((it) => [dirname(it), it]));
  return [...new Set([...folders.values()].flatMap((source) => manifestsAbove(source)[0] ?? []))];
}

export function manifestsOf({ sources, name }: Pick<Build, "sources" | "name">): Manifests {
  const crates = crateManifestsOf(sources);
  const own = crates.find((manifest) => crateAt(manifest)?.name === name);
  const settings = own === undefined ? [] : BESIDE_THE_ROOT.map((file) => join(dirname(rootManifestOf(own)), file));
  const table = own === undefined ? undefined : tomlOf(own)?.package;
  return {
    files: [...new Set([...crates, ...crates.map(rootManifestOf), ...settings.filter(statsOf)])],
    own: isRecord(table) && typeof table.name === "string" ? table.name : undefined,
  };
}

/** Cargo runs a build.rs beside a manifest without being told to, so a new one changes a build though no file of that has. */
export const impliedScriptsOf = ({ sources }: Build): string[] =>
  crateManifestsOf(sources)
    .filter((file) => {
      const table = tomlOf(file)?.package;
      return isRecord(table) && table.build === undefined;
    })
    .map((manifest) => join(dirname(manifest), "build.rs"));

function builtPart(table: unknown): unknown {
  if (!isRecord(table)) return table;
  return Object.fromEntries(Object.entries(table).filter(([key]) => !NOT_BUILT.includes(key)));
}

function meaningOf(file: string, text: string | undefined, { own, files }: Manifests): unknown {
  const toml = tomlIn(text);
  if (!toml) return text?.trim();
  if (basename(file) === "Cargo.lock") return lockedFor(own, toml, files);
  return builtPart({ ...toml, workspace: builtPart(toml.workspace), package: builtPart(toml.package) });
}

/** It stays the same through edits to comments, to what only tests need, and to crates that the Wasm does not use. */
export const digestOf = (file: string, manifests: Manifests, text = textOf(file)): string =>
  createHash("sha256")
    .update(JSON.stringify([meaningOf(file, text, manifests)]))
    .digest("hex");
