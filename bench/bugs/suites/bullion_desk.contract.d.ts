// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface BullionDesk {
  buy(args: { customer: Address; milligrams: bigint }): bigint;
  holding(args: { customer: Address }): bigint;
  /** What it would cost to buy back all the gold that has been sold. */
  liability(): bigint;
  quote(args: { milligrams: bigint }): bigint;
  sell(args: { customer: Address; milligrams: bigint }): bigint;
}

export interface BullionDeskConstructor { cash: Address }
