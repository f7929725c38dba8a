// What one call did, across all the contracts that it reached. Addresses are strings.
import type { CallError } from "../core/errors.js";

/** Tokens that moved. What is minted has no `from`, and what is burned no `to`. */
export interface Transfer {
  readonly token: string;
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly amount: bigint;
}

/** One key of one contract's storage, and what is under it. */
export interface StoredItem {
  readonly contract: string;
  /** The same text for the same entry, wherever it is met. Several items may share an entry. */
  readonly entry: string;
  /** A name, or a list of a name and what the item is filed under. */
  readonly key: unknown;
  /** A record is a Map from its fields' names. */
  readonly value: unknown;
}

/** A stored value that changed. A side on which there was none is undefined. */
export interface Write extends Omit<StoredItem, "value"> {
  readonly before: unknown;
  readonly after: unknown;
  /** The last ledger before it is gone for good, on a chain where that can happen. */
  readonly expires?: number;
}

/** A chain may work out each part only when it is read. */
export interface Effects {
  readonly error: CallError | undefined;
  readonly changedState: boolean;
  /** For a refused call, a figure that grows the further it got. */
  readonly progress: number;
  /** Those whose authority it used, each once. */
  readonly authorizers: readonly string[];
  /** The contracts that it made. */
  readonly created: readonly string[];
  readonly transfers: readonly Transfer[];
  readonly writes: readonly Write[];
}
