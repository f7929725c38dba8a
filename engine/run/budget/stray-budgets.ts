// Budget files that no input of a check uses. To pass over one would let a check succeed with its suite deleted.
import { existsSync, statSync } from "node:fs";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { readUpTo } from "../../io/read-up-to.js";
import { isScript, unreadableText } from "../inputs.js";
import { isSameFile } from "../same-file.js";
import { LARGEST_JSON } from "../../io/stored-json.js";
import { walk } from "../walk.js";
import { readBudget } from "./budget-file.js";
import { BUDGET_ENDING, claimantsOf, placeOf, sourceOf } from "./budget-owner.js";

export type StrayBudget = { readonly path: string } & (
  | { readonly kind: "gone"; readonly what: string }
  /** Its input is there, and is no `*.squall.ts`, so a folder does not stand for it. */
  | { readonly kind: "not_named"; readonly input: string }
  /** It names no source, and only this Wasm has its suite's name. It may as well be a deleted suite's. */
  | { readonly kind: "unproven"; readonly input: string }
);

/** Other tools name their files alike. */
const isSqualls = (path: string): boolean => readUpTo(LARGEST_JSON, path, path).includes("squall-budget-");

async function explain(path: string): Promise<StrayBudget | undefined> {
  const stored = readBudget(path);
  if (!stored) return undefined;
  const source = sourceOf(path, stored);
  if (source !== undefined)
    return existsSync(source)
      ? { path, kind: "not_named", input: source }
      : { path, kind: "gone", what: displayPath(source) };
  const [input] = await claimantsOf(path, stored, []);
  if (input !== undefined && isScript(input)) return { path, kind: "not_named", input };
  if (input !== undefined && (await placeOf(input, true)).path === path) return { path, kind: "unproven", input };
  const names = Object.keys(stored.suites).map((name) => `"${name}"`);
  return { path, kind: "gone", what: `suite ${names.join(", ")}` };
}

/**
 * @param paths As the command was given them. Only folders are searched.
 * @param used The budget files of the inputs.
 */
export async function strayBudgets(paths: readonly string[], used: readonly string[]): Promise<StrayBudget[]> {
  const folders = (paths.length > 0 ? paths : ["."]).filter((path) => statSync(path).isDirectory());
  const { files, unreadable } = walk(folders, (name) => name.endsWith(BUDGET_ENDING));
  if (unreadable[0]) throw new SuiteError(unreadableText(unreadable[0]), null);
  const strays: StrayBudget[] = [];
  for (const path of files.map(displayPath)) {
    if (used.some((it) => isSameFile(it, path)) || !isSqualls(path)) continue;
    const stray = await explain(path);
    if (stray) strays.push(stray);
  }
  return strays;
}
