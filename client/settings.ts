import * as vscode from "vscode";
import * as z from "zod";
import type { JobOptions } from "../engine/protocol/jobs.js";

const text = z.string("text");
const textOrNumber = z.union([z.string(), z.number()], "text");
const oneOf = <const Words extends readonly string[]>(words: Words): z.ZodType<Words[number]> =>
  z.enum(words, `one of ${words.join(", ")}`);

/** As package.json declares them. An empty text or null leaves the choice to the suite. */
const SETTINGS = z.object({
  time: textOrNumber.nullable(),
  steps: textOrNumber.nullable(),
  auth: oneOf(["suite", "strict", "real", "mock"]),
  workers: z.int("a whole number").nullable(),
  buildCommand: text,
  saveFindings: z.boolean("true or false"),
  openPanel: oneOf(["always", "onFailure", "never"]),
  nodePath: text,
});

type EditorSettings = z.infer<typeof SETTINGS>;

export function setting<Name extends keyof EditorSettings>(name: Name, file?: string): EditorSettings[Name] {
  const scope = file === undefined ? undefined : vscode.Uri.file(file);
  return vscode.workspace.getConfiguration("squall", scope).get(name) as EditorSettings[Name];
}

/** A settings file may hold anything, whatever types are declared. */
export function checkSettings(file: string): void {
  for (const name of SETTINGS.keyof().options) {
    const value = setting(name, file);
    const [issue] = SETTINGS.shape[name].safeParse(value).error?.issues ?? [];
    if (issue) throw new Error(`the setting squall.${name} is ${JSON.stringify(value)}. It takes ${issue.message}.`);
  }
}

function stepsOf(text: string): JobOptions["steps"] {
  const [, least, most = least] = /^\s*(\d+)\s*(?:\.\.=\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (least !== undefined) return [Number(least), Number(most)];
  throw new Error(`the setting squall.steps is "${text}". It takes a number, or a range such as 1..=30.`);
}

/** The settings that bear on what a run finds. */
export function searchOptions(file: string): JobOptions {
  const [time, steps] = [setting("time", file), setting("steps", file)].map((it) => (it ? String(it) : ""));
  const auth = setting("auth", file);
  return {
    time: time || undefined,
    steps: steps ? stepsOf(steps) : undefined,
    auth: auth === "suite" ? undefined : auth,
  };
}
