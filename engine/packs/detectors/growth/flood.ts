// Repeats a user's calls, as someone would who meant to fill a contract up.
import type { CallError } from "../../../core/index.js";
import { type CallArguments, isAmount, mapScalars, withAddressReplaced } from "../../arguments.js";
import type { ExploitPlan } from "../exploits/script.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { freshValues, type Renewal, withFreshValues } from "./renewals.js";

/** With a round's mark, it still fits the shortest kind of text that a chain has. */
const KEPT_LETTERS = 24;

/** The call that a flood repeats. */
export interface FloodedStep extends Pick<JudgedStep, "checked" | "call" | "history"> {
  /** Leads from the state that the step met to the one on which the flood begins. */
  readonly lead: ExploitPlan;
  /** Whether only the members of a stored list may make it. */
  readonly isByMember?: boolean;
}

export interface FloodPlan {
  /** Those of one round. */
  readonly calls: readonly ExecutedCall[];
  /** Whether each round has a caller of its own, to get past a limit for each user. */
  readonly isSybil: boolean;
  /** Whether each amount is made one unit, so that the caller does not run out. */
  readonly usesUnitAmounts: boolean;
  readonly renewals: readonly Renewal[];
}

/** The first four bytes tell the round, and the rest differ from any that a step has used. */
function markedBytes(bytes: Uint8Array, round: number): Uint8Array {
  const mark = (round + 1) * 0x01010101 + (round >> 8);
  return bytes.map((byte, at) => byte ^ (at < 4 ? mark >> (8 * at) : 0x5a));
}

/** Within a probe. It goes on from where it last stopped. */
export class Flood {
  rounds = 0;
  /** The calls of the last whole round. */
  lastRound: ExecutedCall[] = [];
  /** What ended it, if the contract or the network did. */
  error: CallError | undefined;
  isOver = false;
  /** Who holds the tokens that the calls pay with. */
  private caller: string | undefined;

  constructor(
    private readonly step: FloodedStep,
    private readonly plan: FloodPlan,
  ) {
    this.caller = step.call.signers[0];
  }

  runTo(rounds: number): void {
    while (this.rounds < rounds && !this.isOver) {
      if (this.plan.isSybil) this.changeCaller();
      const made = this.playRound();
      if (made) {
        this.lastRound = made;
        this.rounds++;
      } else this.isOver = true;
    }
  }

  private changeCaller(): void {
    const { checked } = this.step;
    const next = checked.people.newcomer(this.rounds);
    const tokens = this.plan.calls.flatMap(({ payments }) => payments.map(({ token }) => token));
    if (this.caller !== undefined) checked.handOverFunds(this.caller, next, tokens);
    this.caller = next;
  }

  /** Undefined if a call was refused, or needed another's signature. */
  private playRound(): ExecutedCall[] | undefined {
    const { caller } = this;
    const made: ExecutedCall[] = [];
    const fresh = freshValues(this.step.checked, this.plan.renewals, this.rounds, caller);
    for (const call of this.plan.calls) {
      const varied = withFreshValues(this.varied(call.args), fresh);
      const args = caller === undefined ? varied : withAddressReplaced(varied, this.step.call.signers, caller);
      const { effects, kept } = this.step.checked.try(
        { function: call.function, args, sender: caller },
        ({ signers }) => signers.every((signer) => signer === caller),
      );
      this.error = effects?.error;
      if (!kept) return undefined;
      made.push(kept);
    }
    return made;
  }

  /** Names, keys and the like must differ from round to round. */
  private varied(args: CallArguments): CallArguments {
    const { isAddress } = this.step.checked.port.addresses;
    return mapScalars(args, (value, name) => {
      if (isAddress(value)) return value;
      if (typeof value === "string") return `${value.slice(0, KEPT_LETTERS)}n${this.rounds.toString(36)}`;
      if (value instanceof Uint8Array) return markedBytes(value, this.rounds);
      return this.plan.usesUnitAmounts && isAmount({ name, value }) ? 1n : value;
    });
  }
}
