// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface PoolFactory {
  deploy(args: { admin: Address; name: string; salt: Uint8Array; oracle: Address; backstop_take_rate: number; max_positions: number; min_collateral: bigint }): string;
  is_pool(args: { pool_address: Address }): boolean;
}

export interface PoolFactoryConstructor { pool_init_meta: PoolInitMetaInput }

export interface PoolInitMetaInput { backstop: Address; blnd_id: Address; pool_hash: Uint8Array }
