// Divides the trail: what every case needs is set-up, and what users did is a busy state that only some begin from.
import type { StorageKey } from "../evidence/keys.js";
import type { Achievement } from "../moves/goal.js";
import { isAdminsMove } from "../moves/kinds.js";
import type { Move } from "../moves/move.js";
import type { KeptMove } from "../moves/trail.js";

/** The moves that last wrote these keys, and those that they need in turn. Their attempts must have been traced. */
export function neededFor(keys: readonly StorageKey[], kept: readonly KeptMove[]): Set<KeptMove> {
  const wanted = new Set(keys.map(({ id }) => id));
  const needed = new Set<KeptMove>();
  for (const it of kept.toReversed()) {
    const { writes, lookups } = it.attempt;
    if (!writes.some(({ key }) => wanted.has(key.id))) continue;
    needed.add(it);
    // An entry that was there before has the earlier moves' work in it too, unless this one never looked at it.
    for (const { key } of writes) wanted.delete(key.id);
    for (const { id } of lookups) wanted.add(id);
  }
  return needed;
}

export interface Division {
  readonly setUp: readonly Move[];
  readonly busy: readonly Move[];
}

/** A move that only an admin's own function needed is in neither. */
export function divideTrail(kept: readonly KeptMove[], achieved: readonly Achievement[]): Division {
  const needed = new Set(kept.filter(({ kind }) => ["creation", "deposit", "loan"].includes(kind)));
  const add = (keys: readonly StorageKey[], earlier: readonly KeptMove[]): void => {
    for (const it of neededFor(keys, earlier)) needed.add(it);
  };
  for (const it of [...needed]) add(it.attempt.lookups, kept.slice(0, kept.indexOf(it)));
  for (const { attempt, after } of achieved.filter((it) => !isAdminsMove(it.attempt) && it.kind !== "setting"))
    add(attempt.lookups, kept.filter(({ move, kind }) => kind === "setting" && after.includes(move)));

  // Only set-up can adopt a contract, so it also has all that the contract's creation needs.
  const forCreations = kept.flatMap((it, at) =>
    it.kind === "creation" ? [it, ...neededFor(it.attempt.lookups, kept.slice(0, at))] : [],
  );
  const isSetUp = (it: KeptMove): boolean => it.kind === "setting" || forCreations.includes(it);
  const ordered = kept.filter((it) => needed.has(it));
  return {
    setUp: ordered.filter(isSetUp).map(({ move }) => move),
    busy: ordered.filter((it) => !isSetUp(it)).map(({ move }) => move),
  };
}
