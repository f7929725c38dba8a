// Which crates are contracts, going by their files alone. Nothing here runs Cargo, so it is safe in any folder.
import { dirname, join, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { says } from "../../../infer/words/says.js";
import { workspaceOf } from "../../../io/build-folder.js";
import { isWithin } from "../../../io/is-within.js";
import { foldersAbove, statsOf, tomlOf } from "../../../io/optional-reads.js";
import { contractNameOf } from "../../../protocol/file-names.js";
import { readBuild } from "./build.js";
import { crateAt, NOT_SOURCE, underscored } from "./crates.js";
import { manifestsOf } from "./manifests.js";
import { defaultFeaturesOf } from "./source/crate-outline.js";
import { builtSourceOf } from "./source/crate-source.js";

const packageSchema = z.object({
  package: z.object({ name: z.string(), workspace: z.string().optional() }),
  lib: z
    .object({
      "crate-type": z.array(z.string()).optional(),
      crate_type: z.array(z.string()).optional(),
    })
    .optional(),
});

const rootSchema = z.object({ workspace: z.object({ exclude: z.array(z.string()).optional() }) });

/** A crate that has a library. Every path is absolute. */
export interface LibraryCrate {
  /** As `-p` takes it. */
  readonly package: string;
  /** As Rust code names it, which is also the name of its Wasm. */
  readonly library: string;
  readonly manifest: string;
  /** Its root file, such as src/lib.rs. */
  readonly entry: string;
  /** Its workspace's folder, or its own if it stands alone. */
  readonly root: string;
  /** Whether it is a `cdylib` with a `#[contractimpl]` outside its tests. */
  readonly isContract: boolean;
  /** Whether its name or its folder says that it is there for tests, as a mock is. */
  readonly isDouble: boolean;
  /** Its Rust files, less those that only tests compile. */
  readonly sources: readonly string[];
}

export const manifestIn = (folder: string): string => join(folder, "Cargo.toml");

/** The one that Cargo would find from a file or a folder. */
export const manifestAbove = (path: string): string | undefined => foldersAbove(path).map(manifestIn).find(statsOf);

export const isNamedAsDouble = (name: string, folder: string, root: string): boolean =>
  says(name, "for tests") || says(relative(root, folder), "for tests");

export function rootOf(manifest: string): string {
  const own = dirname(manifest);
  const named = packageSchema.safeParse(tomlOf(manifest)).data?.package.workspace;
  if (named !== undefined) return resolve(own, named);
  const holds = (folder: string): boolean => {
    const { data } = rootSchema.safeParse(tomlOf(manifestIn(folder)));
    return data !== undefined && !data.workspace.exclude?.some((it) => isWithin(resolve(folder, it), own));
  };
  return foldersAbove(own).find(holds) ?? own;
}

function libraryCrateAt(manifest: string): LibraryCrate | undefined {
  const { data } = packageSchema.safeParse(tomlOf(manifest));
  const crate = crateAt(manifest);
  if (!data || !crate) return undefined;
  const { name: library, entry } = crate;
  const folder = dirname(manifest);
  const { hasContract, files } = builtSourceOf(entry, folder, defaultFeaturesOf(manifest));
  const root = rootOf(manifest);
  return {
    package: data.package.name,
    library,
    manifest,
    entry,
    root,
    isContract: hasContract && (data.lib?.["crate-type"] ?? data.lib?.crate_type ?? []).includes("cdylib"),
    isDouble: isNamedAsDouble(data.package.name, folder, root),
    sources: files,
  };
}

export function contractCrateAt(manifest: string): LibraryCrate | undefined {
  const crate = libraryCrateAt(manifest);
  return crate?.isContract ? crate : undefined;
}

const manifestsIn = (folder: string): string[] =>
  globSync("**/Cargo.toml", { cwd: folder, absolute: true, ignore: NOT_SOURCE })
    .map((it) => resolve(it))
    .sort();

/** Those in a folder or below it, whichever workspaces they are of. */
export const contractCratesIn = (folder: string): LibraryCrate[] =>
  manifestsIn(folder).flatMap((manifest) => contractCrateAt(manifest) ?? []);

export const hasContractCrates = (folder: string): boolean => manifestsIn(folder).some(contractCrateAt);

/**
 * The crate that builds a Wasm, which need not exist yet. Its build folder tells, or else its name does.
 * @param roots Folders to look in for a crate of that name, after the one that has the build folder.
 */
export function crateOfWasm(wasm: string, roots: readonly string[] = []): LibraryCrate | undefined {
  const name = underscored(contractNameOf(wasm));
  const isNamed = (manifest: string): boolean => crateAt(manifest)?.name === name;
  const build = readBuild(wasm);
  let manifest = build && manifestsOf(build).files.find(isNamed);
  for (const folder of [workspaceOf(wasm) ?? [], roots].flat()) manifest ??= manifestsIn(folder).find(isNamed);
  return manifest === undefined ? undefined : libraryCrateAt(manifest);
}
