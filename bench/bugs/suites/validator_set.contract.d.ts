// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface ValidatorSet {
  admit(args: { who: Address }): void;
  appeal(args: { who: Address }): void;
  bond(args: { who: Address; amount: bigint }): void;
  exit(args: { who: Address }): void;
  jail(args: { who: Address }): void;
  judge(args: { who: Address; pardon: boolean }): void;
  resume(args: { who: Address }): void;
  reward(args: { amount: bigint }): void;
  /** The active bonds, then the rewards so far for each unit of bond. */
  totals(): [bigint, bigint];
  validator(args: { who: Address }): Validator | undefined;
}

export interface ValidatorSetConstructor { council: Address; token: Address }

/** 0 is Candidate. 1 is Active. 2 is Jailed. 3 is Appealing. 4 is Pardoned. */
export type Status = 0 | 1 | 2 | 3 | 4;

export interface Validator { bond: bigint; checkpoint: bigint; earned: bigint; status: Status }
