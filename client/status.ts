import * as vscode from "vscode";
import type { Finding } from "../engine/protocol/report.js";
import { counted, progressText } from "../engine/wording/text.js";
import type { Runs } from "./runs.js";
import { label } from "./text.js";

/** One bug mostly shows from several of the states that a contract is run from. */
const isNew = (finding: Finding): boolean => finding.same_as === undefined;

/** What the last runs left to look at. Undefined if they all held with no warning. */
export function troubleText({ latest, faults }: Runs): string | undefined {
  const reports = latest.flatMap(({ view }) => view.report ?? []);
  const findings = latest.flatMap(({ view }) => view.findings).filter(isNew).length;
  const warnings = reports.flatMap((it) => it.warnings).filter(isNew).length;
  const parts = [
    findings > 0 && counted(findings, "finding"),
    (faults.length > 0 || latest.some(({ view }) => view.fault !== undefined)) && "failed",
    reports.some(({ outcome }) => outcome.status === "inconclusive") && "inconclusive",
    warnings > 0 && counted(warnings, "warning"),
  ].filter(Boolean);
  return parts.length > 0 ? `$(${findings > 0 ? "error" : "warning"}) Squall: ${parts.join(", ")}` : undefined;
}

/** Shows a run's progress in the status bar, where a click stops it, and afterwards anything short of a clean pass. */
export function showStatus(runs: Runs): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("progress", vscode.StatusBarAlignment.Left);
  item.name = "Squall";
  item.command = "squall.stop";
  item.tooltip = "Stop Squall";
  const result = vscode.window.createStatusBarItem("result", vscode.StatusBarAlignment.Left);
  result.name = "Squall's result";
  result.command = "squall.showPanel";
  result.tooltip = "Show Squall's panel";
  const setText = (text: string): void => void (item.text = `$(debug-stop) ${text}`);
  const changes = runs.onChange(() => {
    void vscode.commands.executeCommand("setContext", "squall.isBusy", runs.isBusy);
    if (runs.findings.some(({ finding }) => !finding.violation.warning))
      void vscode.commands.executeCommand("setContext", "squall.foundBug", true);
    result.text = (runs.isBusy ? undefined : troubleText(runs)) ?? "";
    if (result.text === "") result.hide();
    else result.show();
    if (runs.isBusy) {
      if (runs.activity !== undefined) setText(label(runs.activity));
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
  return vscode.Disposable.from(item, result, changes, progresses);
}
