// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface TimeLock {
  get_lock(args: { owner: Address }): Lock | undefined;
  lock(args: { owner: Address; amount: bigint; ledgers: number }): void;
  withdraw(args: { owner: Address }): bigint;
}

export interface TimeLockConstructor { token: Address }

export interface Lock { amount: bigint; unlock_ledger: number }
