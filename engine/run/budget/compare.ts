import type { SuiteBudget } from "../../protocol/budget.js";

export interface Growth {
  readonly handler: string;
  readonly resource: string;
  readonly figure: "median" | "worst";
  readonly was: number;
  readonly now: number;
}

export interface BudgetComparison {
  /** Why the file no longer describes the suite. */
  readonly stale: string[];
  readonly grown: Growth[];
  /** How many figures were compared. */
  readonly compared: number;
}

export function compareBudgets(stored: SuiteBudget, present: SuiteBudget, tolerancePercent: number): BudgetComparison {
  const stale = [] as string[];
  const grown = [] as Growth[];
  let compared = 0;
  for (const setting of ["auth", "ttl", "advance", "steps"] as const) {
    const [was, now] = [stored, present].map(({ settings }) => String(settings[setting])) as [string, string];
    if (was !== now) stale.push(`its ${setting} was ${was}, and is now ${now}`);
  }
  const before = new Map(Object.entries(stored.handlers));
  const after = new Map(Object.entries(present.handlers));
  for (const handler of new Set([...before.keys(), ...after.keys()])) {
    const old = before.get(handler);
    const current = after.get(handler);
    const oldFigures = new Map(Object.entries(old ?? {}));
    const figures = Object.entries(current ?? {});
    const unbudgeted = figures.filter(([resource]) => !oldFigures.has(resource)).map(([resource]) => resource);
    if (!old || !current) stale.push(`handler "${handler}" is ${old ? "gone" : "new"}`);
    else if (figures.length === 0 && oldFigures.size > 0) stale.push(`handler "${handler}" no longer succeeds`);
    else if (unbudgeted.length > 0) stale.push(`handler "${handler}" has no budget for ${unbudgeted.join(", ")}`);
    for (const [resource, measured] of figures) {
      for (const figure of ["median", "worst"] as const) {
        const was = oldFigures.get(resource)?.[figure];
        const now = measured[figure];
        if (was === undefined) continue;
        compared++;
        if (now * 100 > was * (100 + tolerancePercent)) grown.push({ handler, resource, figure, was, now });
      }
    }
  }
  return { stale, grown, compared };
}
