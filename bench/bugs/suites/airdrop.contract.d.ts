// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Airdrop {
  allocate(args: { account: Address; amount: bigint }): void;
  allocation(args: { account: Address }): bigint;
  claim(args: { account: Address; wallet: Address }): bigint;
  is_claimed(args: { account: Address }): boolean;
}

export interface AirdropConstructor { admin: Address; token: Address }
