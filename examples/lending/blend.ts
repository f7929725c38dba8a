import type { Actor, Asset, Contract, World } from "squall-fuzz";
import type { Backstop, BackstopConstructor } from "./backstop.contract.js";
import type { Comet } from "./comet.contract.js";
import type { Emitter } from "./emitter.contract.js";
import type { MockSep40Oracle } from "./mock_sep_40_oracle.contract.js";
import type { Pool } from "./pool.contract.js";
import type { PoolFactory, PoolFactoryConstructor } from "./pool_factory.contract.js";

/** Tokens, prices and a reserve's settings all have seven decimals. */
export const UNIT = 1_0000000n;

/** Collateral counts for this percentage of its value, and a debt for its value divided by it. */
export const FACTOR = 75n;

// The pool's spec has these only as numbers.
export enum Request {
  Supply,
  Withdraw,
  SupplyCollateral,
  WithdrawCollateral,
  Borrow,
  Repay,
  FillLiquidation,
  FillBadDebt,
}
export enum Auction {
  Liquidation,
  BadDebt,
}
const ACTIVE = 0;

export interface Blend {
  pool: Contract<Pool>;
  backstop: Contract<Backstop>;
  /** The Comet pool of BLND and USDC, whose shares are the backstop's capital. */
  lp: Contract<Comet>;
  oracle: Contract<MockSep40Oracle>;
  /** In the order of their indexes in the pool, and of their prices in the oracle. */
  assets: [xlm: Asset, usdc: Asset];
}

/** Deploys the protocol with one active pool. The admin is left with 100,000 LP tokens, and the oracle with no prices. */
export function deployBlend(world: World, admin: Actor): Blend {
  const blnd = world.asset("BLND").fund([admin], 2_000_000n * UNIT);
  const usdc = world.asset("USDC").fund([admin], 50_000n * UNIT);
  const assets: Blend["assets"] = [world.asset("XLM"), usdc];

  const lp = world.deploy<Comet>("lp", "./comet.wasm");
  lp.init({
    controller: admin,
    tokens: [blnd, usdc],
    weights: [8_000000n, 2_000000n],
    balances: [1_000n * UNIT, 25n * UNIT],
    swap_fee: 30000n,
  });
  const wallet = [blnd, usdc].map((token) => token.balance({ id: admin }));
  lp.join_pool({ user: admin, pool_amount_out: 150_000n * UNIT - lp.get_total_supply(), max_amounts_in: wallet });

  // The backstop and the factory each need the other's address, and the backstop's constructor calls the emitter.
  const emitter = world.deploy<Emitter>("emitter", "./emitter.wasm");
  emitter.initialize({ blnd_token: blnd, backstop: world.address("backstop"), backstop_token: lp });
  blnd.set_admin({ new_admin: emitter });
  const backstop = world.deploy<Backstop, BackstopConstructor>("backstop", "./backstop.wasm", {
    backstop_token: lp,
    emitter,
    blnd_token: blnd,
    usdc_token: usdc,
    pool_factory: world.address("factory"),
    drop_list: [],
  });
  const factory = world.deploy<PoolFactory, PoolFactoryConstructor>("factory", "./pool_factory.wasm", {
    pool_init_meta: { backstop, blnd_id: blnd, pool_hash: world.upload("./pool.wasm") },
  });

  const oracle = world.deploy<MockSep40Oracle>("oracle", "./mock_sep_40_oracle.wasm");
  oracle.set_data({
    admin,
    base: { tag: "Other", values: ["USD"] },
    assets: assets.map((asset) => ({ tag: "Stellar", values: [asset] })),
    decimals: 7,
    resolution: 300,
  });

  const address = factory.deploy({
    admin,
    name: "lending",
    salt: new Uint8Array(32),
    oracle,
    backstop_take_rate: 2_000000,
    max_positions: 4,
    min_collateral: 0n,
  });
  const pool = world.contract<Pool>(address, { name: "pool" });
  for (const [index, asset] of assets.entries()) {
    const factor = Number((FACTOR * UNIT) / 100n);
    const metadata = {
      index,
      enabled: true,
      decimals: 7,
      supply_cap: 1_000_000_000n * UNIT,
      c_factor: factor,
      l_factor: factor,
      util: 6_000000,
      max_util: 9_000000,
      r_base: 200000,
      r_one: 800000,
      r_two: 4_000000,
      r_three: 2_0000000,
      reactivity: 50,
    };
    pool.queue_set_reserve({ asset, metadata });
    pool.set_reserve({ asset });
  }

  // A pool cannot open until its backstop holds enough.
  backstop.deposit({ from: admin, pool_address: pool, amount: 50_000n * UNIT });
  pool.set_status({ pool_status: ACTIVE });
  return { pool, backstop, lp, oracle, assets };
}
