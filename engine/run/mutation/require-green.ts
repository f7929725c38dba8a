import { SuiteError } from "../../core/errors.js";
import { isSearched } from "../../core/suite/outline.js";
import { commandLine } from "../../wording/command-line.js";
import { doubtLines, doubtText } from "../../wording/doubts.js";
import { clipped, namer, titleOf } from "../../wording/text.js";
import type { SearchedSuite } from "../run-suite.js";

const MOST_REASONS = 5;

/**
 * A suite that fails on the original would fail on every mutant, and one that is inconclusive says nothing of any.
 * Squall's own suites are taken as they are, with what they find in the original set aside.
 */
export function requireGreen({ job, report, opened }: SearchedSuite): void {
  const { outcome, findings, doubts, suite, location, addresses, repeat } = report;
  const isStale = doubts.some(({ kind }) => kind === "stale_wasm");
  if (!isSearched(opened.outline))
    throw new SuiteError(`suite "${suite}" has no handlers, so no call would reach a mutant`, location ?? null);
  if (outcome.status === "held" || (job.target.kind !== "suite" && !isStale)) return;
  const show = namer(addresses);
  const reasons = [
    ...findings.map((it) => `${titleOf(it)} "${it.violation.source}": ${it.violation.message.split("\n")[0] ?? ""}`),
    ...doubtLines(doubts).map(doubtText),
  ];
  const lines = [
    `suite "${suite}" is ${outcome.status} on the original code, so it cannot be scored:`,
    ...reasons.slice(0, MOST_REASONS).map((reason) => `  ${clipped(show(reason))}`),
    ...(reasons.length > MOST_REASONS ? [`  and ${reasons.length - MOST_REASONS} more`] : []),
    `To see it in full: ${commandLine(repeat)}`,
  ];
  throw new SuiteError(lines.join("\n"), location ?? null);
}
