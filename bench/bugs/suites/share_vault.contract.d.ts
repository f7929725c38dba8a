// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface ShareVault {
  deposit(args: { from: Address; amount: bigint }): bigint;
  redeem(args: { from: Address; shares: bigint }): bigint;
  shares_of(args: { account: Address }): bigint;
  total_assets(): bigint;
  total_shares(): bigint;
}

export interface ShareVaultConstructor { underlying: Address }
