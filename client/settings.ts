import * as vscode from "vscode";
import type { JobOptions } from "../engine/protocol/jobs.js";

/** As package.json declares them. An empty text or null leaves the choice to the suite. */
interface EditorSettings {
  time: string;
  steps: string;
  auth: "suite" | NonNullable<JobOptions["auth"]>;
  workers: number | null;
  buildCommand: string;
  saveFindings: boolean;
  openPanel: "always" | "onFailure" | "never";
  nodePath: string;
}

export function setting<Name extends keyof EditorSettings>(name: Name, file?: string): EditorSettings[Name] {
  const scope = file === undefined ? undefined : vscode.Uri.file(file);
  return vscode.workspace.getConfiguration("squall", scope).get(name) as EditorSettings[Name];
}

function stepsOf(text: string): JobOptions["steps"] {
  const [, least, most = least] = /^\s*(\d+)\s*(?:\.\.=\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (least !== undefined) return [Number(least), Number(most)];
  throw new Error(`the setting squall.steps is "${text}". It takes a number, or a range such as 1..=30.`);
}

/** The settings that bear on what a run finds. */
export function searchOptions(file: string): JobOptions {
  // Whatever their declared types, a settings file may hold a number for either.
  const [time, steps] = [setting("time", file), setting("steps", file)].map((it: string | number) =>
    it ? String(it) : "",
  );
  const auth = setting("auth", file);
  return {
    time: time || undefined,
    steps: steps ? stepsOf(steps) : undefined,
    auth: auth === "suite" ? undefined : auth,
  };
}
