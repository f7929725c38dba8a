// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Stream {
  /** Lets anyone keep a stream alive. */
  bump_ttl(args: { id: number }): void;
  /** Pays what has accrued, and returns the rest to the sender. */
  cancel(args: { id: number }): void;
  create_stream(args: { from: Address; to: Address; amount: bigint; days: number }): number;
  get_stream(args: { id: number }): Terms;
  /** Anyone may call it, since the money goes to the stream's recipient. */
  withdraw(args: { id: number }): bigint;
  withdraw_many(args: { ids: readonly number[] }): bigint;
}

export interface StreamConstructor { token: Address }

export interface Terms { amount: bigint; end_ledger: number; from: string; start_ledger: number; to: string; withdrawn: bigint }
