// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface UnbondingQueue {
  queue(): Request[];
  ready(args: { staker: Address }): bigint;
  stake(args: { staker: Address; amount: bigint }): void;
  staked(args: { staker: Address }): bigint;
  unbond(args: { staker: Address; amount: bigint }): void;
  withdraw(args: { staker: Address }): bigint;
}

export interface UnbondingQueueConstructor { token: Address }

export interface Request { amount: bigint; ready_at: bigint; staker: string }
