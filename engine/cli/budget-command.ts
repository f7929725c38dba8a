import { dirname, resolve } from "node:path";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { BUDGET_FORMAT, type BudgetFile } from "../protocol/budget.js";
import type { Report } from "../protocol/report.js";
import { budgetOf, budgetText } from "../run/budget/budget-file.js";
import { pathFrom, placeOf } from "../run/budget/budget-owner.js";
import { compareBudgets, type Growth } from "../run/budget/compare.js";
import { strayBudgets } from "../run/budget/stray-budgets.js";
import { findInputs, isScript } from "../run/inputs.js";
import { isSameFile } from "../run/same-file.js";
import { filesWithSuite, type RunOptions } from "../run/run.js";
import { commandLine } from "../wording/command-line.js";
import { counted, grouped, printable } from "../wording/text.js";
import { EXIT, worstOf } from "./exit-status.js";
import { prepareToWrite, writeWhole } from "../io/files.js";
import { findingText, optimumText } from "../terminal/finding-text.js";
import { runWithProgress } from "./progress.js";
import { headingText, measureLines } from "../terminal/report-text.js";
import { type Colors, colorsFor } from "../terminal/text.js";
import { contractNameOf } from "../protocol/file-names.js";

export interface BudgetFlags extends Pick<
  RunOptions,
  "seed" | "cases" | "steps" | "auth" | "suite" | "workers" | "timeout"
> {
  readonly check?: boolean;
  readonly tolerance?: number;
  readonly maximize?: string;
  readonly color: boolean;
}

const DEFAULTS = { seed: 1, cases: 64, tolerancePercent: 5 };
const SEARCH_FLAGS = ["seed", "cases", "steps", "auth"] as const;

/** A call that went over a limit has no figures, and is the worst growth of all. */
function printMetered(report: Report, colors: Colors, withFigures: boolean): number {
  const overLimit = report.findings.filter(({ violation }) => violation.kind === "over_limit");
  const unmetered = report.handlers.filter(({ measures }) => measures.length === 0);
  console.log(headingText(report, colors));
  for (const finding of overLimit) console.log(findingText(finding, report, colors));
  if (withFigures) console.log(measureLines(report, colors).join("\n"));
  const idle = unmetered.filter(({ optional, expect }) => !optional && (expect ?? "success") === "success");
  for (const { name } of idle)
    console.log(`${colors.yellow("!")} handler "${printable(name)}" never succeeded, so it has no budget`);
  if (report.handlers.length === 0)
    console.log(`${colors.yellow("!")} it has no handler, so there is nothing to meter`);
  // Only calls that succeed are metered, so the figures of a handler that traps leave its costly cases out.
  const broken = report.findings.filter((finding) => !overLimit.includes(finding));
  for (const { violation } of broken)
    console.log(
      `${colors.yellow("!")} ${printable(`handler "${violation.source}" has a finding, so its figures may be incomplete: ${violation.message}`)}`,
    );
  if (overLimit.length > 0) return EXIT.violated;
  return idle.length + broken.length > 0 || unmetered.length === report.handlers.length ? EXIT.inconclusive : EXIT.held;
}

function growthText({ handler, resource, figure, was, now }: Growth): string {
  const share = was > 0 ? ` (+${(((now - was) / was) * 100).toFixed(1)}%)` : "";
  return printable(
    `handler "${handler}": the ${figure} ${resource} grew from ${grouped(was)} to ${grouped(now)}${share}`,
  );
}

function check(
  reports: readonly Report[],
  stored: BudgetFile,
  path: string,
  rewrite: string,
  flags: BudgetFlags,
  colors: Colors,
): number {
  const tolerance = flags.tolerance ?? stored.tolerance_percent;
  const suites = new Map(Object.entries(stored.suites));
  const printStale = (reason: string): number => {
    console.log(`${colors.yellow("!")} ${printable(`${path} is out of date: ${reason}. ${rewrite} writes it again.`)}`);
    return EXIT.usage;
  };
  const statuses = reports.flatMap((report) => {
    const status = printMetered(report, colors, false);
    const budget = suites.get(report.suite);
    if (!budget) return printStale(`suite "${report.suite}" is new`);
    const { stale, grown, compared } = compareBudgets(budget, budgetOf(report), tolerance);
    for (const growth of grown) console.log(`${colors.red("✗")} ${growthText(growth)}`);
    // A handler that now always runs out of budget has grown, though it also no longer succeeds.
    const statuses = stale.map(printStale).filter(() => status !== EXIT.violated);
    if (stale.length + grown.length === 0 && status === EXIT.held) {
      console.log(
        `${colors.green("no growth")}: none of ${counted(compared, "figure")} grew by more than ${tolerance}%`,
      );
    }
    return [status, ...statuses, grown.length > 0 ? EXIT.violated : EXIT.held];
  });
  const gone = [...suites.keys()].filter(
    (name) => flags.suite === undefined && !reports.some(({ suite }) => suite === name),
  );
  return worstOf([...statuses, ...gone.map((name) => printStale(`suite "${name}" is gone`))]);
}

/** A folder stands only for its suite files, so any other input has to be named. */
function writingCommand(file: string, others: readonly string[]): string {
  const inputs = file.endsWith(".squall.ts") ? [] : [file, ...others].map(displayPath);
  return `\`${commandLine(["squall", "budget", ...inputs])}\``;
}

