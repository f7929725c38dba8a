/** Values are counted by this many leading digits, which keeps a long run's tally small. */
const DIGITS = 4;

/** Distributions add up to the same in any order. */
export interface Distribution {
  worst: number;
  readonly counts: Map<number, number>;
}

export const emptyDistribution = (): Distribution => ({ worst: -Infinity, counts: new Map() });

export function addValue(into: Distribution, value: number, times = 1): void {
  const rounded = Number(value.toPrecision(DIGITS));
  into.counts.set(rounded, (into.counts.get(rounded) ?? 0) + times);
  into.worst = Math.max(into.worst, value);
}

export function addDistribution(into: Distribution, { worst, counts }: Distribution): void {
  const greatest = Math.max(into.worst, worst);
  for (const [value, times] of counts) addValue(into, value, times);
  into.worst = greatest;
}

export function summarise({ worst, counts }: Distribution): { count: number; median: number; worst: number } {
  const ordered = [...counts].sort(([left], [right]) => left - right);
  const count = ordered.reduce((total, [, times]) => total + times, 0);
  let passed = 0;
  const [median = worst] = ordered.find(([, times]) => (passed += times) * 2 >= count) ?? [];
  // Rounding must not lift it above the greatest value.
  return { count, median: Math.min(median, worst), worst };
}
