import * as vscode from "vscode";
import { counted, TITLES } from "../../engine/wording/text.js";
import type { KnownFinding } from "../runs.js";
import { label } from "../text.js";

export interface Choice<T> extends vscode.QuickPickItem {
  readonly value: T;
}

/** Asks only if there are several. */
export async function chooseOne<T>(choices: readonly Choice<T>[], title: string): Promise<T | undefined> {
  const chosen =
    choices.length > 1 ? await vscode.window.showQuickPick(choices, { title, matchOnDescription: true }) : choices[0];
  return chosen?.value;
}

export function findingChoice(known: KnownFinding): Choice<KnownFinding> {
  const { report } = known;
  const { violation, log } = known.finding;
  return {
    label: label(`${violation.warning ? "warning from" : TITLES[violation.kind]} "${violation.source}"`),
    description: label(`${report.suite}, ${counted(log.steps.length, "step")}`),
    value: known,
  };
}

export async function chooseFile(title: string, filters: Record<string, string[]>): Promise<vscode.Uri | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, filters, defaultUri }))?.[0];
}
