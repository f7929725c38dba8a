// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Backstop {
  add_reward(args: { to_add: Address; to_remove?: Address | undefined }): void;
  backstop_token(): string;
  claim(args: { from: Address; pool_addresses: readonly Address[]; min_lp_tokens_out: bigint }): bigint;
  deposit(args: { from: Address; pool_address: Address; amount: bigint }): bigint;
  dequeue_withdrawal(args: { from: Address; pool_address: Address; amount: bigint }): void;
  distribute(): bigint;
  donate(args: { from: Address; pool_address: Address; amount: bigint }): void;
  draw(args: { pool_address: Address; amount: bigint; to: Address }): void;
  drop(): void;
  gulp_emissions(args: { pool: Address }): bigint;
  pool_data(args: { pool: Address }): PoolBackstopData;
  queue_withdrawal(args: { from: Address; pool_address: Address; amount: bigint }): Q4W;
  remove_reward(args: { to_remove: Address }): void;
  reward_zone(): string[];
  user_balance(args: { pool: Address; user: Address }): UserBalance;
  withdraw(args: { from: Address; pool_address: Address; amount: bigint }): bigint;
}

export interface BackstopConstructor { backstop_token: Address; emitter: Address; blnd_token: Address; usdc_token: Address; pool_factory: Address; drop_list: readonly (readonly [Address, bigint])[] }

export interface PoolBackstopData { blnd: bigint; q4w_pct: bigint; shares: bigint; token_spot_price: bigint; tokens: bigint; usdc: bigint }

export interface Q4W { amount: bigint; exp: bigint }

export interface UserBalance { q4w: Q4W[]; shares: bigint }
