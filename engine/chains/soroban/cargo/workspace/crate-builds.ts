// Brings crates' Wasm up to date, each after those that it imports.
import { readFileSync, realpathSync, rmSync } from "node:fs";
import type { BuildControls } from "../../../../contract/code-builder.js";
import { prepareToWrite, writeWhole } from "../../../../io/files.js";
import { bytesOf, modifiedAt, statsOf } from "../../../../io/optional-reads.js";
import { type Build, readBuild } from "../build.js";
import { compile } from "../compile/compile.js";
import { type BuildOutput, wasmIn } from "../compile/output.js";
import { tripleFor } from "../compile/toolchain.js";
import { whyStale } from "../why-stale.js";
import type { CargoPackage } from "./metadata.js";
import { isInTargetFolder, type PackageGraph } from "./package-graph.js";

/** Where stellar-cli would put it. */
export async function usualOutputOf({ workspace }: CargoPackage): Promise<BuildOutput> {
  return {
    targetFolder: workspace.targetFolder,
    triple: tripleFor(await workspace.toolchain.version()),
    profile: "release",
  };
}

export const isCurrent = (wasm: string): boolean =>
  statsOf(wasm) !== undefined &&
  whyStale(wasm, { roots: [process.cwd()], companions: [], mayWrite: true }) === undefined;

/** Two checkouts that share a target folder put their Wasm in the same place. */
const isBuildOf = ({ sources }: Build, { entry }: CargoPackage): boolean =>
  sources.some((source) => statsOf(source) && realpathSync(source) === realpathSync(entry ?? source));

export class CrateBuilds {
  /** How many files it has written. */
  count = 0;
  /** By the Wasm's path. One that is still waiting for its imports has nothing. */
  private readonly begun = new Map<string, Promise<void> | undefined>();

  constructor(
    private readonly graph: PackageGraph,
    private readonly controls: BuildControls,
  ) {}

  has(wasm: string): boolean {
    return this.begun.has(wasm);
  }

  /** Gives the Wasm's path. A build that has failed fails again, without being run. */
  async update(crate: CargoPackage, output: BuildOutput): Promise<string> {
    const wasm = wasmIn(output, crate.library);
    if (!this.begun.has(wasm)) {
      // Crates that import each other must not wait for each other. The compiler then says which file is missing.
      this.begun.set(wasm, undefined);
      const building = this.build(crate, output, wasm);
      await building.finally(() => this.begun.set(wasm, building));
    }
    await this.begun.get(wasm);
    return wasm;
  }

  private async build(crate: CargoPackage, output: BuildOutput, wasm: string): Promise<void> {
    for (const { used, isBuilt, file } of this.graph.compiledInto(crate).flatMap((it) => this.graph.usesOf(it))) {
      if (isBuilt && file !== undefined && isInTargetFolder(file, used.workspace))
        this.supply(await this.update(used, await usualOutputOf(used)), file);
    }
    const last = readBuild(wasm);
    const isOwn = last !== undefined && isBuildOf(last, crate);
    if (isOwn && isCurrent(wasm)) return;
    await crate.workspace.toolchain.requireFit(output.triple);
    // Cargo compares only times, and would take the other checkout's build for this one's.
    if (!isOwn && last?.fingerprint !== undefined) rmSync(last.fingerprint, { force: true });
    const { name, library, manifest, workspace } = crate;
    await compile({ package: name, library, manifest, root: workspace.root }, output, this.controls);
    this.count++;
  }

  /** An import may name another target folder, another target, or what an optimiser makes of the build. */
  private supply(built: string, imported: string): void {
    if (!statsOf(built) || modifiedAt(imported) >= modifiedAt(built)) return;
    const code = readFileSync(built);
    if (bytesOf(imported)?.equals(code)) return;
    prepareToWrite(imported);
    writeWhole(imported, code);
    this.count++;
  }
}
