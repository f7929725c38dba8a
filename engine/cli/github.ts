// Reports as GitHub Actions takes them: annotations on stdout, and the job's summary.
import { relative, resolve, sep } from "node:path";
import { error, summary, warning } from "@actions/core";
import { h } from "preact";
import { render } from "preact-render-to-string";
import type { Report, SourceLocation } from "../protocol/report.js";
import { findingText } from "../terminal/finding-text.js";
import { reportText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";
import { doubtMessages } from "../wording/evidence.js";
import { clipped, namer, printable } from "../wording/text.js";

/** GitHub drops a summary past 1 MiB, and a character may take six bytes once it is escaped. */
const LONGEST_SUMMARY = 160_000;
const PLAIN = colorsFor({}, false);

function placeOf(report: Report, location: SourceLocation | undefined): { file: string; startLine?: number } {
  const { file, line } = location ?? report.location ?? { file: report.file, line: undefined };
  return { file: relative(process.env.GITHUB_WORKSPACE ?? "", resolve(file)).replaceAll(sep, "/"), startLine: line };
}

function annotate(report: Report): void {
  const show = namer(report.addresses);
  for (const [tell, findings] of [
    [error, report.findings],
    [warning, report.warnings],
  ] as const) {
    for (const finding of findings) {
      const title = show(`${report.suite}: ${finding.violation.source}`);
      tell(findingText(finding, report.addresses, PLAIN).trim(), { title, ...placeOf(report, finding.location) });
    }
  }
  if (report.outcome.status === "inconclusive")
    error(doubtMessages(report.doubts).map(show).join("\n"), {
      title: show(`${report.suite} is inconclusive`),
      ...placeOf(report, undefined),
    });
}

/** Markdown is not read inside a `pre` that begins a line, nor in the line of another block's tags. */
function sectionOf(report: Report, room: number): string {
  const heading = h("h3", null, `${report.outcome.status}: `, h("code", null, printable(report.suite)));
  return `${render(heading)}\n\n${render(h("pre", null, clipped(reportText(report, PLAIN), room)))}\n\n`;
}

export async function tellGitHub(reports: readonly Report[]): Promise<void> {
  reports.forEach(annotate);
  const room = Math.floor(LONGEST_SUMMARY / reports.length);
  if (process.env.GITHUB_STEP_SUMMARY) await summary.addRaw(reports.map((it) => sectionOf(it, room)).join("")).write();
}
