// A move that was played, and what came of it.
import type { Effects } from "../../../contract/effects.js";
import type { Operands } from "../../../contract/operands.js";
import type { TracedCall } from "../../../contract/scratch-ledger.js";
import type { Fields } from "../../../core/values/plain-data.js";
import type { ChosenArguments } from "../../values/index.js";
import { type KeyWrite, type StorageKey, storageKeyOf, writesOf } from "../evidence/keys.js";
import type { Move } from "./move.js";

/**
 * effect: it did what a run needs of the function, which for a view is only to succeed.
 * idle: it succeeded, and changed nothing.
 * unsignable: it succeeded only because everyone signs in set-up, even a contract.
 */
export type Ending = "effect" | "idle" | "refused" | "unsignable";

export interface AttemptParts {
  readonly move: Move;
  /** With references, and any signatures. */
  readonly args: Fields;
  readonly chosen: Pick<ChosenArguments, "parameters" | "parts" | "sent">;
  readonly call: TracedCall;
  readonly ending: Ending;
  /** The names of those whose authority it used. */
  readonly signers: readonly string[];
}

/** A different value alone changes the work of a call by less than this. */
const LEAST_GAIN = 1.01;
/** An error from a later check may still be a little cheaper to raise. */
const MOST_SETBACK = 0.97;

export class Attempt {
  readonly move: Move;
  readonly args: Fields;
  readonly chosen: AttemptParts["chosen"];
  readonly call: TracedCall;
  readonly ending: Ending;
  readonly signers: readonly string[];
  #operands: Operands | undefined;
  #lookups: readonly StorageKey[] | undefined;
  #writes: readonly KeyWrite[] | undefined;

  /** @param trace Makes the call again with probes, on the ledger as it then is. */
  constructor(
    parts: AttemptParts,
    private readonly trace: () => Operands,
  ) {
    ({ move: this.move, args: this.args, chosen: this.chosen } = parts);
    ({ call: this.call, ending: this.ending, signers: this.signers } = parts);
  }

  get effects(): Effects {
    return this.call.effects;
  }

  get tookEffect(): boolean {
    return this.ending === "effect";
  }

  /** A call that ran out of resources did the most work, and is no nearer for it. */
  get work(): number {
    return this.effects.error?.kind === "over_limit" || this.ending === "unsignable" ? 0 : this.call.work;
  }

  get reason(): string {
    const { error } = this.effects;
    return error ? `${error.contract} ${error.name}` : this.ending;
  }

  /** The first time, the ledger must be as it was before the call. */
  get operands(): Operands {
    return (this.#operands ??= this.trace());
  }

  /** The keys that it looked for, the latest first. */
  get lookups(): readonly StorageKey[] {
    const keys = (): StorageKey[] => this.operands.entries.map(({ contract, key }) => storageKeyOf(contract, key));
    return (this.#lookups ??= [
      ...new Map(
        keys()
          .reverse()
          .map((key) => [key.id, key]),
      ).values(),
    ]);
  }

  get writes(): readonly KeyWrite[] {
    return (this.#writes ??= writesOf(this.effects));
  }

  /** Reads its operands now, so that it can be kept when the ledger moves on. */
  traced(): this {
    this.#operands ??= this.trace();
    return this;
  }

  endsLike(other: Attempt): boolean {
    return (
      this.reason === other.reason && Math.max(this.work, other.work) <= Math.min(this.work, other.work) * LEAST_GAIN
    );
  }

  /** Both may have met different states. A larger state alone makes a call dearer, so it must also have asked more. */
  isFurtherThan(other: Attempt): boolean {
    if (this.tookEffect || this.endsLike(other)) return this.tookEffect;
    if (this.work < other.work * MOST_SETBACK) return false;
    if (this.questions !== other.questions) return this.questions > other.questions;
    const compared = this.operands.comparisons.length - other.operands.comparisons.length;
    return this.reason !== other.reason && (compared === 0 ? this.work > other.work : compared > 0);
  }

  /** How many lookups and calls it made. An entry that it found counts again, as it was then read. */
  get questions(): number {
    const { entries, members, readsClock } = this.operands;
    const found = entries.filter(({ isFound }) => isFound);
    return entries.length + found.length + members.length + this.call.frames.length + Number(readsClock);
  }
}
