// Reports as GitHub Actions takes them: annotations on stdout, and the job's summary.
import { relative, resolve, sep } from "node:path";
import { error, summary, warning } from "@actions/core";
import { h } from "preact";
import { render } from "preact-render-to-string";
import type { Report, SourceLocation } from "../protocol/report.js";
import { findingText } from "../terminal/finding-text.js";
import { reportText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";
import { doubtLines } from "../wording/doubts.js";
import { failsOnWarnings, standingOf } from "../wording/standing.js";
import { clipped, namer, printable } from "../wording/text.js";

/** GitHub drops a summary past 1 MiB, and a character may take six bytes once it is escaped. */
const LONGEST_SUMMARY = 160_000;
const PLAIN = colorsFor({}, false);

function placeOf(report: Report, location: SourceLocation | undefined): { file?: string; startLine?: number } {
  const { file, line } = location ?? report.location ?? { file: report.file, line: undefined };
  if (file === "") return {};
  return { file: relative(process.env.GITHUB_WORKSPACE ?? "", resolve(file)).replaceAll(sep, "/"), startLine: line };
}

function annotateFindings(report: Report): void {
  const show = namer(report.addresses);
  for (const finding of [...report.findings, ...report.warnings]) {
    const tell = finding.violation.warning && !failsOnWarnings(report) ? warning : error;
    const title = show(`${report.suite}: ${finding.violation.source}`);
    tell(findingText(finding, report, PLAIN).trim(), {
      title,
      ...placeOf(report, finding.location ?? finding.trap?.location ?? finding.function?.location),
    });
  }
}

/** GitHub shows only a step's first ten errors, so the doubts that have no line of their own share one. */
function annotateDoubts(report: Report): void {
  const show = namer(report.addresses);
  const title = show(`${report.suite} ${standingOf(report) === "error" ? "has an error" : "is inconclusive"}`);
  const lines = doubtLines(report.doubts);
  const unplaced = lines.filter(({ location }) => !location).map(({ message }) => show(message));
  if (unplaced.length > 0) error(unplaced.join("\n"), { title, ...placeOf(report, undefined) });
  for (const { message, location } of lines) {
    if (location) error(show(message), { title, ...placeOf(report, location) });
  }
}

/** Markdown is not read inside a `pre` that begins a line, nor in the line of another block's tags. */
function sectionOf(report: Report, room: number): string {
  const heading = h("h3", null, `${standingOf(report)}: `, h("code", null, printable(report.suite)));
  return `${render(heading)}\n\n${render(h("pre", null, clipped(reportText(report, PLAIN), room)))}\n\n`;
}

export async function tellGitHub(reports: readonly Report[]): Promise<void> {
  reports.forEach(annotateFindings);
  reports.forEach(annotateDoubts);
  const room = Math.floor(LONGEST_SUMMARY / reports.length);
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(reports.map((it) => sectionOf(it, room)).join("")).write();
}
