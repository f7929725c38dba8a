// A contract should not deal at a pool's present price, which anyone can move and move back within one ledger.
import { nameOf } from "../../../core/index.js";
import type { Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { isUsersDeal, type JudgedStep } from "../model/judged-step.js";
import { Attack, type AttackResult, type OwnCall, profitIn } from "./attack.js";
import { repeatedWith } from "./likely-calls.js";
import { type Market, marketOf, otherToken, sell } from "./markets.js";

/** Of one function in a case. */
const CALLS_TRIED = 2;
/** A gain is shown by trading it back, which a stake of more than this part of the reserves would spoil. */
const RESERVE_DIVISOR = 16n;

/** The pools that the step asked and did not change. One that only reads a pool's balances asks its tokens. */
function marketsReadBy({ checked, call }: JudgedStep): Market[] {
  const { reached, writes } = call.effects;
  const isRead = (address: string): boolean =>
    reached.includes(address) && writes.every(({ contract }) => contract !== address);
  const readsBalances = [...checked.tokens.keys()].some(isRead);
  return [...checked.members.values()]
    .filter(
      ({ address }) =>
        address !== checked.address && (isRead(address) || (readsBalances && !reached.includes(address))),
    )
    .flatMap((pool) => marketOf(pool) ?? []);
}

interface Manipulation {
  readonly market: Market;
  /** The token that is sold to move the price. Undefined leaves the price alone. */
  readonly sold: string | undefined;
  /** False leaves out the contract under attack, to show what the trades alone come to. */
  readonly deals: boolean;
}

/** Within a probe, how much of a token to stake. A doubled reserve makes it worth four times as much. */
function stakeIn(token: string, market: Market, { checked }: JudgedStep): bigint {
  const other = otherToken(market, token);
  const reserve = checked.balanceOf(token, market.pool.address);
  const payable = (checked.balanceOf(other, checked.address) * reserve) / checked.balanceOf(other, market.pool.address);
  const tradable = reserve / RESERVE_DIVISOR;
  return payable > 0n && payable / 4n < tradable ? payable / 4n : tradable;
}

/** Within a probe, a bound on the amount of a call that pays out. */
function mostPayableBy({ checked, call }: JudgedStep, market: Market): bigint {
  const token = call.receipts[0]?.token ?? market.tokens[0];
  const held = checked.balanceOf(token, checked.address);
  const reserve = checked.balanceOf(token, market.pool.address);
  return held > 0n && (held < reserve || reserve === 0n) ? held : reserve;
}

/** A newcomer makes the caller's last deposit, moves the price, makes the step's call, and trades back. */
function manipulate(step: JudgedStep, { market, sold, deals }: Manipulation): AttackResult {
  const { checked, call, history, instead } = step;
  const caller = call.signers[0] as string;
  const newcomer = checked.people.newcomer(0);
  const sized = (made: ExecutedCall, amount: bigint): OwnCall => repeatedWith(checked, made, newcomer, amount);
  return instead(() => {
    const attack = new Attack(checked, newcomer, caller, market.tokens);
    const [payment] = call.payments;
    const deposit = history.calls.findLast(({ payments }) => payments.some(({ holder }) => holder === caller));
    const collateral = deposit?.payments[0]?.token;
    if (deals && !payment && deposit && collateral !== undefined)
      attack.call(sized(deposit, stakeIn(collateral, market, step)));
    const most = payment ? stakeIn(payment.token, market, step) : mostPayableBy(step, market);

    const reserve = sold === undefined ? 0n : checked.balanceOf(sold, market.pool.address);
    const bought = sold === undefined ? 0n : sell(attack, market, sold, reserve);
    const deal = deals
      ? attack.callLargest(
          (amount) => sized(call, amount),
          most,
          () => true,
        )
      : undefined;
    if (sold !== undefined && bought > 0n) sell(attack, market, otherToken(market, sold), bought);
    // A deposit at a false price pays when its shares are redeemed at the true one.
    if (deal && !deal.receipts.some(({ token }) => market.tokens.includes(token)))
      attack.leave(attack.wayOut({ mayWait: false }));

    const short = market.tokens.find((token) => attack.netOf(token) < 0n);
    const surplus = short && otherToken(market, short);
    if (surplus && attack.netOf(surplus) > 0n) sell(attack, market, surplus, attack.netOf(surplus));
    return attack.result();
  });
}

export const pricesCannotBeMoved: StepRule = (step) => {
  const { call, history } = step;
  if (!isUsersDeal(step)) return undefined;
  if (history.calls.filter((earlier) => earlier.function === call.function).length >= CALLS_TRIED) return undefined;
  const markets = marketsReadBy(step);
  if (markets.length > 0 && !step.isDue("moved price")) return undefined;
  for (const market of markets) {
    for (const sold of market.tokens) {
      const result = manipulate(step, { market, sold, deals: true });
      const profit = profitIn(result);
      if (!profit || profit.change < LEAST_DISTINCTIVE_AMOUNT) continue;
      // Arbitrage gains with no price moved, and a pool with a surplus pays with no other contract.
      const controls = [
        manipulate(step, { market, sold: undefined, deals: true }),
        manipulate(step, { market, sold, deals: false }),
      ];
      if (controls.some((control) => profitIn(control) !== undefined)) continue;
      const pool = nameOf(market.pool.contract);
      return finding(
        `${call.function} trusts ${pool}'s present price. A newcomer who sells ${nameOf(sold)} there, calls it and trades back, all in one ledger, gains ${amountText(profit)}.`,
        result.planGaining(profit.token),
      );
    }
  }
  return markets.length > 0 ? true : undefined;
};

export function priceSuspicions(step: JudgedStep): Suspicion[] {
  const { checked, call } = step;
  if (!isUsersDeal(step)) return [];
  const markets = [...checked.members.values()].flatMap((pool) => (pool === checked ? [] : (marketOf(pool) ?? [])));
  return markets.flatMap((market) =>
    market.tokens.map((sold) => {
      const result = manipulate(step, { market, sold, deals: true });
      const lost = result.net.find(({ change }) => change < 0n)?.token ?? sold;
      return {
        claim: `Whoever sells ${nameOf(sold)} before ${call.function}, and trades back, gains.`,
        plan: result.planGaining(lost),
      };
    }),
  );
}
