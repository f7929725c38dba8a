// Which packages use which, within a workspace and across several.
import { join } from "node:path";
import { SuiteError } from "../../../../core/errors.js";
import { workspaceOf } from "../../../../io/build-folder.js";
import { isWithin } from "../../../../io/is-within.js";
import { statsOf } from "../../../../io/optional-reads.js";
import { contractNameOf } from "../../../../protocol/file-names.js";
import { manifestIn, rootOf } from "../contract-crates.js";
import { underscored } from "../crates.js";
import { type CargoPackage, type CargoWorkspace, readWorkspace } from "./metadata.js";

export interface PackageUse {
  readonly used: CargoPackage;
  /** False if only tests use it. */
  readonly isBuilt: boolean;
  /** Where its Wasm is imported from. A dependency has none. */
  readonly file?: string;
}

/** Whether a file is among those that `cargo clean` deletes, or would if the target folder were the usual one. */
export const isInTargetFolder = (file: string, { root, targetFolder }: CargoWorkspace): boolean =>
  workspaceOf(file) !== undefined || [targetFolder, join(root, "target")].some((folder) => isWithin(folder, file));

export class PackageGraph {
  private readonly workspaces = new Map<string, CargoWorkspace>();
  private readonly uses = new Map<CargoPackage, PackageUse[]>();

  constructor(private readonly signal: AbortSignal | undefined) {}

  /** With it come the workspaces that it reaches into, so that `usesOf` knows all their packages. */
  async workspaceAt(manifest: string): Promise<CargoWorkspace> {
    const known = this.workspaces.get(manifest);
    if (known) return known;
    const read = await readWorkspace(manifest, rootOf(manifest), this.signal);
    const same = this.workspaces.get(manifestIn(read.root));
    const workspace = same ?? read;
    for (const it of [manifest, manifestIn(read.root), ...read.packages.map((member) => member.manifest)])
      this.workspaces.set(it, workspace);
    if (!same) for (const member of read.packages) this.uses.set(member, await this.readUses(member));
    return workspace;
  }

  usesOf(user: CargoPackage): readonly PackageUse[] {
    return this.uses.get(user) ?? [];
  }

  /** A package, and those that are compiled into it. */
  compiledInto(start: CargoPackage): CargoPackage[] {
    const reached = new Set([start]);
    for (const it of reached)
      for (const { used, isBuilt, file } of this.usesOf(it)) if (isBuilt && file === undefined) reached.add(used);
    return [...reached];
  }

  /** The Wasm files that a package's own code imports and that no crate at hand builds. */
  foreignImportsOf(start: CargoPackage): string[] {
    return this.compiledInto(start).flatMap((user) =>
      user.imports
        .filter(({ file, isBuilt }) => isBuilt && statsOf(file) && !this.usesOf(user).some((it) => it.file === file))
        .map(({ file }) => file),
    );
  }

  /** If a build needs a workspace that cannot be read, the compiler says so. One that only tests need is no obstacle. */
  private async packagesAt(folder: string): Promise<readonly CargoPackage[]> {
    if (!statsOf(manifestIn(folder))) return [];
    try {
      return (await this.workspaceAt(manifestIn(folder))).packages;
    } catch (error) {
      if (error instanceof SuiteError) return [];
      throw error;
    }
  }

  private async readUses({ dependencies, imports, workspace }: CargoPackage): Promise<PackageUse[]> {
    const uses: PackageUse[] = [];
    for (const { folder, isBuilt } of dependencies) {
      const used = (await this.packagesAt(folder)).find((it) => it.folder === folder);
      if (used) uses.push({ used, isBuilt });
    }
    for (const { file, isBuilt } of imports) {
      const name = underscored(contractNameOf(file));
      const near = [...(await this.packagesAt(workspaceOf(file) ?? workspace.root)), ...workspace.packages];
      const used = near.find((it) => it.library === name && (it.isCdylib || it.hasContract));
      if (used) uses.push({ used, isBuilt, file });
    }
    return uses;
  }
}
