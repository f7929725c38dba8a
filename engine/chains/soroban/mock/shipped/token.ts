import * as z from "zod";
import { validate } from "../../../../core/validate.js";
import { addressOption, type AssetMethods, funding } from "../../asset.js";
import type { Address, Contract } from "../../client.js";
import type { SetUp } from "../../set-up.js";
import { deployMock } from "../deploy-mock.js";
import { shippedCode } from "./shipped-code.js";

export interface MockTokenOptions {
  /** The default is 7. */
  readonly decimals?: number;
  /** The part of each transfer that is burned on the way, in hundredths of a percent. The default is none. */
  readonly feeBps?: number;
  /** Who may mint. The default is no actor. */
  readonly admin?: Address;
}

type AsAnAsset = "admin" | "allowance" | "balance" | "burn" | "burn_from" | "decimals" | "mint" | "name";

export interface MockTokenMethods extends Pick<
  AssetMethods,
  AsAnAsset | "set_admin" | "symbol" | "transfer" | "transfer_from"
> {
  /** Gives each holder this much more. For set-up only. */
  fund(holders: readonly Address[] | Address, amount: bigint): MockToken;
  approve(args: { from: Address; spender: Address; amount: bigint; expiration_ledger: number }): void;
  fee_bps(): number;
  frozen(args: { id: Address }): boolean;
  /** One who is frozen can neither send nor receive. It needs no signature. */
  set_frozen(args: { id: Address; frozen: boolean }): void;
}

export type MockToken = Contract<MockTokenMethods>;

/** One whole token must fit an i128. */
const MOST_DECIMALS = 38;

const tokenOptions = z.strictObject({
  decimals: z.int().min(0).max(MOST_DECIMALS).default(7),
  feeBps: z.int().min(0).max(10_000).default(0),
  admin: addressOption.optional(),
});

export function createToken(setUp: SetUp, name: string, options: MockTokenOptions): MockToken {
  const { decimals, feeBps, admin = setUp.chain.setUpAccount } = validate(tokenOptions, options, "world.mockToken");
  const fund: MockTokenMethods["fund"] = (holders, amount) => {
    setUp.require("fund");
    const checked = validate(funding, { holders: [holders].flat(), amount }, `${name}.fund`);
    for (const to of checked.holders) token.mint({ to, amount: BigInt(checked.amount) });
    return token;
  };
  const args = { admin, name, decimals, fee_bps: feeBps };
  const token = deployMock(setUp, name, shippedCode("token"), args, { extras: { fund } }) as unknown as MockToken;
  return token;
}
