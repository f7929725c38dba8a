// A workspace's packages, as `cargo metadata` lists them and as their source reads.
import { dirname } from "node:path";
import * as z from "zod";
import { SuiteError } from "../../../../core/errors.js";
import { displayPath } from "../../../../core/location.js";
import { jsonIn } from "../../../../io/optional-reads.js";
import { runTool } from "../compile/run-tool.js";
import { Toolchain } from "../compile/toolchain.js";
import { isNamedAsDouble, manifestAbove } from "../contract-crates.js";
import { underscored } from "../crates.js";
import { defaultFeaturesOf } from "../source/crate-outline.js";
import { allImportsIn, builtSourceOf } from "../source/crate-source.js";

const listedPackage = z.object({
  name: z.string(),
  manifest_path: z.string(),
  targets: z.array(z.object({ name: z.string(), kind: z.array(z.string()), src_path: z.string() })),
  dependencies: z.array(z.object({ path: z.string().optional(), kind: z.string().nullable() })),
});

const metadata = z.object({
  packages: z.array(listedPackage),
  workspace_root: z.string(),
  target_directory: z.string(),
});

export interface CargoWorkspace {
  readonly root: string;
  readonly targetFolder: string;
  readonly toolchain: Toolchain;
  /** By name. */
  readonly packages: CargoPackage[];
}

export interface CargoPackage {
  readonly name: string;
  /** That of its library, and so of its Wasm. */
  readonly library: string;
  readonly manifest: string;
  readonly folder: string;
  /** Its library's root file, if it has one. */
  readonly entry: string | undefined;
  readonly workspace: CargoWorkspace;
  readonly isCdylib: boolean;
  /** Whether it has a `#[contractimpl]` outside its tests. */
  readonly hasContract: boolean;
  readonly isNamedAsDouble: boolean;
  /** The folders of those that it depends on by path. `isBuilt` is false if only its tests do. */
  readonly dependencies: readonly { readonly folder: string; readonly isBuilt: boolean }[];
  /** The Wasm files that it names. */
  readonly imports: readonly { readonly file: string; readonly isBuilt: boolean }[];
}

export const isContract = ({ isCdylib, hasContract }: CargoPackage): boolean => isCdylib && hasContract;

function packageOf(listed: z.infer<typeof listedPackage>, workspace: CargoWorkspace): CargoPackage {
  const folder = dirname(listed.manifest_path);
  const library = listed.targets.find(({ kind }) => kind.some((it) => it.endsWith("lib")));
  const isCdylib = library?.kind.includes("cdylib") ?? false;
  const features = isCdylib ? defaultFeaturesOf(listed.manifest_path) : undefined;
  const source = library && builtSourceOf(library.src_path, folder, features);
  const built = source?.imports ?? [];
  const imports = new Set([...built, ...allImportsIn(folder, (file) => manifestAbove(file) === listed.manifest_path)]);
  return {
    name: listed.name,
    library: underscored(library?.name ?? listed.name),
    manifest: listed.manifest_path,
    folder,
    entry: library?.src_path,
    workspace,
    isCdylib,
    hasContract: source?.hasContract ?? false,
    isNamedAsDouble: isNamedAsDouble(listed.name, folder, workspace.root),
    dependencies: listed.dependencies.flatMap(({ path, kind }) =>
      path ? { folder: path, isBuilt: kind === null } : [],
    ),
    imports: [...imports].map((file) => ({ file, isBuilt: built.includes(file) })),
  };
}

/** @param cwd The workspace's root, so that its toolchain and its configuration are those that apply. */
export async function readWorkspace(manifest: string, cwd: string, signal?: AbortSignal): Promise<CargoWorkspace> {
  const args = ["metadata", "--no-deps", "--format-version=1", `--manifest-path=${manifest}`];
  const { stdout, stderr } = await runTool("cargo", args, { cwd, signal });
  const { data } = metadata.safeParse(jsonIn(stdout.at(-1) ?? ""));
  if (!data)
    throw new SuiteError([`Cargo cannot read ${displayPath(manifest)}:`, ...stderr].join("\n").trimEnd(), null);
  const { workspace_root: root, target_directory: targetFolder } = data;
  const workspace: CargoWorkspace = { root, targetFolder, toolchain: new Toolchain(root, signal), packages: [] };
  const listed = data.packages.toSorted((left, right) => (left.name < right.name ? -1 : 1));
  workspace.packages.push(...listed.map((it) => packageOf(it, workspace)));
  return workspace;
}
