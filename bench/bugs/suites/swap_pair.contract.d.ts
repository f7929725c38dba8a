// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface SwapPair {
  add_liquidity(args: { provider: Address; max_a: bigint; max_b: bigint }): bigint;
  remove_liquidity(args: { provider: Address; shares: bigint }): void;
  reserve_of(args: { token: Address }): bigint;
  shares_of(args: { provider: Address }): bigint;
  swap(args: { trader: Address; sell: Address; buy: Address; amount: bigint; min_out: bigint }): bigint;
  tokens(): [string, string];
  total_shares(): bigint;
}

export interface SwapPairConstructor { token_a: Address; token_b: Address }
