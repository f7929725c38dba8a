// `--fail-on warning`, which makes a warning count as a violation.
import * as z from "zod";
import type { Report } from "../protocol/report.js";
import { everyFinding } from "../wording/every-finding.js";
import { warningsOf } from "../wording/standing.js";

export interface FailOnOption {
  /** With "warning", a report that has a warning is `violated`. */
  readonly failOn?: "warning";
}

export const failOnOption = z.literal("warning", 'expected "warning"').optional();

/** The warnings stay in `warnings`. The report records the option, so that whatever reads it later judges it alike. */
export function failingOn(report: Report, failOn: FailOnOption["failOn"]): Report {
  if (failOn === undefined || report.not_run) return report;
  const warnings = warningsOf(report);
  const [first] = [...report.findings, ...warnings];
  const hasWarned = (name: string): boolean =>
    everyFinding(warnings).some(({ violation }) => violation.source === name);
  return {
    ...report,
    outcome: first ? { status: "violated", ...first } : report.outcome,
    invariants: report.invariants.map((it) => (hasWarned(it.name) ? { ...it, status: "violated" } : it)),
    repeat: report.repeat.includes("--fail-on") ? report.repeat : [...report.repeat, "--fail-on", failOn],
    fail_on: failOn,
  };
}
