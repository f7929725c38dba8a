// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface YieldVault {
  /** Takes only what the whole shares cost, so that rounding loses a depositor less than one unit. */
  deposit(args: { owner: Address; assets: bigint }): bigint;
  /** At most a tenth at a time, so that a mistake cannot move the price far. */
  harvest(args: { gain: bigint }): void;
  max_withdraw(args: { owner: Address }): bigint;
  shares(args: { owner: Address }): bigint;
  /** Assets, then shares. */
  totals(): [bigint, bigint];
  withdraw(args: { owner: Address; assets: bigint }): bigint;
}

export interface YieldVaultConstructor { manager: Address; asset: Address }
