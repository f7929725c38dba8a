import * as z from "zod";
import { validate } from "../../../../core/validate.js";
import { addressOption } from "../../asset.js";
import type { Address, Contract } from "../../client.js";
import type { SetUp } from "../../set-up.js";
import { deployMock } from "../deploy-mock.js";
import { shippedCode } from "./shipped-code.js";

/** SEP-40's `Asset`. */
export type OracleAsset<Token = Address> =
  | { readonly tag: "Stellar"; readonly values: readonly [Token] }
  | { readonly tag: "Other"; readonly values: readonly [string] };

export interface PriceData {
  readonly price: bigint;
  readonly timestamp: bigint;
}

export interface MockOracleOptions {
  /** Those that it lists, and whose prices its handlers move one by one: tokens, or symbols such as "BTC". */
  readonly assets?: readonly Address[];
  /** What prices are in. The default is "USD". */
  readonly base?: Address;
  /** The default is 7. */
  readonly decimals?: number;
  /** The seconds between two records. The default is 300. */
  readonly resolution?: number;
  /** Every asset's at first. The default is one unit of the base. */
  readonly price?: bigint;
  /** A contract of a snapshot, such as a test's own mock, whose place it takes. */
  readonly at?: Address;
}

interface AssetPair {
  readonly base_asset: OracleAsset;
  readonly quote_asset: OracleAsset;
}

export interface MockOracleMethods {
  base(): OracleAsset<string>;
  assets(): OracleAsset<string>[];
  decimals(): number;
  resolution(): number;
  last_timestamp(): bigint;
  lastprice(args: { asset: OracleAsset }): PriceData | undefined;
  price(args: { asset: OracleAsset; timestamp: bigint }): PriceData | undefined;
  prices(args: { asset: OracleAsset; records: number }): PriceData[] | undefined;
  twap(args: { asset: OracleAsset; records: number }): bigint | undefined;
  x_last_price(args: AssetPair): PriceData | undefined;
  x_price(args: AssetPair & { timestamp: bigint }): PriceData | undefined;
  x_prices(args: AssetPair & { records: number }): PriceData[] | undefined;
  x_twap(args: AssetPair & { records: number }): bigint | undefined;
  set_price(args: { asset: OracleAsset; price: bigint }): void;
  /** 10_000 leaves the price as it is, and 5_000 halves it. */
  move_price(args: { asset: OracleAsset; to_bps: number }): void;
  /** Assets with no price of their own fall into groups 0 to 7, by their hashes. With no group, all of them move. */
  move_unlisted(args: { group?: number; to_bps: number }): void;
  /** Its records become so many seconds old, and keep that timestamp until `recover`. */
  go_stale(args: { seconds: number }): void;
  recover(): void;
}

export type MockOracle = Contract<MockOracleMethods>;

/** With more, the product of two prices would not fit an i128. */
export const MOST_DECIMALS = 18;

const asset = z.union(
  [
    addressOption.transform((token): OracleAsset => ({ tag: "Stellar", values: [token] })),
    z
      .string()
      .regex(/^\w{1,32}$/)
      .transform((symbol): OracleAsset => ({ tag: "Other", values: [symbol] })),
  ],
  'expected a token, or a symbol such as "BTC"',
);
const oracleOptions = z.strictObject({
  assets: z.array(asset).default([]),
  base: asset.prefault("USD"),
  decimals: z.int().min(0).max(MOST_DECIMALS).default(7),
  resolution: z.uint32().min(1).default(300),
  price: z.bigint().positive().optional(),
  at: addressOption.optional(),
});

export function createOracle(setUp: SetUp, name: string, options: MockOracleOptions): MockOracle {
  const { at, ...terms } = validate(oracleOptions, options, "world.mockOracle");
  const price = terms.price ?? 10n ** BigInt(terms.decimals);
  return deployMock(setUp, name, shippedCode("oracle"), { ...terms, price }, { at }) as unknown as MockOracle;
}
