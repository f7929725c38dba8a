import type { Report } from "../protocol/report.js";

export const EXIT = { held: 0, violated: 1, usage: 2, inconclusive: 3 } as const;

/** The worst verdict decides. No report at all is no pass. */
export function exitStatusOf(reports: readonly Report[]): number {
  const statuses = reports.map((report) => report.outcome.status);
  if (statuses.includes("violated")) return EXIT.violated;
  return statuses.length > 0 && !statuses.includes("inconclusive") ? EXIT.held : EXIT.inconclusive;
}
