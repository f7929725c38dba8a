import type { Arbitrary, Random, Value } from "fast-check";
import type { DrawnAmount } from "../values/amount.js";
import type { Gap } from "../time/gap.js";
import type { RandomChoice } from "../guide/script.js";
import type { Participant } from "../chain/participant.js";
import type { Fields } from "../values/plain-data.js";
import type { Handler } from "../suite/suite.js";

/** Arguments as a handler's arbitrary gave them, with all that is needed to shrink them or draw them again. */
export interface Draw {
  readonly arbitrary: Arbitrary<Fields>;
  readonly value: Value<Fields>;
  readonly amounts: readonly DrawnAmount[];
  /** The random choices that made it. They are kept only in a guided search. */
  readonly choices: readonly RandomChoice[];
  /** As are the actions that it selects. */
  readonly selections?: readonly string[];
}

/** Where a step's randomness stood before its arguments were drawn. */
export interface Entropy {
  readonly random: Random;
  readonly bias: number | undefined;
}

/** A gap, then a handler called by an actor with arguments. */
export interface Step {
  readonly gap: Gap;
  readonly handler: Handler;
  readonly actor: Participant;
  /** Undefined when the handler's `when` or `args` threw. */
  readonly args: Fields | undefined;
  readonly entropy: Entropy;
  readonly draw: Draw | undefined;
}
