import type { Suite } from "../suite.js";
import type { ShrinkingStep } from "./shrinking-step.js";
import type { Candidate } from "./trial.js";

/** The simplest failing sequence so far. It changes under a pass whenever a candidate is accepted. */
export interface Best {
  readonly suite: Suite;
  readonly steps: readonly ShrinkingStep[];
}

/** Yields candidates, and is told of each whether it became the best. */
export type Edits<Result = void> = Generator<Candidate, Result, boolean>;

export type Pass = (best: Best) => Edits;

/**
 * Finds the least value below `start` for which `build` still fails, assuming that those above it fail too.
 * It stops if the best sequence changes length, since `build` then names the wrong steps.
 */
export function* minimise(best: Best, start: bigint, build: (value: bigint) => Candidate): Edits {
  const { length } = best.steps;
  let [passing, failing] = [-1n, start];
  function* tryValue(value: bigint): Edits<boolean> {
    if (value <= passing || value >= failing || best.steps.length !== length) return false;
    const accepted = yield build(value);
    if (accepted) failing = value;
    return accepted;
  }
  for (const tiny of [0n, 1n, 2n]) if (yield* tryValue(tiny)) return;
  // A value that is already least costs two more tries, not a whole search.
  if (!(yield* tryValue(start / 2n)) && !(yield* tryValue(start - 1n))) return;
  passing = 2n;
  while (failing - passing > 1n && best.steps.length === length) {
    // Far apart, the bounds meet sooner by halving their ratio than their difference.
    const spread = failing.toString(2).length - passing.toString(2).length;
    const middle = spread > 2 ? passing << BigInt(spread >> 1) : (passing + failing) / 2n;
    if (!(yield* tryValue(middle))) passing = middle;
  }
}
