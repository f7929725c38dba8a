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

function itemOf(id: string, name: string, command: string, tooltip: string, priority: number): vscode.StatusBarItem {
  const item = vscode.window.createStatusBarItem(id, vscode.StatusBarAlignment.Left, priority);
  return Object.assign(item, { name, command, tooltip });
}

/** Shows a run's progress in the status bar, and afterwards anything short of a clean pass. */
export function showStatus(runs: Runs): vscode.Disposable {
  // A click is lost if its item is redrawn between press and release, so Stop has an item whose text never changes.
  const stop = itemOf("stop", "Stop Squall", "squall.stop", "Stop Squall", 0);
  stop.text = "$(debug-stop) Stop";
  const progress = itemOf("progress", "Squall", "squall.showPanel", "Show Squall's panel", -1);
  const result = itemOf("result", "Squall's result", "squall.showPanel", "Show Squall's panel", -1);
  let wasBusy = false;
  const changes = runs.onChange(() => {
    const { isBusy, activity } = runs;
    if (runs.findings.some(({ finding }) => !finding.violation.warning))
      void vscode.commands.executeCommand("setContext", "squall.foundBug", true);
    result.text = (isBusy ? undefined : troubleText(runs)) ?? "";
    if (result.text === "") result.hide();
    else result.show();
    if (isBusy !== wasBusy) {
      wasBusy = isBusy;
      void vscode.commands.executeCommand("setContext", "squall.isBusy", isBusy);
      progress.text = "Squall";
      for (const item of [stop, progress]) item[isBusy ? "show" : "hide"]();
    }
    if (activity !== undefined) progress.text = label(activity);
  });
  const progresses = runs.onProgress((figures) => {
    const suite = runs.all.find(({ view }) => view.id === figures.id)?.title ?? "";
    progress.text = `${label(suite)}: ${progressText(figures).join(" · ")}`;
  });
  return vscode.Disposable.from(stop, progress, result, changes, progresses);
}
