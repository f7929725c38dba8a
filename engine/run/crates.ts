// Which Rust source a Wasm was built from, going by its crate's name.
import { readFileSync, statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { parse } from "smol-toml";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { contractNameOf } from "../soroban/scaffold/source-text.js";
import { printable } from "../wording/text.js";

const NOT_SOURCE = ["**/node_modules/**", "**/target/**"];
const TESTS = ["**/{test,tests,testutils}/**", "**/{test,tests,testutils}.rs", "**/{test_*,*_test,*_tests}.rs"];

const manifestSchema = z.object({
  package: z.object({ name: z.string() }),
  lib: z.object({ name: z.string().optional(), path: z.string().optional() }).optional(),
});

interface Crate {
  readonly name: string;
  /** The folder of its root module. */
  readonly folder: string;
}

/** Cargo names a library with underscores. */
const underscored = (name: string): string => name.replaceAll("-", "_");

function crateAt(manifest: string): Crate | [] {
  try {
    const { package: own, lib } = manifestSchema.parse(parse(new TextDecoder().decode(readFileSync(manifest))));
    const folder = dirname(resolve(dirname(manifest), lib?.path ?? "src/lib.rs"));
    return { name: underscored(lib?.name ?? own.name), folder };
  } catch {
    // A workspace's own manifest, or one that is being edited.
    return [];
  }
}

const sourcesIn = ({ folder }: Crate): string[] =>
  globSync("**/*.rs", { cwd: folder, absolute: true, ignore: [...NOT_SOURCE, ...TESTS] }).map((it) => resolve(it));

const modifiedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? NaN;

export class Crates {
  private readonly byRoot = new Map<string, Crate[]>();

  forget(): void {
    this.byRoot.clear();
  }

  /** Those of the nearest crate with the Wasm's name, if there is one. */
  sourcesOf(wasm: string, roots: readonly string[]): string[] | undefined {
    const distance = ({ folder }: Crate): number => relative(wasm, folder).split(/[\\/]/).length;
    const [crate] = this.under(roots)
      .filter(({ name }) => name === underscored(contractNameOf(wasm)))
      .sort((left, right) => distance(left) - distance(right));
    return crate && sourcesIn(crate);
  }

  allSources(roots: readonly string[]): string[] {
    return [...new Set(this.under(roots).flatMap(sourcesIn))];
  }

  /** A warning, if a source is newer than the Wasm. */
  staleness(wasm: string, roots: readonly string[]): string | undefined {
    const newer = this.sourcesOf(wasm, roots)?.find((source) => modifiedAt(source) > modifiedAt(wasm));
    if (newer === undefined) return undefined;
    const source = `${basename(dirname(newer))}/${basename(newer)}`;
    return printable(`${basename(wasm)} is older than ${source}. Build it again, or a run says nothing of that code.`);
  }

  private under(roots: readonly string[]): Crate[] {
    return [...new Set(roots)].flatMap((root) => {
      const find = (): string[] => globSync("**/Cargo.toml", { cwd: root, absolute: true, ignore: NOT_SOURCE });
      const crates = this.byRoot.get(root) ?? find().flatMap(crateAt);
      this.byRoot.set(root, crates);
      return crates;
    });
  }
}
