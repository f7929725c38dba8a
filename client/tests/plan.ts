// From the items that were chosen to the engine's jobs.
import type * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import { childrenOf, descendantsOf, type TestTree } from "./tree.js";

export interface Plan {
  readonly targets: readonly TestSelection[];
  readonly repros: readonly string[];
}

export const isWithin = (inner: TestSelection, outer: TestSelection): boolean =>
  inner.file === outer.file &&
  (outer.suite === undefined || outer.suite === inner.suite) &&
  (outer.invariant === undefined || outer.invariant === inner.invariant);

/** The engine checks one invariant or all of them, and one search serves several as well as it does one. */
function merged(targets: readonly TestSelection[]): TestSelection[] {
  const widened = targets.map((target) => {
    const suite = { file: target.file, suite: target.suite };
    return targets.some((it) => isWithin(it, suite) && it.invariant !== target.invariant) ? suite : target;
  });
  return widened.filter((target, at) =>
    widened.every((other, index) => !isWithin(target, other) || (isWithin(other, target) && index >= at)),
  );
}

export function planOf({ include, exclude = [] }: vscode.TestRunRequest, tree: TestTree): Plan {
  const targets = [] as TestSelection[];
  const repros = new Set<string>();
  function visit(item: vscode.TestItem, isCovered: boolean): void {
    if (exclude.includes(item)) return;
    const node = tree.nodeOf(item);
    const contract = node.kind === "target" ? tree.contractAt(node.file) : undefined;
    // As on the command line, a suite speaks for its contracts, and a test's double is fuzzed only by name.
    if (contract && !include?.includes(item) && (contract.isDouble || tree.hasSuite(contract))) {
      for (const child of childrenOf(item.children)) visit(child, false);
      return;
    }
    const excludesPart = descendantsOf(item).some((it) => exclude.includes(it) && tree.nodeOf(it).kind === "target");
    const isWhole = node.kind === "target" && !excludesPart;
    if (node.kind === "repro") repros.add(node.file);
    if (isWhole && !isCovered) targets.push({ file: node.file, suite: node.suite, invariant: node.invariant });
    for (const child of childrenOf(item.children)) visit(child, isCovered || isWhole);
  }
  for (const item of include ?? childrenOf(tree.controller.items)) visit(item, false);
  return { targets: merged(targets), repros: [...repros] };
}

export const filesOf = ({ targets, repros }: Plan): string[] => [
  ...new Set([...targets.map(({ file }) => file), ...repros]),
];
