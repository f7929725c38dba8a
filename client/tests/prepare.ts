// What comes before a run.
import * as vscode from "vscode";
import { folderOf, rootOf } from "../places.js";
import { setting } from "../settings.js";

/** The engine reads the disk. */
export async function saveEdits(files: readonly string[]): Promise<void> {
  for (const document of vscode.workspace.textDocuments) {
    if (!document.isDirty || !files.includes(document.uri.fsPath)) continue;
    if (!(await document.save())) throw new Error(`${document.uri.fsPath} could not be saved, so nothing was run.`);
  }
}

async function runTask(root: string, command: string, token: vscode.CancellationToken): Promise<number | undefined> {
  const scope = folderOf(root) ?? vscode.TaskScope.Workspace;
  const shell = new vscode.ShellExecution(command, { cwd: root });
  const task = new vscode.Task({ type: "shell" }, scope, "build", "Squall", shell, []);
  task.presentationOptions = { reveal: vscode.TaskRevealKind.Silent, clear: true, showReuseMessage: false };
  const listeners: vscode.Disposable[] = [];
  const isOurs = ({ task: { source, name } }: vscode.TaskExecution): boolean =>
    source === task.source && name === task.name;
  // A task whose process never starts has only the second event.
  const ended = new Promise<number | undefined>((resolve) => {
    listeners.push(
      vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => isOurs(execution) && resolve(exitCode)),
    );
    listeners.push(vscode.tasks.onDidEndTask(({ execution }) => isOurs(execution) && resolve(undefined)));
  });
  try {
    const execution = await vscode.tasks.executeTask(task);
    listeners.push(token.onCancellationRequested(() => execution.terminate()));
    return await ended;
  } finally {
    for (const listener of listeners) listener.dispose();
  }
}

/** Runs each folder's build command once. After a failed build, a run would judge the old Wasm. */
export async function build(files: readonly string[], token: vscode.CancellationToken): Promise<void> {
  for (const root of new Set(files.map(rootOf))) {
    const command = setting("buildCommand", root).trim();
    if (command === "" || token.isCancellationRequested) continue;
    const status = await runTask(root, command, token);
    if (status !== 0)
      throw new Error(
        `The build command ${status === undefined ? "did not finish" : `ended with status ${status}`}, so nothing was run: ${command}`,
      );
  }
}
