// How often a handler trapped at each place.
import type { Trap, TrapCount } from "../../protocol/report.js";

/** A message may hold the values of its call. */
const keyOf = ({ location, message = "" }: Trap): string =>
  JSON.stringify([location.file, location.line, message.replace(/-?\d+/g, "0")]);

/** Each once, in the order of the source. */
export function distinctPlaces(traps: readonly Trap[]): Trap[] | undefined {
  const places = traps
    .filter((trap, at) => traps.findIndex((it) => keyOf(it) === keyOf(trap)) === at)
    .map(({ location, message }) => ({ location, message }))
    .sort((left, right) => left.location.line - right.location.line || (keyOf(left) < keyOf(right) ? -1 : 1));
  return places.length > 0 ? places : undefined;
}

/** Adds up the sites that are one place in the source, as a helper is for each of its callers. The commonest is first. */
export function joinTraps(traps: readonly TrapCount[]): TrapCount[] | undefined {
  const bySite = (left: TrapCount, right: TrapCount): number =>
    Number(left.site > right.site) - Number(left.site < right.site);
  const joined = new Map<string, TrapCount>();
  for (const trap of traps.toSorted(bySite)) {
    const key = trap.places?.map(keyOf).join() ?? trap.site;
    const known = joined.get(key);
    joined.set(key, known ? { ...known, count: known.count + trap.count } : trap);
  }
  return joined.size > 0 ? [...joined.values()].sort((left, right) => right.count - left.count) : undefined;
}
