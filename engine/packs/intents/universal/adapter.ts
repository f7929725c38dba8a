// All that the templates know of a chain. Another chain needs only one of these.
import type { CallError, ContractInterface, Form, Gap, Now, Participant } from "../../../core/index.js";

/** The rival is a second solver, whom set-up gives no part. */
export type Party = "depositor" | "solver" | "recipient" | "rival";

/** Tokens that moved. What is minted has no `from`, and what is burned no `to`. */
export interface Flow {
  readonly from: string | undefined;
  readonly to: string | undefined;
  readonly amount: bigint;
}

/** A value that a call gave out, or that is in storage. */
export interface Output {
  /** The same for the same thing of another order. */
  readonly path: string;
  readonly name: string;
  readonly value: unknown;
}

export interface Effect {
  readonly error: CallError | undefined;
  /** For a refused call, a figure that grows the further it got. */
  readonly progress: number;
  readonly changedState: boolean;
  readonly signers: readonly string[];
  readonly flows: readonly Flow[];
  /** What it returned, then what it emitted, then what it stored. */
  readonly outputs: readonly Output[];
  /** What identifies each of the contract's entries that it wrote. */
  readonly written: readonly string[];
  /** The last ledger of each of those that is then gone for good. */
  readonly lapses: readonly number[];
  /** Whether it called a contract that is no token, as when it sends a message. */
  readonly calledOut: boolean;
}

export interface Operands {
  readonly comparisons: readonly { readonly left: unknown; readonly right: unknown; readonly isEquality: boolean }[];
  readonly signatures: readonly { readonly key: Uint8Array; readonly message: Uint8Array }[];
}

export interface Bridge {
  readonly shape: ContractInterface;
  readonly self: Participant;
  readonly tokens: readonly Participant[];
  readonly parties: Readonly<Record<Party, Participant>>;
  readonly admins: readonly Participant[];
  /** Words that a contract might use for this chain, the likeliest first. */
  readonly chainNames: readonly string[];
  /** The hash functions that its contracts have, the likeliest first. */
  readonly hashes: ReadonlyMap<string, (bytes: Uint8Array) => Uint8Array>;
  now(): Now;
  /** It throws no refusal. */
  call(name: string, args: object): Effect;
  /** What the call would compare and verify. Nothing changes. */
  operands(name: string, args: object): Operands;
  /** Lets time pass and runs code whose calls everyone signs. Then it undoes both. */
  excursion(after: Gap, code: () => void): void;
  /** What the contract has in storage. */
  stored(): Output[];
  encode(record: string, value: unknown): Uint8Array;
  isAddress(value: unknown): boolean;
  /** An address as a contract would take it in bytes or text. */
  spell(who: Participant, form: Form): unknown;
  /** Undefined unless the key is an actor's. */
  sign(key: Uint8Array, message: Uint8Array): Uint8Array | undefined;
}
