// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface PriceFeed {
  config(): Config;
  delist(args: { asset: string }): void;
  initialize(args: { admin: Address; decimals: number }): void;
  lastprice(args: { asset: string }): PriceData | undefined;
  set_price(args: { asset: string; price: bigint }): void;
}

export type PriceFeedConstructor = Record<string, never>;

export interface Config { admin: string; decimals: number }

export interface PriceData { price: bigint; timestamp: bigint }
