// What contracts have stored, in terms that any chain's storage can be put in.

/**
 * A key is a name, or a list of a name and what the value is filed under, such as `["Balance", address]`. In a value,
 * a record is a Map from its fields' names. An amount is a bigint, and only a narrow integer is a number.
 */
export type StoredItem = readonly [key: unknown, value: unknown];

/** A part of one contract's storage that the chain reads and writes as a whole. */
export interface EntryIdentity {
  readonly contract: string;
  /** The same text for the same entry, wherever it is met. */
  readonly id: string;
  /** Whether it can hold many items, as a Soroban contract's instance does. Any other entry holds one. */
  readonly isBundle: boolean;
}

export interface StoredEntry extends EntryIdentity {
  readonly items: readonly StoredItem[];
}

/** An entry whose value a call changed. A side on which it did not exist is undefined. */
export interface EntryWrite extends EntryIdentity {
  readonly before: readonly StoredItem[] | undefined;
  readonly after: readonly StoredItem[] | undefined;
  /** Whether it is of a kind that is deleted for good when its time is up. */
  readonly isTemporary: boolean;
  /** For a temporary entry that the call left: its last ledger. */
  readonly lastLedger: number | undefined;
}
