// The files that --json, --html, --junit and --lcov write. At no time does one say more than the exit status will.
import { readFileSync, statSync, truncateSync } from "node:fs";
import { resolve } from "node:path";
import { SuiteError } from "../core/errors.js";
import type { Doubt, Report } from "../protocol/report.js";
import { prepareToWrite, writeWhole } from "../io/files.js";
import { statsOf } from "../io/optional-reads.js";
import { isScript } from "../run/inputs.js";
import { printable } from "../wording/text.js";
import { errorDoubt, notRun } from "./not-run.js";
import { FORMATS, OUTPUT_FLAGS, type OutputFlag } from "./output-formats.js";
import { printError } from "./print-error.js";

export type OutputFlags = Readonly<Partial<Record<OutputFlag, string>>>;

export interface Output {
  readonly flag: OutputFlag;
  readonly file: string;
}

export const UNFINISHED = "the command has not finished: it is still running, or it was killed";

/** `refused` has those that name a source file, an input or another output. */
export function chooseOutputs(flags: OutputFlags, inputs: readonly string[]): Record<"allowed" | "refused", Output[]> {
  const taken = new Set(inputs.map((input) => resolve(input)));
  const allowed: Output[] = [];
  const refused: Output[] = [];
  for (const flag of OUTPUT_FLAGS) {
    const file = flags[flag];
    if (file === undefined) continue;
    // `--json *.squall.ts` hands it the first suite.
    const isSource = isScript(file) || /\.(wasm|rs|squall)$|^-/i.test(file);
    (isSource || taken.has(resolve(file)) ? refused : allowed).push({ flag, file });
    taken.add(resolve(file));
  }
  return { allowed, refused };
}

/** What lies at an output's path. A pipe or a device holds nothing. */
export function occupantOf(file: string): "nothing" | "report" | "other" {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0) return "nothing";
    const text = new TextDecoder().decode(readFileSync(file));
    return Object.values(FORMATS).some(({ mark }) => mark.test(text)) ? "report" : "other";
  } catch (error) {
    // Nothing can lie below a path that is a file.
    return (error as NodeJS.ErrnoException).code === "ENOTDIR" ? "nothing" : "other";
  }
}

/** A full disk or a read-only folder may refuse a new file, and still let the old one be emptied. */
function emptyOldReport(file: string): void {
  try {
    if (occupantOf(file) === "report") truncateSync(file);
  } catch {
    console.error(printable(`${file} is an earlier run's report, and cannot be removed.`));
  }
}

/** Gives the error, if it could not be written. */
async function write({ flag, file }: Output, reports: readonly Report[]): Promise<Doubt | undefined> {
  try {
    prepareToWrite(file);
    writeWhole(file, await FORMATS[flag].render(reports, file));
    return undefined;
  } catch (error) {
    emptyOldReport(file);
    return errorDoubt(error);
  }
}

export function allowedOutputs(flags: OutputFlags, inputs: readonly string[]): Output[] {
  const { allowed, refused } = chooseOutputs(flags, inputs);
  if (!refused[0]) return allowed;
  const { flag, file } = refused[0];
  const advice = `Name a file for it, such as ${FORMATS[flag].example}.`;
  throw new SuiteError(`--${flag} will not write a report to ${file}. ${advice}`, null);
}

/**
 * Fails before a long run, and not after it. An earlier run's report is replaced at once, since a command that is
 * killed could not do so later.
 * @param inputs Are not overwritten.
 */
export async function prepareOutputs(flags: OutputFlags, inputs: readonly string[] = []): Promise<Output[]> {
  const allowed = allowedOutputs(flags, inputs);
  for (const { file } of allowed) prepareToWrite(file);
  const unfinished = notRun({ kind: "interrupted", message: UNFINISHED });
  for (const output of allowed.filter(({ file }) => occupantOf(file) === "report")) await write(output, [unfinished]);
  return allowed;
}

/** Writes the reports so far, of which the last says that its run was cut short. What fails is told of at the end. */
export async function keepOutputs(outputs: readonly Output[], reports: readonly Report[]): Promise<void> {
  // A pipe cannot take back what it was given.
  const isReplaceable = ({ file }: Output): boolean => statsOf(file)?.isFile() ?? true;
  for (const output of outputs.filter(isReplaceable)) await write(output, reports);
}

/** Writes each file, and gives the reports that decide the exit status: a file that cannot be written adds an error. */
export async function writeOutputs(outputs: readonly Output[], reports: readonly Report[]): Promise<Report[]> {
  const hasRun = reports.some((it) => !it.not_run);
  const written: Output[] = [];
  const errors: Doubt[] = [];
  for (const output of outputs) {
    // A mistyped flag may name any file, and a command that ran nothing has no result that is worth that file.
    if (!hasRun && occupantOf(output.file) === "other") {
      console.error(printable(`${output.file} is no report of Squall's, and was left as it is.`));
      continue;
    }
    const failure = await write(output, reports);
    if (failure) errors.push(failure);
    else written.push(output);
  }
  const isNew = ({ message }: Doubt): boolean => !reports.some(({ doubts }) => doubts[0]?.message === message);
  const all = [...reports, ...errors.filter(isNew).map((error) => notRun(error))];
  if (all.length > reports.length) {
    errors.filter(isNew).forEach(printError);
    // A pipe cannot take back what it was given.
    for (const output of written.filter(({ file }) => occupantOf(file) === "report")) await write(output, all);
  }
  const lcov = written.find(({ flag }) => flag === "lcov");
  // Not an error: the exit status is the verdict's.
  const lack = lcov && hasRun && (await import("./lcov.js")).whyNoLines(reports);
  if (lack) console.error(printable(`${lcov.file} is empty: ${lack}`));
  return all;
}
