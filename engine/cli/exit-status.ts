import type { Report } from "../protocol/report.js";
import { type RunStanding, standingOf } from "../wording/standing.js";

export const EXIT = { held: 0, violated: 1, usage: 2, inconclusive: 3 } as const;

const EXIT_BY_STANDING: Record<RunStanding, number> = {
  error: EXIT.usage,
  violated: EXIT.violated,
  inconclusive: EXIT.inconclusive,
  "held with warnings": EXIT.held,
  held: EXIT.held,
};

/** The worst verdict decides. No report at all is no pass. */
export function exitStatusOf(reports: readonly Report[]): number {
  return reports.length > 0 ? worstOf(reports.map((it) => EXIT_BY_STANDING[standingOf(it)])) : EXIT.inconclusive;
}

export function worstOf(statuses: readonly number[]): number {
  return [EXIT.usage, EXIT.violated, EXIT.inconclusive].find((status) => statuses.includes(status)) ?? EXIT.held;
}
