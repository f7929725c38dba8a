// How the impacts of two exploits compare.
import type { Impact } from "../../protocol/report.js";

const magnitude = (change: string): bigint => BigInt(change.replace("-", ""));

/** The most that any one balance changes by. */
export const amountOf = ({ flows }: Impact): bigint =>
  flows.map(({ change }) => magnitude(change)).reduce((most, units) => (units > most ? units : most), 0n);

/** A plain gain is 2, a gain of one token for another is 1, and no gain is 0. */
function gainRank({ gain }: Pick<Impact, "gain">): number {
  const gained = gain.filter(({ change }) => BigInt(change) > 0n);
  if (gained.length === 0) return 0;
  return gained.length === gain.length ? 2 : 1;
}

/** For two plays of one exploit. A larger outlay that turns a gain into a loss is no improvement. */
export const isGreaterImpact = (left: Impact, right: Impact): boolean =>
  (gainRank(left) - gainRank(right) || left.size - right.size) > 0;
