// `--bail`, which ends a run at its first finding.
import type { Doubt, Report } from "../protocol/report.js";
import { counted } from "../wording/text.js";
import type { ShrinkJob } from "./campaign.js";

/** False once the violation is known to be only a warning, or not to repeat. */
function mayBeFinding({ discovery, retracing, draft, shrunk }: ShrinkJob): boolean {
  if (shrunk) return shrunk.status === "confirmed" && !shrunk.finding.violation.warning;
  const violation = retracing === "done" ? draft?.violation : discovery.sighting.violation;
  return violation !== undefined && !violation.warning;
}

/**
 * The jobs as far as the step that showed the first finding, or undefined while there is none. They are in case order,
 * so the same are kept on any number of workers.
 */
export function jobsUntilFinding(jobs: readonly ShrinkJob[]): ShrinkJob[] | undefined {
  const first = jobs.find(mayBeFinding);
  if (!first) return undefined;
  const { at } = first.discovery.sighting;
  const isAtThatStep = ({ discovery: { sighting } }: ShrinkJob): boolean =>
    sighting.at?.case === at?.case && sighting.at?.step === at?.step;
  return jobs.slice(0, jobs.findLastIndex(isAtThatStep) + 1);
}

/** A search that stops early leaves these behind whatever the suite is like. */
const OF_A_SHORT_SEARCH: readonly Doubt["kind"][] = [
  "handler_never_succeeded",
  "functions_unexercised",
  "invariant_undecided",
  "interrupted",
];

/** @param skipped The names of the suites that were still to run. */
export function bailedOut(report: Report, skipped: readonly string[]): Report {
  const rest = skipped.length > 0 ? `, and ${counted(skipped.length, "suite")} did not run: ${skipped.join(", ")}` : "";
  const doubt: Doubt = { kind: "interrupted", message: `--bail stopped the run at its first finding${rest}` };
  return {
    ...report,
    doubts: [doubt, ...report.doubts.filter(({ kind }) => !OF_A_SHORT_SEARCH.includes(kind))],
    invariants: report.invariants.map((it) => (it.status === "held" ? { ...it, status: "inconclusive" } : it)),
    repeat: [...report.repeat, "--bail"],
  };
}
