import type { Suite } from "../suite/suite.js";
import type { ShrinkingStep } from "./shrinking-step.js";
import type { Candidate } from "./trial.js";

/** The simplest failing sequence so far. It changes under a pass whenever a candidate is accepted. */
export interface SimplestFailure {
  readonly suite: Suite;
  readonly steps: readonly ShrinkingStep[];
}

/** Yields candidates, and is told of each whether it became the best. */
export type Edits<Result = void> = Generator<Candidate, Result, boolean>;

export const TINY = [0n, 1n, 2n] as const;

export type Pass = (best: SimplestFailure) => Edits;

/**
 * Finds the least value below `start` for which `build` still fails, assuming that those above it fail too.
 * It stops if the best sequence changes length, since `build` then names the wrong steps.
 */
export function* minimise(best: SimplestFailure, start: bigint, build: (value: bigint) => Candidate): Edits {
  const { length } = best.steps;
  let passing = -1n;
  let failing = start;
  function* tryValue(value: bigint): Edits<boolean> {
    if (value <= passing || value >= failing || best.steps.length !== length) return false;
    const accepted = yield build(value);
    if (accepted) failing = value;
    return accepted;
  }
  for (const tiny of TINY) if (yield* tryValue(tiny)) return;
  passing = 2n;
  if (!(yield* tryValue(start / 2n))) {
    // A value that is at its least or beside it, as one drawn at a cap is, costs a few tries and not a whole search.
    for (const nearby of [1n, 2n, 3n]) if (!(yield* tryValue(start - nearby))) return;
    passing = start / 2n;
  }
  while (failing - passing > 1n && best.steps.length === length) {
    // Far apart, the bounds meet sooner by halving their ratio than their difference.
    const spread = failing.toString(2).length - passing.toString(2).length;
    const middle = spread > 2 ? passing << BigInt(spread >> 1) : (passing + failing) / 2n;
    if (!(yield* tryValue(middle))) passing = middle;
  }
}
