// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Vesting {
  create_schedule(args: { funder: Address; beneficiary: Address; amount: bigint; duration: bigint }): number;
  get_schedule(args: { id: number }): Schedule;
  releasable(args: { id: number }): bigint;
  release(args: { id: number }): bigint;
  schedule_count(): number;
}

export interface VestingConstructor { token: Address }

export interface Schedule { beneficiary: string; duration: bigint; released: bigint; start: bigint; total: bigint }
