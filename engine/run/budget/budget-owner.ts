// Which budget file is whose. Several inputs can share a stem, as token.squall.ts and token.wasm do.
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { glob } from "tinyglobby";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import type { BudgetFile } from "../../protocol/budget.js";
import { isSuiteFile } from "../../protocol/file-names.js";
import { homeOf, isScript, stemOf } from "../inputs.js";
import { suitesIn } from "../run.js";
import { isSameFile } from "../same-file.js";
import { readBudget } from "./budget-file.js";
import { contractNameOf } from "../../protocol/file-names.js";

export const BUDGET_ENDING = ".budget.json";

/** As a budget file names it. */
export const pathFrom = (budgetPath: string, file: string): string =>
  relative(dirname(budgetPath), file).split(sep).join("/");

/** The usual path, and the one for when another input has that. */
function pathsFor(input: string): [short: string, long: string] {
  const home = homeOf(input);
  return [stemOf(input) + BUDGET_ENDING, join(home, relative(home, input).replaceAll(sep, ".") + BUDGET_ENDING)];
}

const mayUse = (input: string, path: string): boolean =>
  pathsFor(input).some((it) => it.toLowerCase() === resolve(path).toLowerCase());

/** The input that a file says it is for. Undefined if it names none, or was renamed along with its input. */
export function sourceOf(path: string, { source }: BudgetFile): string | undefined {
  const input = source === undefined ? undefined : resolve(dirname(path), source);
  return input !== undefined && mayUse(input, path) ? input : undefined;
}

/** The suites and contracts whose budget could be at this path. */
async function inputsFor(path: string): Promise<string[]> {
  const home = dirname(resolve(path));
  const beside = readdirSync(home).map((name) => join(home, name));
  const built = await glob("target/wasm32*/*/*.wasm", { cwd: home, absolute: true });
  return [...beside, ...built.map((file) => resolve(file))].filter(
    (file) => (isScript(file) || /\.wasm$/i.test(file)) && mayUse(file, path),
  );
}

/**
 * For a file that names no source: the inputs that have one of its suites, with scripts before Wasm files.
 * @param given A script that is not named as a suite is run only if it is among these. Otherwise it may have any suite.
 */
export async function claimantsOf(path: string, stored: BudgetFile, given: readonly string[]): Promise<string[]> {
  const claimants: string[] = [];
  for (const input of await inputsFor(path)) {
    const mayRun = isSuiteFile(input) || given.some((it) => isSameFile(it, input));
    const names = !isScript(input) ? [contractNameOf(input)] : mayRun ? await suitesIn(input) : undefined;
    if (names?.some((name) => Object.hasOwn(stored.suites, name)) ?? true) claimants.push(input);
  }
  return [...claimants.filter(isScript), ...claimants.filter((it) => !isScript(it))];
}

async function isOwner(input: string, path: string, stored: BudgetFile, isChecking: boolean): Promise<boolean> {
  const source = sourceOf(path, stored);
  if (source !== undefined) return isSameFile(source, input);
  const claimants = await claimantsOf(path, stored, [input]);
  // With no claimant, its suites have been renamed. A Wasm's suite never is.
  if (claimants.length === 0) return isScript(input);
  // A check changes nothing, so any claimant may use it. Only the likeliest may write it.
  const rightful = isChecking ? claimants : [claimants.find(isSuiteFile) ?? claimants[0] ?? ""];
  return rightful.some((it) => isSameFile(it, input));
}

export interface BudgetPlace {
  readonly path: string;
  /** Undefined if there is no file there yet. */
  readonly stored: BudgetFile | undefined;
}

/** An input's own file, or else a free path for one. It is never another input's. */
export async function placeOf(input: string, isChecking: boolean): Promise<BudgetPlace> {
  const [short, long] = pathsFor(input).map(displayPath) as [string, string];
  for (const path of [long, short]) {
    const stored = readBudget(path);
    if (stored && (await isOwner(input, path, stored, isChecking))) return { path, stored };
  }
  const isKeptForSuite = !isSuiteFile(input) && (await inputsFor(short)).some(isSuiteFile);
  const path = (isKeptForSuite ? [long] : [short, long]).find((it) => !existsSync(it));
  if (path !== undefined) return { path, stored: undefined };
  throw new SuiteError(`${long} is another suite's budget. Rename ${basename(input)}, or delete that file.`, null);
}
