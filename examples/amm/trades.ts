// The pool's six ways to trade one token, each of which takes a limit.
import type { Actor, Asset } from "squall-fuzz";
import type { Comet } from "./comet.contract.js";

export const UNIT = 1_0000000n;
const ANY_PRICE = 2n ** 100n;

export const least = (...values: bigint[]): bigint => values.reduce((left, right) => (left < right ? left : right));

export interface Order {
  readonly user: Actor;
  readonly token: Asset;
  readonly amount: bigint;
}

export interface Trade {
  /** The greatest amount to try. The pool takes a trade of up to a third of a reserve. */
  readonly most: (user: Actor, token: Asset) => bigint;
  /** Whether its limit is the least that the user is to get, or else the most that they are to give. */
  readonly hasMinimum: boolean;
  /** Gives the amount that the limit is on. */
  readonly make: (order: Order, limit: bigint) => bigint;
}

export function tradesOf(pool: Comet, other: (token: Asset) => Asset): Record<string, Trade> {
  const reserve = (token: Asset): bigint => pool.get_balance({ token });
  const payable = (id: Actor, token: Asset): bigint => least(token.balance({ id }), reserve(token) / 4n);
  const worthOfShares = (id: Actor, token: Asset): bigint =>
    (pool.balance({ id }) * reserve(token)) / pool.get_total_supply();
  return {
    sell: {
      most: payable,
      hasMinimum: true,
      make: ({ user, token, amount }, min_amount_out) =>
        pool.swap_exact_amount_in({
          user,
          token_in: token,
          token_amount_in: amount,
          token_out: other(token),
          min_amount_out,
          max_price: ANY_PRICE,
        })[0],
    },
    buy: {
      most: (_, token) => reserve(token) / 20n,
      hasMinimum: false,
      make: ({ user, token, amount }, max_amount_in) =>
        pool.swap_exact_amount_out({
          user,
          token_out: token,
          token_amount_out: amount,
          token_in: other(token),
          max_amount_in,
          max_price: ANY_PRICE,
        })[0],
    },
    join_with_one: {
      most: payable,
      hasMinimum: true,
      make: ({ user, token, amount }, min_pool_amount_out) =>
        pool.dep_tokn_amt_in_get_lp_tokns_out({ user, token_in: token, token_amount_in: amount, min_pool_amount_out }),
    },
    join_for_shares: {
      most: () => pool.get_total_supply() / 50n,
      hasMinimum: false,
      make: ({ user, token, amount }, max_amount_in) =>
        pool.dep_lp_tokn_amt_out_get_tokn_in({ user, token_in: token, pool_amount_out: amount, max_amount_in }),
    },
    exit_to_one: {
      most: (id) => least(pool.balance({ id }), pool.get_total_supply() / 20n),
      hasMinimum: true,
      make: ({ user, token, amount }, min_amount_out) =>
        pool.wdr_tokn_amt_in_get_lp_tokns_out({ user, token_out: token, pool_amount_in: amount, min_amount_out }),
    },
    exit_for_tokens: {
      most: (id, token) => least(worthOfShares(id, token), reserve(token) / 20n),
      hasMinimum: false,
      make: ({ user, token, amount }, max_pool_amount_in) =>
        pool.wdr_tokn_amt_out_get_lp_tokns_in({ user, token_out: token, token_amount_out: amount, max_pool_amount_in }),
    },
  };
}
