// The Wasm and Solidity files that were run by themselves. Discovery lists none, so their items come from their runs.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { changedAmong } from "../../server/code-digest.js";
import { isSuiteFile } from "../../server/paths.js";
import type { Services } from "../services.js";

/** A build deletes a Wasm just before it writes the next. */
const QUIET_MILLISECONDS = 300;

/** @param onChange Is told when any code may have been replaced or deleted. */
export function followCodeFiles({ history, tree }: Services, onChange: () => void): vscode.Disposable {
  for (const { file, suite, invariants } of history.summaries.filter((it) => !isSuiteFile(it.file))) {
    tree.itemFor({ file, suite });
    for (const { name } of invariants) tree.itemFor({ file, suite, invariant: name });
  }
  let timer: NodeJS.Timeout | undefined;
  const review = (): void => {
    for (const file of tree.codeFiles.filter((it) => !existsSync(it))) {
      tree.remove(file);
      history.forgetSummaries(file);
    }
    const outdated = history.summaries.filter(({ digests = {} }) => changedAmong(digests).length > 0);
    tree.markOutdated(outdated.map(({ file }) => file));
    onChange();
  };
  const soon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(review, QUIET_MILLISECONDS);
  };
  // Any of them may have changed while no window was open.
  soon();
  const code = vscode.workspace.createFileSystemWatcher("**/*.{wasm,sol}", false, false, true);
  // A folder that is deleted is reported without its files.
  const deletions = vscode.workspace.createFileSystemWatcher("**", true, true, false);
  const listeners = [code.onDidCreate(soon), code.onDidChange(soon), deletions.onDidDelete(soon)];
  return vscode.Disposable.from(code, deletions, ...listeners, { dispose: () => clearTimeout(timer) });
}
