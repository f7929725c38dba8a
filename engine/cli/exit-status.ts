import type { Report } from "../protocol/report.js";

export const EXIT = { held: 0, violated: 1, usage: 2, inconclusive: 3 } as const;

/** The worst verdict decides. No report at all is no pass. */
export function exitStatusOf(reports: readonly Report[]): number {
  return reports.length > 0 ? worstOf(reports.map(({ outcome }) => EXIT[outcome.status])) : EXIT.inconclusive;
}

export function worstOf(statuses: readonly number[]): number {
  return [EXIT.usage, EXIT.violated, EXIT.inconclusive].find((status) => statuses.includes(status)) ?? EXIT.held;
}