/** @param others The Wasm files to deploy beside a Wasm. Each of those is metered in a run of its own. */
async function meter(file: string, others: readonly string[], options: RunOptions, color: boolean): Promise<Report[]> {
  if (others.length === 0) return runWithProgress([file], options, color);
  const reports = await runWithProgress([file, ...others], { ...options, suite: contractNameOf(file) }, color);
  return reports.filter((report) => isSameFile(report.file, file));
}

/** @param given All the inputs of the command. */
async function budgetFile(file: string, given: readonly string[], flags: BudgetFlags, colors: Colors): Promise<number> {
  const { path, stored } = await placeOf(file, flags.check ?? false);
  const others = flags.check
    ? (stored?.others ?? []).map((other) => resolve(dirname(path), other))
    : given.filter((other) => other !== file && !isScript(other) && !isScript(file));
  const { seed = DEFAULTS.seed, cases = DEFAULTS.cases, steps, auth } = { ...stored?.search, ...flags };
  const search = { seed, cases, steps: steps as BudgetFile["search"]["steps"], auth };
  if (flags.check && !stored)
    throw new SuiteError(`there is no ${path} to check against. ${writingCommand(file, others)} writes it.`, null);
  const kept = flags.suite === undefined ? {} : stored?.suites;
  const changed = SEARCH_FLAGS.find((name) => String(search[name]) !== String(stored?.search[name]));
  if (changed && Object.keys(kept ?? {}).some((name) => name !== flags.suite)) {
    throw new SuiteError(`the suites in ${path} share one --${changed}, so change it without --suite`, null);
  }
  if (!flags.check) prepareToWrite(path);
  const { suite, workers, timeout } = flags;
  const reports = await meter(file, others, { ...search, budget: {}, suite, workers, timeout }, flags.color);
  if (stored && flags.check) return check(reports, stored, path, writingCommand(file, others), flags, colors);

  const statuses = reports.map((report) => printMetered(report, colors, true));
  if (!stored && reports.every(({ handlers }) => handlers.length === 0)) return worstOf(statuses);
  const suites = { ...kept, ...Object.fromEntries(reports.map((report) => [report.suite, budgetOf(report)])) };
  const tolerance_percent = flags.tolerance ?? stored?.tolerance_percent ?? DEFAULTS.tolerancePercent;
  const inputs = {
    source: pathFrom(path, file),
    others: others.length > 0 ? others.map((other) => pathFrom(path, other)) : undefined,
  };
  writeWhole(path, budgetText({ format: BUDGET_FORMAT, ...inputs, tolerance_percent, search, suites }));
  console.log(`Wrote ${printable(path)}`);
  return worstOf(statuses);
}

async function maximize(
  paths: readonly string[],
  { maximize, color, ...options }: BudgetFlags,
  colors: Colors,
): Promise<number> {
  const reports = await runWithProgress(
    paths,
    { ...options, seed: options.seed ?? DEFAULTS.seed, cases: options.cases ?? DEFAULTS.cases, budget: { maximize } },
    color,
  );
  return worstOf(
    reports.map((report) => {
      const status = printMetered(report, colors, false);
      for (const optimum of report.optima) console.log(optimumText(optimum, report, colors));
      if (report.optima.length > 0) return status;
      console.log(`${colors.yellow("!")} no step had a value for "${printable(maximize ?? "")}"`);
      return worstOf([status, EXIT.inconclusive]);
    }),
  );
}

async function checkStrays(
  paths: readonly string[],
  files: readonly string[],
  flags: BudgetFlags,
  colors: Colors,
): Promise<number> {
  const used: string[] = [];
  for (const file of files) used.push((await placeOf(file, true)).path);
  const statuses: number[] = [];
  for (const stray of await strayBudgets(paths, used)) {
    if (stray.kind === "gone") {
      const text = `${stray.path} is out of date: ${stray.what} is gone. Delete the file, or bring that back.`;
      console.log(`${colors.yellow("!")} ${printable(text)}`);
      statuses.push(EXIT.usage);
    } else if (stray.kind === "unproven") {
      console.log(printable(`${stray.path} has no suite file, so it is checked against ${displayPath(stray.input)}.`));
      statuses.push(await budgetFile(stray.input, [], flags, colors));
    } else {
      const command = commandLine(["squall", "budget", displayPath(stray.input), "--check"]);
      console.log(colors.dim(printable(`${stray.path} was not checked. \`${command}\` checks it.`)));
    }
  }
  return worstOf(statuses);
}

export async function budgetCommand(paths: readonly string[], flags: BudgetFlags): Promise<void> {
  const colors = colorsFor(process.stdout, flags.color);
  if (flags.maximize !== undefined) {
    process.exitCode = await maximize(paths, flags, colors);
    return;
  }
  const statuses: number[] = [];
  const files = await findInputs(paths);
  for (const file of flags.suite === undefined ? files : await filesWithSuite(files, flags.suite))
    statuses.push(await budgetFile(file, files, flags, colors));
  if (flags.check && flags.suite === undefined) statuses.push(await checkStrays(paths, files, flags, colors));
  process.exitCode = worstOf(statuses);
}
