// A group of contracts, once they are built, as what a run takes.
import type { ContractsTarget } from "../../../../contract/target.js";
import type { SourceChoice } from "../../../../contract/workspace.js";
import { bytesOf, statsOf } from "../../../../io/optional-reads.js";
import { contractNameOf } from "../../../../protocol/file-names.js";
import { underscored } from "../crates.js";
import type { ContractGroup, Grouping } from "./groups.js";
import type { CargoPackage } from "./metadata.js";
import type { PackageGraph } from "./package-graph.js";

/** Two workspaces may each have a package of one name, so those of several go by their source files. */
function choiceOf(main: CargoPackage, named: readonly CargoPackage[]): SourceChoice {
  if (named.every((it) => it.workspace === main.workspace))
    return { paths: [main.workspace.root], packages: named.map((it) => it.name) };
  return { paths: named.map((it) => it.entry ?? it.manifest), packages: [] };
}

/** Several crates may each keep a copy of one Wasm. */
function withoutCopies(files: readonly string[]): string[] {
  const byContents = new Map(
    files
      .toSorted()
      .toReversed()
      .map((file) => [bytesOf(file)?.toString("latin1"), file]),
  );
  return [...byContents.values()].sort();
}

export interface BuiltGroup extends ContractGroup {
  /** Each contract's Wasm. */
  readonly code: ReadonlyMap<CargoPackage, string>;
  /** The one that the user named first. Without one, the largest names the suite. */
  readonly first: CargoPackage | undefined;
}

export function groupTarget(group: BuiltGroup, grouping: Grouping, graph: PackageGraph): ContractsTarget {
  const codeOf = (it: CargoPackage): string => group.code.get(it) ?? "";
  const sizeOf = (it: CargoPackage): number => statsOf(codeOf(it))?.size ?? 0;
  const main = group.first ?? group.chosen.reduce((largest, it) => (sizeOf(it) > sizeOf(largest) ? it : largest));
  const isOwn = (file: string): boolean =>
    group.contracts.some((it) => it.library === underscored(contractNameOf(file)));
  const imported = group.contracts.flatMap((it) => graph.foreignImportsOf(it));
  const companions = withoutCopies(imported.filter((file) => !isOwn(file)));
  const members = [...group.contracts, ...grouping.linkedWith(group)];
  return {
    kind: "contracts",
    file: codeOf(main),
    others: [...group.contracts.filter((it) => it !== main).map(codeOf), ...companions],
    workspace: {
      root: main.workspace.root,
      members: members.map((it) => ({ name: it.name, folder: it.folder, code: group.code.get(it) })),
      choice: choiceOf(main, grouping.namesFor(group, main)),
    },
  };
}
