// Trades with a pool of the set, whatever its function for that is like.
import { says } from "../../../infer/words/says.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { Attack, OwnCall } from "./attack.js";
import { likelyCall } from "./likely-calls.js";

/** A trial trade is this part of the reserves. */
const TRIAL_DIVISOR = 1000n;

export interface Market {
  readonly pool: CheckedContract;
  /** The two tokens of which it holds the most. */
  readonly tokens: readonly [string, string];
}

/** Undefined unless the contract holds two tokens, and has a function that is named like a trade. */
export function marketOf(pool: CheckedContract): Market | undefined {
  if (!pool.functions.some(({ name, isView }) => !isView && says(name, "trades"))) return undefined;
  const [first, second] = [...pool.tokens.keys()]
    .map((token) => ({ token, held: pool.balanceOf(token, pool.address) }))
    .filter(({ held }) => held > 0n)
    .sort((left, right) => Number(right.held - left.held));
  return first && second && { pool, tokens: [first.token, second.token] };
}

export const otherToken = ({ tokens: [first, second] }: Market, token: string): string =>
  token === first ? second : first;

/** Has the attacker sell as much of a token as the pool takes, up to `most`. It gives what they got. */
export function sell(attack: Attack, market: Market, sold: string, most: bigint): bigint {
  const { pool } = market;
  const person = attack.attacker;
  const bought = otherToken(market, sold);
  const isSale = (made: ExecutedCall): boolean =>
    made.changeFor(person, bought) > 0n && made.changeFor(person, sold) < 0n && -made.changeFor(person, sold) <= most;
  const reserve = pool.balanceOf(bought, pool.address);
  const trial = (reserve < most ? reserve : most) / TRIAL_DIVISOR + 1n;

  for (const called of pool.functions.filter(({ name, isView }) => !isView && says(name, "trades"))) {
    // The direction is told by a flag, or by the order of the tokens.
    for (const [choice, tokens] of [
      [sold, bought],
      [bought, sold],
    ].entries()) {
      const callOf = (amount: bigint): OwnCall | undefined =>
        likelyCall(pool, called, { person, tokens, amount, choice });
      const small = callOf(trial);
      const paid = small && attack.wouldMake(() => attack.call(small, isSale)?.changeFor(person, sold));
      if (paid === undefined) continue;
      // The amount may be that which is bought.
      const upTo = -paid === trial ? most : reserve;
      return attack.callLargest((amount) => callOf(amount) as OwnCall, upTo, isSale)?.changeFor(person, bought) ?? 0n;
    }
  }
  return 0n;
}
