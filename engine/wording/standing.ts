// What every output says of a whole report, so that they all agree with each other and with the exit status.
import type { Finding, InvariantReport, Report } from "../protocol/report.js";
import { everyFinding } from "./every-finding.js";

export type RunStanding = Report["outcome"]["status"] | "error" | "held with warnings";

/** From the worst to the best. */
export const STANDINGS: readonly RunStanding[] = ["error", "violated", "inconclusive", "held with warnings", "held"];

/** The report's `warnings` also has violations that could not be replayed, which are worse than warnings. */
export const warningsOf = ({ warnings }: Pick<Report, "warnings">): Finding[] =>
  warnings.filter(({ violation }) => violation.warning);

export function standingOf(report: Report): RunStanding {
  if (report.doubts.some(({ kind }) => kind === "run_error")) return "error";
  const { status } = report.outcome;
  return status === "held" && warningsOf(report).length > 0 ? "held with warnings" : status;
}

export function invariantStanding(
  { name, status }: Pick<InvariantReport, "name" | "status">,
  report: Report,
): InvariantReport["status"] | "held with warnings" {
  const hasWarned = everyFinding(warningsOf(report)).some(({ violation }) => violation.source === name);
  return status === "held" && hasWarned ? "held with warnings" : status;
}

/** Whether an invariant held only because a violation of it is accepted. */
export const hasAccepted = ({ name, status }: InvariantReport, { accepted = [] }: Report): boolean =>
  status === "held" && accepted.some(({ violation }) => violation.source === name);

/** Whether its warnings count as violations. */
export const failsOnWarnings = (report: Report): boolean =>
  report.fail_on === "warning" && warningsOf(report).length > 0;

export const FAILS_ON_WARNINGS = "Under --fail-on warning, a warning fails the run.";
