import * as vscode from "vscode";
import { progressText } from "../engine/wording/text.js";
import type { Runs } from "./runs.js";
import { label } from "./text.js";

/** Shows a run's progress in the status bar, where a click stops it. */
export function showStatus(runs: Runs): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("progress", vscode.StatusBarAlignment.Left);
  [item.name, item.command, item.tooltip] = ["Squall", "squall.stop", "Stop Squall"];
  const setText = (text: string): void => void (item.text = `$(debug-stop) ${text}`);
  const changes = runs.onChange(() => {
    void vscode.commands.executeCommand("setContext", "squall.isBusy", runs.isBusy);
    if (runs.findings.length > 0) void vscode.commands.executeCommand("setContext", "squall.foundBug", true);
    if (runs.isBusy) {
      item.show();
      return;
    }
    setText("Squall");
    item.hide();
  });
  const progresses = runs.onProgress((progress) => {
    const suite = runs.all.find(({ view }) => view.id === progress.id)?.title ?? "";
    setText(`${label(suite)}: ${progressText(progress).join(" · ")}`);
  });
  setText("Squall");
  return vscode.Disposable.from(item, changes, progresses);
}
