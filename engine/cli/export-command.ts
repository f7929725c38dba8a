import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Exported } from "../contract/chain-tools.js";
import { SuiteError } from "../core/errors.js";
import type { Jobs, ReportedFinding } from "../protocol/jobs.js";
import type { Finding, Report } from "../protocol/report.js";
import { exportNear, usualTestFile } from "../run/export-beside.js";
import { exporterFor } from "../run/export.js";
import { isScript } from "../run/inputs.js";
import { readReports } from "../run/read-reports.js";
import { replayToExport } from "../run/repro/replay.js";
import type { RunOptions } from "../run/run.js";
import { isSameFile } from "../run/same-file.js";
import { writeExport } from "../run/write-export.js";
import { replayableWarnings } from "../wording/replayable.js";
import { printable, titleOf } from "../wording/text.js";
import { EXIT } from "./exit-status.js";
import { prepareToWrite } from "../io/files.js";
import { buildingWithProgress, runWithProgress } from "./progress.js";
import { problemLines, statusWord } from "../terminal/replay-text.js";
import { isChosen } from "../core/suite/choice.js";

export interface ExportFlags extends RunOptions {
  readonly out?: string;
  readonly expectBug?: boolean;
  readonly from?: string;
  readonly finding?: number;
  readonly color: boolean;
}

interface FindingSource {
  readonly report: Report;
  /** Those that its repro records and no longer shows. */
  readonly fixed?: readonly Finding[];
}

interface Exportable extends ReportedFinding {
  readonly isFixed: boolean;
}

type WrittenExport = Jobs["export"]["output"];

const asSources = (reports: readonly Report[]): FindingSource[] => reports.map((report) => ({ report }));

async function sourcesFor(
  paths: readonly string[],
  { from, color, ...options }: Omit<ExportFlags, "out" | "finding" | "expectBug">,
  takesFixed: boolean,
): Promise<FindingSource[]> {
  const [path] = paths;
  if (paths.length > 1 && paths.some((it) => isScript(it) || /\.(json|squall)$/i.test(it)))
    throw new SuiteError("name one suite, report or .squall file. Only Wasm files go together.", null);
  if (from !== undefined) {
    const isNamed = ({ file }: Report): boolean =>
      path === undefined || !isScript(path) || isSameFile(resolve(file), resolve(path));
    return asSources(readReports(from).filter(isNamed));
  }
  if (path === undefined || !/\.(json|squall)$/i.test(path))
    return asSources(await runWithProgress(paths, { ...options, replay: false }, color));
  if (/\.json$/i.test(path)) return asSources(readReports(path));
  const results = await replayToExport([path], {
    timeout: options.timeout,
    ...buildingWithProgress({ build: options.build, color }),
  });
  const problems = results.filter(({ unconfirmed }) => !unconfirmed).flatMap(problemLines);
  if (problems.length > 0) throw new SuiteError(problems.join("\n"), null);
  return results.flatMap(({ report, fixed }) => (report ? { report, fixed: takesFixed ? fixed : [] } : []));
}

const isWarning = ({ violation }: Finding): boolean => violation.warning === true;

function refuseToReplaceOwnCode(out: string): void {
  const existing = /\.squall$/i.test(out) || !existsSync(out) ? "" : readFileSync(out, "utf8");
  if (existing.trim() === "" || existing.includes("Written by `squall export`")) return;
  throw new SuiteError(
    `${out} exists and was not written by \`squall export\`. Delete it, or name another file.`,
    null,
  );
}

/** Any repro may have been edited by hand. */
function refuseToReplaceRepro(out: string, text: string): void {
  if (!/\.squall$/i.test(out) || !existsSync(out) || ["", text].includes(readFileSync(out, "utf8"))) return;
  throw new SuiteError(`${out} already holds another repro. Delete it, or name another file.`, null);
}

function titleFor({ report, finding, isFixed }: Exportable): string {
  const kind = isWarning(finding) ? "warning from" : titleOf(finding);
  return printable(`${isFixed ? "the fix of" : kind} "${finding.violation.source}" of suite "${report.suite}"`);
}

function write({ report, finding, isFixed }: Exportable, out: string | undefined, expectBug: boolean): WrittenExport {
  const usualGoal = expectBug ? "bug" : "regression";
  const make = (file: string): Exported => exporterFor(file)(report, finding, isFixed ? "fix" : usualGoal);
  if (out === undefined) {
    const usual = usualTestFile(report, finding);
    if (usual !== undefined) return exportNear(usual, make);
    throw new SuiteError(
      "no crate of a Cargo workspace builds this finding's Wasm, so say what to write with --out",
      null,
    );
  }
  const exported = make(out);
  refuseToReplaceRepro(out, exported.text);
  return { file: out, notes: writeExport(out, exported) };
}

/** Findings and warnings keep the numbers that the report shows them under, so the rest come last. */
function exportable(report: Report, fixed: readonly Finding[]): Finding[] {
  const shown = [...fixed, ...report.findings, ...replayableWarnings(report)];
  return [...shown, ...shown.flatMap(({ same_cause: others = [] }) => others), ...(report.accepted ?? [])];
}

export async function exportCommand(
  paths: readonly string[],
  { out, finding: number = 1, expectBug = false, ...flags }: ExportFlags,
): Promise<void> {
  // These fail before a long search, and not after it.
  if (out !== undefined) {
    exporterFor(out);
    prepareToWrite(out);
    refuseToReplaceOwnCode(out);
  }
  const isTest = out === undefined || /\.(rs|m?ts)$/i.test(out);
  if (expectBug && !isTest) throw new SuiteError("--expect-bug is for a test, whose --out ends in .rs or .ts", null);
  const sources = (await sourcesFor(paths, flags, isTest && !expectBug)).filter(
    ({ report }) => (flags.suite ?? report.suite) === report.suite,
  );
  if (sources.length === 0) throw new SuiteError(`${flags.from ?? paths[0] ?? ""} has no report of that suite`, null);
  const all = sources
    .flatMap(({ report, fixed = [] }) =>
      exportable(report, fixed).map((finding) => ({
        report,
        finding,
        isFixed: fixed.includes(finding),
      })),
    )
    .filter(({ finding: { violation } }) =>
      isChosen(flags.only === undefined ? undefined : [flags.only].flat(), violation.source),
    );
  // Any suite's findings come before any suite's warnings.
  all.sort((left, right) => Number(isWarning(left.finding)) - Number(isWarning(right.finding)));
  if (all.length === 0) {
    const replays = sources.flatMap(({ report }) => report.replays.map((it) => ` ${it.file} is ${statusWord(it)}.`));
    console.error(printable(`There is no finding to export.${replays.join("")}`));
    process.exitCode = EXIT.inconclusive;
    return;
  }
  const titles = all.map(titleFor);
  const chosen = all[number - 1];
  if (!chosen)
    throw new SuiteError(
      `there is no finding ${number}. There are:\n${titles.map((title, at) => `${at + 1}. ${title}`).join("\n")}`,
      null,
    );
  const { file, notes } = write(chosen, out, expectBug);
  const doubts = chosen.isFixed ? chosen.report.replays.flatMap(({ unconfirmed }) => unconfirmed?.message ?? []) : [];
  console.log(`Wrote ${printable(file)}: ${titles[number - 1] ?? ""}`);
  for (const note of [...notes, ...doubts.map((doubt) => `The fix is unconfirmed: ${doubt}`)])
    console.log(`  ${printable(note)}`);
  for (const [at, title] of titles.entries()) if (at !== number - 1) console.log(`--finding ${at + 1} is ${title}`);
}
