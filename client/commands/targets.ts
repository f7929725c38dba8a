import { dirname, sep } from "node:path";
import * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import { isSuiteFile } from "../../server/paths.js";
import { activeFile } from "../places.js";
import type { Services } from "../services.js";
import { planOf } from "../tests/plan.js";
import { childrenOf } from "../tests/tree.js";
import { inform, label } from "../text.js";
import { chooseOne } from "./choose.js";

/** What a command is for: a lens gives targets, a menu gives a file, and the palette gives nothing. */
export async function targetsOf(given: unknown, { tree, server }: Services): Promise<readonly TestSelection[]> {
  if (Array.isArray(given)) return given as TestSelection[];
  const file = (given instanceof vscode.Uri ? given : activeFile())?.fsPath;
  if (file !== undefined && (isSuiteFile(file) || file.endsWith(".wasm"))) return [{ file }];
  await server.settle();
  const inFile = tree.allContracts.filter(({ inputs }) => file !== undefined && inputs.includes(file));
  const own = inFile.filter((contract) => file?.startsWith(dirname(contract.file) + sep));
  if (own.length > 0) return own.map((contract) => ({ file: contract.file, suite: contract.name }));
  const { targets } = planOf(new vscode.TestRunRequest(), tree);
  if (targets.length === 0)
    inform("There is no *.squall.ts file or contract crate here. To start, right-click a .wasm file.");
  const choices = targets.map((value) => ({
    label: label(tree.contractAt(value.file)?.name ?? vscode.workspace.asRelativePath(value.file)),
    value,
  }));
  return [(await chooseOne(choices, "The suite file or the contract")) ?? []].flat();
}

/** A file stands for each of its suites, if they are known. */
export function suitesOf(target: TestSelection, { tree }: Services): TestSelection[] {
  if (target.suite !== undefined) return [target];
  const nodes = childrenOf(tree.itemFor(target).children).map((item) => tree.nodeOf(item));
  const suites = nodes.flatMap((node) => (node.kind === "target" ? node : []));
  return suites.length > 0 ? suites : [target];
}
