import type { Doubt, Report } from "../../protocol/report.js";

/** A report with doubts that arose outside its search. They leave neither the run nor an invariant held. */
export function withDoubts(report: Report, doubts: readonly Doubt[]): Report {
  if (doubts.length === 0) return report;
  return {
    ...report,
    outcome: report.outcome.status === "held" ? { status: "inconclusive" } : report.outcome,
    doubts: [...doubts, ...report.doubts],
    invariants: report.invariants.map((it) => (it.status === "held" ? { ...it, status: "inconclusive" } : it)),
  };
}
