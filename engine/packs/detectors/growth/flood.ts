// Repeats a user's calls, as someone would who meant to fill a contract up.
import { type CallError, isStrkey } from "../../../chains/soroban/index.js";
import type { Move } from "../observing/move.js";
import type { Situation } from "../observing/situation.js";
import { type Args, isAmount, mapScalars } from "../observing/values.js";

export interface Recipe {
  readonly moves: readonly Move[];
  /** Whether each round has a caller of its own, to get past a limit for each user. */
  readonly isSybil: boolean;
  /** Whether each amount is made one unit, so that the caller does not run out. */
  readonly isFrugal: boolean;
}

/** Names, keys and the like must differ from round to round. */
function varied(args: Args, round: number, isFrugal: boolean): Args {
  const mark = round.toString(36);
  return mapScalars(args, (value, name) => {
    if (typeof value === "string" && !isStrkey(value)) return `${(value as string).slice(0, 24)}n${mark}`;
    if (value instanceof Uint8Array)
      return value.map((byte, at) => byte ^ (at < 4 ? ((round + 1) * 0x01010101 + (round >> 8)) >> (8 * at) : 0x5a));
    return isFrugal && isAmount({ name, value, changedTo: () => args }) ? 1n : value;
  });
}

/** Within a probe. It goes on from where it last stopped. */
export class Flood {
  rounds = 0;
  /** The calls of the last whole round. */
  last: Move[] = [];
  /** What ended it, if the contract or the network did. */
  error: CallError | undefined;
  isOver = false;
  private holder: string | undefined;

  constructor(
    private readonly situation: Situation,
    private readonly recipe: Recipe,
  ) {
    this.holder = situation.move.signers[0];
  }

  runTo(rounds: number): void {
    const { subject, move } = this.situation;
    const { moves, isSybil, isFrugal } = this.recipe;
    const tokens = moves.flatMap(({ payments }) => payments.map(({ token }) => token));
    for (; this.rounds < rounds && !this.isOver; this.rounds++) {
      const caller = isSybil ? subject.newcomer(this.rounds) : this.holder;
      if (isSybil && this.holder !== undefined && caller !== undefined) subject.lend(this.holder, caller, tokens);
      this.holder = caller;
      const made: Move[] = [];
      for (const { function: name, args } of moves) {
        const own = mapScalars(varied(args, this.rounds, isFrugal), (it) =>
          move.signers.includes(it as string) ? caller : it,
        );
        const result = subject.try(name, own, ({ signers }) => signers.every((it) => it === caller));
        if (result.move) made.push(result.move);
        else {
          this.error = result.error;
          this.isOver = true;
          return;
        }
      }
      this.last = made;
    }
  }
}
