// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Custody {
  collect_fees(): bigint;
  deposit(args: { user: Address; amount: bigint }): void;
  get_deposit(args: { user: Address }): bigint;
  get_fees(): bigint;
  get_owner(): string;
  initialize(args: { owner: Address; token: Address }): void;
  /** The new owner signs too, so that a typing mistake cannot orphan the contract. */
  transfer_ownership(args: { new_owner: Address }): void;
  withdraw(args: { user: Address; amount: bigint }): void;
}

export type CustodyConstructor = Record<string, never>;
