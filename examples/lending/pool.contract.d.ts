// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface Pool {
  accept_admin(): void;
  bad_debt(args: { user: Address }): void;
  cancel_set_reserve(args: { asset: Address }): void;
  claim(args: { from: Address; reserve_token_ids: readonly number[]; to: Address }): bigint;
  del_auction(args: { auction_type: number; user: Address }): void;
  flash_loan(args: { from: Address; flash_loan: FlashLoanInput; requests: readonly RequestInput[] }): Positions;
  get_admin(): string;
  get_auction(args: { auction_type: number; user: Address }): AuctionData;
  get_config(): PoolConfig;
  get_positions(args: { address: Address }): Positions;
  get_reserve(args: { asset: Address }): Reserve;
  get_reserve_emissions(args: { reserve_token_index: number }): ReserveEmissionData | undefined;
  get_reserve_list(): string[];
  get_user_emissions(args: { user: Address; reserve_token_index: number }): UserEmissionData | undefined;
  gulp(args: { asset: Address }): bigint;
  gulp_emissions(): bigint;
  new_auction(args: { auction_type: number; user: Address; bid: readonly Address[]; lot: readonly Address[]; percent: number }): AuctionData;
  propose_admin(args: { new_admin: Address }): void;
  queue_set_reserve(args: { asset: Address; metadata: ReserveConfigInput }): void;
  set_emissions_config(args: { res_emission_metadata: readonly ReserveEmissionMetadataInput[] }): void;
  set_reserve(args: { asset: Address }): number;
  set_status(args: { pool_status: number }): void;
  submit(args: { from: Address; spender: Address; to: Address; requests: readonly RequestInput[] }): Positions;
  submit_with_allowance(args: { from: Address; spender: Address; to: Address; requests: readonly RequestInput[] }): Positions;
  update_pool(args: { backstop_take_rate: number; max_positions: number; min_collateral: bigint }): void;
  update_status(): number;
}

export interface PoolConstructor { admin: Address; name: string; oracle: Address; bstop_rate: number; max_positions: number; min_collateral: bigint; backstop_id: Address; blnd_id: Address }

export interface Positions { collateral: Map<number, bigint>; liabilities: Map<number, bigint>; supply: Map<number, bigint> }

export interface FlashLoanInput { amount: bigint; asset: Address; contract: Address }

export interface RequestInput { address: Address; amount: bigint; request_type: number }

export interface AuctionData { bid: Map<string, bigint>; block: number; lot: Map<string, bigint> }

export interface PoolConfig { bstop_rate: number; max_positions: number; min_collateral: bigint; oracle: string; status: number }

export interface ReserveConfig { c_factor: number; decimals: number; enabled: boolean; index: number; l_factor: number; max_util: number; r_base: number; r_one: number; r_three: number; r_two: number; reactivity: number; supply_cap: bigint; util: number }

export interface ReserveData { b_rate: bigint; b_supply: bigint; backstop_credit: bigint; d_rate: bigint; d_supply: bigint; ir_mod: bigint; last_time: bigint }

export interface Reserve { asset: string; config: ReserveConfig; data: ReserveData; scalar: bigint }

export interface ReserveEmissionData { eps: bigint; expiration: bigint; index: bigint; last_time: bigint }

export interface UserEmissionData { accrued: bigint; index: bigint }

export interface ReserveConfigInput { c_factor: number; decimals: number; enabled: boolean; index: number; l_factor: number; max_util: number; r_base: number; r_one: number; r_three: number; r_two: number; reactivity: number; supply_cap: bigint; util: number }

export interface ReserveEmissionMetadataInput { res_index: number; res_type: number; share: bigint }
