// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Comet {
  allowance(args: { from: Address; spender: Address }): bigint;
  approve(args: { from: Address; spender: Address; amount: bigint; expiration_ledger: number }): void;
  balance(args: { id: Address }): bigint;
  burn(args: { from: Address; amount: bigint }): void;
  burn_from(args: { spender: Address; from: Address; amount: bigint }): void;
  decimals(): number;
  dep_lp_tokn_amt_out_get_tokn_in(args: { token_in: Address; pool_amount_out: bigint; max_amount_in: bigint; user: Address }): bigint;
  dep_tokn_amt_in_get_lp_tokns_out(args: { token_in: Address; token_amount_in: bigint; min_pool_amount_out: bigint; user: Address }): bigint;
  exit_pool(args: { pool_amount_in: bigint; min_amounts_out: readonly bigint[]; user: Address }): void;
  get_balance(args: { token: Address }): bigint;
  get_controller(): string;
  get_normalized_weight(args: { token: Address }): bigint;
  get_spot_price(args: { token_in: Address; token_out: Address }): bigint;
  get_spot_price_sans_fee(args: { token_in: Address; token_out: Address }): bigint;
  get_swap_fee(): bigint;
  get_tokens(): string[];
  get_total_supply(): bigint;
  gulp(args: { t: Address }): void;
  init(args: { controller: Address; tokens: readonly Address[]; weights: readonly bigint[]; balances: readonly bigint[]; swap_fee: bigint }): void;
  join_pool(args: { pool_amount_out: bigint; max_amounts_in: readonly bigint[]; user: Address }): void;
  name(): string;
  set_controller(args: { manager: Address }): void;
  set_freeze_status(args: { val: boolean }): void;
  swap_exact_amount_in(args: { token_in: Address; token_amount_in: bigint; token_out: Address; min_amount_out: bigint; max_price: bigint; user: Address }): [bigint, bigint];
  swap_exact_amount_out(args: { token_in: Address; max_amount_in: bigint; token_out: Address; token_amount_out: bigint; max_price: bigint; user: Address }): [bigint, bigint];
  symbol(): string;
  transfer(args: { from: Address; to: Address; amount: bigint }): void;
  transfer_from(args: { spender: Address; from: Address; to: Address; amount: bigint }): void;
  wdr_tokn_amt_in_get_lp_tokns_out(args: { token_out: Address; pool_amount_in: bigint; min_amount_out: bigint; user: Address }): bigint;
  wdr_tokn_amt_out_get_lp_tokns_in(args: { token_out: Address; token_amount_out: bigint; max_pool_amount_in: bigint; user: Address }): bigint;
}

export type CometConstructor = Record<string, never>;
