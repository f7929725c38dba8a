// Which Rust source a Wasm was built from, going by its crate's name.
import { dirname, join, relative, resolve } from "node:path";
import { globSync } from "tinyglobby";
import * as z from "zod";
import { foldersAbove, tomlOf } from "../../../io/optional-reads.js";
import { contractNameOf } from "../../../protocol/file-names.js";

export const NOT_SOURCE = ["**/node_modules/**", "**/target/**"];
const TESTS = ["**/{test,tests,testutils}/**", "**/{test,tests,testutils}.rs", "**/{test_*,*_test,*_tests}.rs"];

const dependency = z.object({ path: z.string().optional(), workspace: z.boolean().optional() }).catch({});
const dependencies = z.record(z.string(), dependency).optional();

const manifestSchema = z.object({
  package: z.object({ name: z.string() }),
  lib: z.object({ name: z.string().optional(), path: z.string().optional() }).optional(),
  dependencies,
});

const rootSchema = z.object({ workspace: z.object({ dependencies }) });

interface Crate {
  readonly name: string;
  readonly manifest: string;
  /** The file of its root module. */
  readonly entry: string;
  readonly dependencies: z.infer<typeof dependencies>;
}

/** Cargo names a library with underscores. */
export const underscored = (name: string): string => name.replaceAll("-", "_");

/** Nothing, for a workspace's own manifest or one that is being edited. */
export function crateAt(manifest: string): Crate | undefined {
  const { data } = manifestSchema.safeParse(tomlOf(manifest));
  if (!data) return undefined;
  return {
    name: underscored(data.lib?.name ?? data.package.name),
    manifest,
    entry: resolve(dirname(manifest), data.lib?.path ?? "src/lib.rs"),
    dependencies: data.dependencies,
  };
}

/** The folder of a dependency that a crate takes from its workspace, if that gives it by path. */
function inheritedFolder({ manifest }: Crate, name: string): string | undefined {
  for (const folder of foldersAbove(dirname(manifest))) {
    const { data } = rootSchema.safeParse(tomlOf(join(folder, "Cargo.toml")));
    const path = data?.workspace.dependencies?.[name]?.path;
    if (data) return path && resolve(folder, path);
  }
  return undefined;
}

function pathDependenciesOf(crate: Crate): Crate[] {
  return Object.entries(crate.dependencies ?? {}).flatMap(([name, { path, workspace }]) => {
    const folder = workspace ? inheritedFolder(crate, name) : path && resolve(dirname(crate.manifest), path);
    return (folder ? crateAt(join(folder, "Cargo.toml")) : undefined) ?? [];
  });
}

/** The crate itself comes first. */
export function withPathDependencies(crate: Crate): Crate[] {
  const reached = new Map([[crate.manifest, crate]]);
  for (const it of reached.values()) {
    for (const next of pathDependenciesOf(it)) reached.set(next.manifest, next);
  }
  return [...reached.values()];
}

const sourcesIn = ({ entry }: Crate): string[] =>
  globSync("**/*.rs", { cwd: dirname(entry), absolute: true, ignore: [...NOT_SOURCE, ...TESTS] }).map((it) =>
    resolve(it),
  );

export class Crates {
  private readonly byRoot = new Map<string, Crate[]>();

  forget(): void {
    this.byRoot.clear();
  }

  /** Those of the nearest crate with the Wasm's name, if there is one. */
  sourcesOf(wasm: string, roots: readonly string[]): string[] | undefined {
    const crate = this.crateOf(wasm, roots);
    return crate && sourcesIn(crate);
  }

  /** Those too of the crates that it depends on by path. */
  sourcesWithDependencies(wasm: string, roots: readonly string[]): string[] | undefined {
    const crate = this.crateOf(wasm, roots);
    return crate && withPathDependencies(crate).flatMap(sourcesIn);
  }

  allSources(roots: readonly string[]): string[] {
    return [...new Set(this.under(roots).flatMap(sourcesIn))];
  }

  private crateOf(wasm: string, roots: readonly string[]): Crate | undefined {
    const distance = ({ entry }: Crate): number => relative(wasm, entry).split(/[\\/]/).length;
    return this.under(roots)
      .filter(({ name }) => name === underscored(contractNameOf(wasm)))
      .sort((left, right) => distance(left) - distance(right))[0];
  }

  private under(roots: readonly string[]): Crate[] {
    return [...new Set(roots)].flatMap((root) => {
      const find = (): string[] => globSync("**/Cargo.toml", { cwd: root, absolute: true, ignore: NOT_SOURCE });
      const crates = this.byRoot.get(root) ?? find().flatMap((manifest) => crateAt(manifest) ?? []);
      this.byRoot.set(root, crates);
      return crates;
    });
  }
}
