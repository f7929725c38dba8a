// A report as JUnit's test cases. Every finding, warning and doubt is in one of them.
import type { Doubt, Finding, Report, SourceLocation } from "../protocol/report.js";
import { findingText } from "../terminal/finding-text.js";
import { problemLines } from "../terminal/replay-text.js";
import { colorsFor } from "../terminal/text.js";
import { doubtText } from "../wording/doubts.js";
import { ungrouped } from "../wording/every-finding.js";
import { failsOnWarnings, standingOf } from "../wording/standing.js";
import { namer } from "../wording/text.js";

export interface Result {
  readonly element: "failure" | "error" | "skipped";
  readonly type?: string;
  readonly message?: string;
  /** Already printable. */
  readonly details?: string;
  readonly location?: SourceLocation;
}

export interface TestCase {
  readonly name: string;
  /** Absent when it passed. */
  readonly result?: Result;
}

/** An invariant, a check, a handler or a saved file, with what the report says of it. */
interface TestSubject {
  readonly name: string;
  readonly source: string;
  readonly findings: readonly Finding[];
  /** Its result if it has no finding and no doubt. */
  readonly otherwise?: Result;
}

const PLAIN = colorsFor({}, false);
const SKIPPED: Result = { element: "skipped" };

/** Whatever is inconclusive is an error, as CI shows a skipped test in green. */
const inconclusive = (message: string): Result => ({ element: "error", type: "inconclusive", message });

function resultOfFindings(findings: readonly Finding[], report: Report): Result | undefined {
  const isFailure = (it: Finding): boolean =>
    it.violation.warning ? failsOnWarnings(report) : !report.warnings.includes(it);
  const worst = findings.find(isFailure) ?? findings.find((it) => !it.violation.warning) ?? findings[0];
  if (!worst) return undefined;
  const { kind, message, warning } = worst.violation;
  const details = findings.map((it) => findingText(it, report, PLAIN)).join("\n");
  const shown = { details, location: worst.location };
  if (isFailure(worst)) return { element: "failure", type: warning ? "warning" : kind, message, ...shown };
  if (!warning) return { ...inconclusive(`it failed, and that could not be replayed: ${message}`), ...shown };
  // JUnit has no warnings. A skip is its one result that is no pass and fails no build.
  return { element: "skipped", message: `warning: ${message}`, ...shown };
}

function resultOfDoubts(doubts: readonly Doubt[], report: Report): Result | undefined {
  const [first] = doubts;
  if (!first) return undefined;
  return {
    element: "error",
    type: doubts.some(({ kind }) => kind === "run_error") ? "error" : "inconclusive",
    message: doubtText(first),
    details: doubts.map(doubtText).map(namer(report.addresses)).join("\n"),
    location: first.location,
  };
}

function subjectsOf({ invariants, handlers, replays, findings, warnings, doubts }: Report): TestSubject[] {
  const from = (source: string, isInvariant: boolean): Finding[] =>
    [...findings, ...warnings].filter(
      ({ violation }) => violation.source === source && (violation.kind === "invariant") === isInvariant,
    );
  const unsettled = inconclusive(doubts[0] ? doubtText(doubts[0]) : "inconclusive");
  return [
    ...invariants.map(({ name, status, kind = "invariant" }) => ({
      name: `${kind} ${name}`,
      source: name,
      findings: from(name, true),
      otherwise: { inconclusive: unsettled, skipped: SKIPPED, held: undefined, violated: undefined }[status],
    })),
    ...handlers.map(({ name, calls }) => ({
      name: `handler ${name}`,
      source: name,
      findings: from(name, false),
      otherwise: calls === 0 ? SKIPPED : undefined,
    })),
    ...replays.map((it) => ({
      name: `replay ${it.file}`,
      source: it.file,
      findings: it.findings,
      otherwise: it.status === "stale" ? inconclusive(problemLines(it).join("; ")) : undefined,
    })),
  ];
}

/** CI systems keep one case of each name. */
function withDistinctNames(cases: readonly TestCase[]): TestCase[] {
  const counts = new Map<string, number>();
  return cases.map((it) => {
    const count = (counts.get(it.name) ?? 0) + 1;
    counts.set(it.name, count);
    return count === 1 ? it : { ...it, name: `${it.name} (${count})` };
  });
}

/** A case has one result, so what finds no room in its subject's case gets a case of its own. */
export function casesOf(whole: Report): TestCase[] {
  // Each invariant has a case, and must fail in it.
  const report = { ...whole, findings: ungrouped(whole.findings), warnings: ungrouped(whole.warnings) };
  const findingsLeft = new Set([...report.findings, ...report.warnings]);
  const doubtsLeft = new Set(report.doubts);
  const cases = subjectsOf(report).map(({ name, source, findings, otherwise }): TestCase => {
    for (const finding of findings) findingsLeft.delete(finding);
    const found = resultOfFindings(findings, report);
    if (found) return { name, result: found };
    const doubts = report.doubts.filter((it) => it.source === source);
    for (const doubt of doubts) doubtsLeft.delete(doubt);
    return { name, result: resultOfDoubts(doubts, report) ?? otherwise };
  });
  for (const finding of findingsLeft)
    cases.push({ name: finding.violation.source, result: resultOfFindings([finding], report) });
  for (const doubt of doubtsLeft) {
    const name = `run: ${doubt.kind.replaceAll("_", " ")}${doubt.source === undefined ? "" : ` ${doubt.source}`}`;
    cases.push({ name, result: resultOfDoubts([doubt], report) });
  }
  const isRed = cases.some(({ result }) => result !== undefined && result.element !== "skipped");
  // A report that was edited, or made by a program, may give no reason for its verdict.
  if (report.outcome.status !== "held" && !isRed) cases.push({ name: "run", result: inconclusive(standingOf(report)) });
  return withDistinctNames(cases);
}
