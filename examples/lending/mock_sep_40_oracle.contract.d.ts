// Written by `squall init` from the contract's spec. Run it again when the contract changes.
import type { Address } from "squall-fuzz";

export interface MockSep40Oracle {
  assets(): Asset[];
  base(): Asset;
  decimals(): number;
  last_timestamp(): bigint;
  lastprice(args: { asset: AssetInput }): PriceData | undefined;
  price(args: { asset: AssetInput; timestamp: bigint }): PriceData | undefined;
  prices(args: { asset: AssetInput; records: number }): PriceData[] | undefined;
  resolution(): number;
  set_data(args: { admin: Address; base: AssetInput; assets: readonly AssetInput[]; decimals: number; resolution: number }): void;
  set_price(args: { prices: readonly bigint[]; timestamp: bigint }): void;
  set_price_stable(args: { prices: readonly bigint[] }): void;
}

export type MockSep40OracleConstructor = Record<string, never>;

export type Asset = { tag: "Stellar"; values: [string] } | { tag: "Other"; values: [string] };

export interface PriceData { price: bigint; timestamp: bigint }

export type AssetInput = { tag: "Stellar"; values: readonly [Address] } | { tag: "Other"; values: readonly [string] };
