// Builds Soroban's contracts with Cargo, for one run or replay.
import { dirname } from "node:path";
import pLimit from "p-limit";
import type { BuildControls, CodeBuilder, OnSourceError } from "../../../../contract/code-builder.js";
import type { ContractsTarget } from "../../../../contract/target.js";
import type { SourceChoice } from "../../../../contract/workspace.js";
import { SuiteError } from "../../../../core/errors.js";
import { isBuildFolder, workspaceOf } from "../../../../io/build-folder.js";
import { statsOf } from "../../../../io/optional-reads.js";
import { outputAt } from "../compile/output.js";
import { ToolMissing } from "../compile/run-tool.js";
import { crateOfWasm } from "../contract-crates.js";
import { choose } from "./choose.js";
import { CrateBuilds, isCurrent } from "./crate-builds.js";
import { groupTarget } from "./group-target.js";
import { Grouping } from "./groups.js";
import type { CargoPackage } from "./metadata.js";
import { PackageGraph } from "./package-graph.js";
import { sourceRootOf } from "./source-paths.js";

export class CargoBuilder implements CodeBuilder {
  private readonly graph: PackageGraph;
  private readonly crateBuilds: CrateBuilds;
  /** Every worker asks for the same files at the same time. */
  private readonly inTurn = pLimit(1);
  private readonly refreshed = new Map<string, Promise<void>>();

  constructor(private readonly controls: BuildControls) {
    this.graph = new PackageGraph(controls.signal);
    this.crateBuilds = new CrateBuilds(this.graph, controls);
  }

  get builds(): number {
    return this.crateBuilds.count;
  }

  async targetsOf(choice: SourceChoice, mayBuild: boolean, onError: OnSourceError): Promise<ContractsTarget[]> {
    const { contracts, named, leftOut } = await choose(this.graph, choice, onError);
    const grouping = new Grouping(this.graph, named);
    const groups = grouping.groupsOf(contracts);
    this.controls.onEvent?.({
      type: "crates",
      groups: groups.map((it) => it.contracts.map(({ name }) => name)),
      leftOut,
    });
    const targets: ContractsTarget[] = [];
    for (const group of groups) {
      const code = new Map<CargoPackage, string>();
      try {
        for (const crate of group.contracts) code.set(crate, await this.codeOf(crate, mayBuild));
        const first = group.chosen.find((it) => named.has(it));
        targets.push(groupTarget({ ...group, code, first }, grouping, this.graph));
      } catch (error) {
        if (!(error instanceof SuiteError)) throw error;
        await onError(error, group.contracts[code.size]?.manifest ?? "");
      }
    }
    return targets;
  }

  async refresh(files: readonly string[]): Promise<void> {
    for (const file of files.filter((it) => isBuildFolder(dirname(it)))) {
      const refreshing = this.refreshed.get(file) ?? this.inTurn(() => this.refreshFile(file));
      this.refreshed.set(file, refreshing);
      await refreshing;
    }
  }

  private async codeOf(crate: CargoPackage, mayBuild: boolean): Promise<string> {
    const { crateBuilds } = this;
    return mayBuild ? crateBuilds.update(crate, await crateBuilds.outputOf(crate)) : crateBuilds.existing(crate);
  }

  private async refreshFile(wasm: string): Promise<void> {
    if (!this.crateBuilds.has(wasm) && isCurrent(wasm)) return;
    const crate = crateOfWasm(wasm, [sourceRootOf(".") ?? []].flat());
    const output = crate && outputAt(wasm, crate);
    if (!output) return;
    try {
      const { packages, root, targetFolder } = await this.graph.workspaceAt(crate.manifest);
      const member = packages.find(({ name }) => name === crate.package);
      // A missing file in some other project's build folder is a wrong path, and no reason to build this one there.
      const isItsPlace =
        statsOf(wasm) !== undefined || output.targetFolder === targetFolder || workspaceOf(wasm) === root;
      if (member && isItsPlace) await this.crateBuilds.update(member, output);
    } catch (error) {
      // Where there is no Rust, as in a job that was handed the Wasm, the run says that it is stale.
      if (!(error instanceof ToolMissing && statsOf(wasm))) throw error;
    }
  }
}
