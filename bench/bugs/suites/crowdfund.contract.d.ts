// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Crowdfund {
  campaign(): Campaign;
  finalize(): void;
  pledge(args: { backer: Address; amount: bigint }): void;
  pledged(args: { backer: Address }): bigint;
  /** The pledge stays on record, so that a backer cannot come and go to sway the total. */
  refund(args: { backer: Address }): bigint;
}

export interface CrowdfundConstructor { founder: Address; token: Address; goal: bigint }

export interface Campaign { founder: string; funded: boolean; goal: bigint; raised: bigint; token: string }
