// What a learned plan gives its actors.
import { USER_NAMES } from "../../contract/usual-names.js";

export const USERS: readonly [string, string] = [USER_NAMES[0], USER_NAMES[1]];
/** A billion tokens of seven decimals. A Stellar trustline holds nearly a thousand times that. */
export const FUNDS = 10n ** 16n;
export const ALLOWANCE = 100n * FUNDS;
export const ALLOWANCE_LEDGERS = 3_000_000;
