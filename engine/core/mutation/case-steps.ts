// A case as mutation plays it: the same steps on any code, for as long as that code behaves alike.
import type { CasePlan } from "../guide/script.js";
import { Chooser, type Chosen } from "../search/chooser.js";
import type { Playthrough } from "../search/playthrough.js";
import { SequencePlayer } from "../search/sequence.js";
import { planFromStarts } from "../search/start.js";
import { emptyTally } from "../search/tally.js";
import type { Suite } from "../suite/suite.js";
import { randomFrom } from "../values/random.js";

export interface MutationCase {
  /** With the seed, it gives the case its randomness. The first are the suite's own sequences. */
  readonly index: number;
  readonly plan?: CasePlan;
  /** The most steps to take, if fewer than the suite would. */
  readonly length?: number;
}

/** Keeps these cases' randomness apart from that of the search. */
const SALT = 2;

/** Each step must be taken before the next is asked for. */
export function* stepsOf(
  suite: Suite,
  play: Playthrough,
  seed: number,
  { index, plan, length = Infinity }: MutationCase,
): Generator<Chosen> {
  const sequence = suite.sequences[index];
  const random = randomFrom(seed, index, SALT);
  const chooser = sequence
    ? new SequencePlayer(sequence, play)
    : new Chooser(suite, play, random, [], plan ?? planFromStarts(suite, random), emptyTally());
  for (let turn = 0; turn < Math.min(length, chooser.length); turn++) {
    const chosen = chooser.next(turn);
    yield chosen;
    if (play.latest?.outcome.kind === "over_limit") chooser.retire(chosen.step.handler);
  }
}
