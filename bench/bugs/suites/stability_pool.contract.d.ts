// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface StabilityPool {
  /** Burns whatever backs no unit. */
  burn_surplus(): bigint;
  init(args: { governor: Address; token: Address }): void;
  join(args: { member: Address; amount: bigint }): bigint;
  leave(args: { member: Address; units: bigint }): bigint;
  pool(): Pool;
  units(args: { member: Address }): bigint;
}

export type StabilityPoolConstructor = Record<string, never>;

export interface Pool { assets: bigint; governor: string; token: string; units: bigint }
