import { type Address, type Asset, sum } from "squall-fuzz";
import { type Blend, FACTOR, UNIT } from "./blend.js";
import type { Positions, ReserveData } from "./pool.contract.js";

/** The scale of `b_rate` and `d_rate`, which turn shares into tokens. */
const RATE = 10n ** 12n;

/** Shares in tokens, rounded up. */
export const worth = (shares: bigint, rate: bigint): bigint => (shares * rate + RATE - 1n) / RATE;

/** Reads the pool's records, and values them as the pool does, give or take rounding. */
export class Books {
  constructor(private readonly blend: Blend) {}

  reserve(asset: Asset): ReserveData {
    return this.blend.pool.get_reserve({ asset }).data;
  }

  /** In dollars, or zero if the oracle has none. */
  price(asset: Asset): bigint {
    return this.blend.oracle.lastprice({ asset: { tag: "Stellar", values: [asset] } })?.price ?? 0n;
  }

  /** The oracle's prices lapse after 31 days, and the pool can value nothing until they are set again. */
  hasPrices(): boolean {
    return this.blend.assets.every((asset) => this.price(asset) > 0n);
  }

  shares(address: Address, kind: keyof Positions, asset: Asset): bigint {
    return this.blend.pool.get_positions({ address })[kind].get(this.blend.assets.indexOf(asset)) ?? 0n;
  }

  /** What the shares are worth in the asset, rounded up so that asking for this much closes the position. */
  tokens(address: Address, kind: keyof Positions, asset: Asset): bigint {
    const { b_rate, d_rate } = this.reserve(asset);
    return worth(this.shares(address, kind, asset), kind === "liabilities" ? d_rate : b_rate);
  }

  /** The assets in which there is such a position. */
  held(address: Address, kind: keyof Positions): Asset[] {
    return this.blend.assets.filter((asset) => this.shares(address, kind, asset) > 0n);
  }

  /** Collateral and debt in dollars, after their factors. */
  standing(address: Address): { collateral: bigint; debt: bigint } {
    const dollars = (kind: keyof Positions): bigint =>
      sum(this.held(address, kind), (asset) => this.tokens(address, kind, asset) * this.price(asset)) / UNIT;
    return { collateral: (dollars("collateral") * FACTOR) / 100n, debt: (dollars("liabilities") * 100n) / FACTOR };
  }

  /** How far collateral exceeds debt, in the asset. Below zero, the user can be liquidated. */
  margin(address: Address, asset: Asset): bigint {
    const { collateral, debt } = this.standing(address);
    return ((collateral - debt) * UNIT) / this.price(asset);
  }

  /** The percentage of a debt to auction. The pool wants the user left with 1.03 to 1.15 times as much collateral. */
  percentToLiquidate(address: Address): number {
    const { collateral, debt } = this.standing(address);
    const factors = (Number(FACTOR) / 100) ** 2;
    // What the user loses in collateral for each unit of debt, with the liquidator's premium.
    const cost = factors * (1 + (1 - factors) / 2);
    const percent = Math.round((100 * (1.1 - Number(collateral) / Number(debt))) / (1.1 - cost));
    return percent > 95 ? 100 : percent;
  }
}
