import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { SuiteError } from "../core/errors.js";
import type { Finding, Report } from "../protocol/report.js";
import { exporterFor } from "../run/export.js";
import { isScript } from "../run/inputs.js";
import { readReports } from "../run/read-reports.js";
import { replay } from "../run/repro/replay.js";
import type { RunOptions } from "../run/run.js";
import { isSameFile } from "../run/same-file.js";
import { replayableWarnings } from "../wording/replayable.js";
import { printable, titleOf } from "../wording/text.js";
import { EXIT } from "./exit-status.js";
import { prepareToWrite, writeWhole } from "../io/files.js";
import { buildingWithProgress, runWithProgress } from "./progress.js";
import { problemLines, statusWord } from "../terminal/replay-text.js";

export interface ExportFlags extends RunOptions {
  readonly out: string;
  readonly from?: string;
  readonly finding?: number;
  readonly color: boolean;
}

async function reportsFor(
  paths: readonly string[],
  { from, color, ...options }: Omit<ExportFlags, "out" | "finding">,
): Promise<Report[]> {
  const [path] = paths;
  if (paths.length > 1 && paths.some((it) => isScript(it) || /\.(json|squall)$/i.test(it)))
    throw new SuiteError("name one suite, report or .squall file. Only Wasm files go together.", null);
  if (from !== undefined) {
    const isNamed = ({ file }: Report): boolean =>
      path === undefined || !isScript(path) || isSameFile(resolve(file), resolve(path));
    return readReports(from).filter(isNamed);
  }
  if (path === undefined || !/\.(json|squall)$/i.test(path))
    return runWithProgress(paths, { ...options, replay: false }, color);
  if (/\.json$/i.test(path)) return readReports(path);
  const results = await replay(path, {
    timeout: options.timeout,
    ...buildingWithProgress({ build: options.build, color }),
  });
  const problems = results.filter(({ unconfirmed }) => !unconfirmed).flatMap(problemLines);
  if (problems.length > 0) throw new SuiteError(problems.join("\n"), null);
  return results.flatMap(({ report }) => report ?? []);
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

export async function exportCommand(
  paths: readonly string[],
  { out, finding: number = 1, ...flags }: ExportFlags,
): Promise<void> {
  const exporter = exporterFor(out);
  prepareToWrite(out);
  refuseToReplaceOwnCode(out);
  const reports = (await reportsFor(paths, flags)).filter(({ suite }) => (flags.suite ?? suite) === suite);
  if (reports.length === 0) throw new SuiteError(`${flags.from ?? paths[0] ?? ""} has no report of that suite`, null);
  const all = reports.flatMap((report) =>
    [...report.findings, ...replayableWarnings(report)]
      .filter(({ violation }) => (flags.invariant ?? violation.source) === violation.source)
      .map((finding) => ({ report, finding })),
  );
  // Any suite's findings come before any suite's warnings.
  all.sort((left, right) => Number(isWarning(left.finding)) - Number(isWarning(right.finding)));
  if (all.length === 0) {
    const replays = reports.flatMap(({ replays }) => replays.map((it) => ` ${it.file} is ${statusWord(it)}.`));
    console.error(printable(`There is no finding to export.${replays.join("")}`));
    process.exitCode = EXIT.inconclusive;
    return;
  }
  const titles = all.map(({ report, finding }) =>
    printable(
      `${isWarning(finding) ? "warning from" : titleOf(finding)} "${finding.violation.source}" of suite "${report.suite}"`,
    ),
  );
  const chosen = all[number - 1];
  if (!chosen)
    throw new SuiteError(
      `there is no finding ${number}. There are:\n${titles.map((title, at) => `${at + 1}. ${title}`).join("\n")}`,
      null,
    );
  const { text, notes } = exporter(chosen.report, chosen.finding);
  refuseToReplaceRepro(out, text);
  writeWhole(out, text, /\.sh$/i.test(out) ? 0o755 : undefined);
  console.log(`Wrote ${printable(out)}: ${titles[number - 1] ?? ""}`);
  for (const note of notes) console.log(`  ${printable(note)}`);
  for (const [at, title] of titles.entries()) if (at !== number - 1) console.log(`--finding ${at + 1} is ${title}`);
}
