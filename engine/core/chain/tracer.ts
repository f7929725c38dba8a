// What a chain can tell of the inside of its contracts. It only steers the search: no verdict rests on it.
import type { SourceLocation } from "../../protocol/report.js";

/** What a call shows at no extra cost. */
export interface Fingerprint {
  /** Calls that differ in this took different paths. Those that agree may have, too. */
  readonly path: number;
  /** False for a read. */
  readonly canWrite: boolean;
  /** A number for the form of each value that it stored or met, whoever's it is and whatever its amounts are. */
  readonly shapes: readonly number[];
}

/** Two integers that a contract compared. */
export interface Comparison {
  /** The same number for the same comparison in another call. */
  readonly site: number;
  readonly left: bigint;
  readonly right: bigint;
  readonly isEquality: boolean;
  /** Whether the operands are only one way to read the bits, which counts for nothing unless an argument matches. */
  readonly isGuess: boolean;
}

export interface Trace {
  /** Pairs of an entry's id and a block that was reached through it. */
  readonly blocks: ArrayLike<number>;
  /** Likewise, for the guards that it took. */
  readonly guards: ArrayLike<number>;
  comparisons(): Comparison[];
}

/** All that there is to cover in one contract's code. */
export interface Chart {
  readonly file: string;
  readonly hash: string;
  /** Why its calls cannot be traced, to follow the file's name. */
  readonly untraceable?: string;
  /** Why its debug information could not be read. */
  readonly damage?: string;
  readonly entries: readonly {
    readonly name: string;
    readonly id: number;
    /** Whether a transaction can call it to change the state. */
    readonly writes?: boolean;
    readonly blocks: readonly number[];
    /** Its branches into a refusal, or null if they could not be found. */
    readonly guards: readonly number[] | null;
  }[];
  /** By the ids that entries have. `offset` is in the file, and `error` is the name of the contract's own. */
  readonly guards?: readonly { readonly offset: number; readonly error?: string; readonly location?: SourceLocation }[];
  readonly sources: readonly {
    readonly file: string;
    readonly lines: readonly (readonly [line: number, blocks: readonly number[]])[];
  }[];
}

export interface Tracer {
  /** Starts a new list of calls. One is open while set-up runs. */
  open(): void;
  close(): Fingerprint[];
  /** Runs a call of the last list again, in the state that it met. It changes nothing. */
  trace(call: number): Trace;
  /** One for each file of code that set-up gave the chain. */
  charts(): Chart[];
}
