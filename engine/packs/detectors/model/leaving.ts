// Takes out all that a person can by themselves, from every contract of the set.
import type { Flow } from "../../../infer/tokens/index.js";
import type { CheckedContract } from "./checked-contract.js";
import { receiptTokensOf, tokensOfSet } from "./leaving-holdings.js";
import {
  hasShown,
  type LaterRefusal,
  type LeavingMove,
  LeavingSearch,
  type RefusedExit,
  type Way,
} from "./leaving-search.js";
import { waitsFor } from "./leaving-waits.js";

export type { LeavingMove, RefusedExit };

/** One exit may work only after another, as shares are first unstaked and then redeemed. */
const MOST_PASSES = 3;
const MOST_STAGES = 3;

export interface LeavingOptions {
  /** False keeps it all in one ledger. By default the person waits wherever that gets them more. */
  readonly mayWait?: boolean;
  /** The addresses of the contracts to leave by. By default, all of the set. */
  readonly among?: readonly string[];
}

/** It is plain data, so a probe can return it. */
export interface Departure {
  readonly person: string;
  /** The calls and waits, in order. `departing` plays them in an exploit. */
  readonly moves: readonly LeavingMove[];
  /** The person's net change in each token. What they repaid, and shares that they handed in, are negative. */
  readonly flows: readonly Flow[];
  /** What was refused once they had taken all that they could. Most are wrong guesses, or ask for what is gone. */
  readonly refused: readonly RefusedExit[];
  /** What would have been refused had they gone on to make a request, or to wait. */
  readonly refusedLater: readonly LaterRefusal[];
  /** Whether they still have shares, or a record with an amount. That may be a mere tally. */
  readonly hasStakeLeft: boolean;
  /** False if the search ran out of tries, so that they may have more to take. */
  readonly isComplete: boolean;
}

const payoutsIn = ({ moves }: LeavingSearch): number =>
  moves.filter((move) => move.kind === "call" && move.isPayout).length;

/** Makes every call that pays now, and tells whether there was one. */
function collect(search: LeavingSearch): boolean {
  const earlier = payoutsIn(search);
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const paying = search.ways.filter((way) => search.makeAll(way, "payout"));
    if (paying.length === 0) break;
  }
  return payoutsIn(search) > earlier;
}

function collectLater(search: LeavingSearch): boolean {
  const waits = waitsFor(search.holdings);
  // What has paid after one wait and still has more is a stream, which short waits would drain only in part.
  const isStream = search.moves.at(-2)?.kind === "wait" && payoutsIn(search) > 0;
  return (isStream ? waits.toReversed() : waits).some((ledgers) =>
    search.tentatively(() => {
      search.wait(ledgers);
      return collect(search);
    }),
  );
}

function repayAndCollect(search: LeavingSearch): boolean {
  return search.tentatively(() => {
    const earlier = payoutsIn(search);
    const repaid = search.ways.filter((way) => search.mayRepay(way) && search.makeAll(way, "repayment"));
    if (repaid.length > 0) collect(search);
    return payoutsIn(search) > earlier;
  });
}

function requestAndCollect(search: LeavingSearch, mayWait: boolean): boolean {
  const leadsToPayout = (way: Way): boolean =>
    search.makeAll(way, "request") && (collect(search) || (mayWait && collectLater(search)));
  return search.ways.some((way) => hasShown(way.roles, "request") && search.tentatively(() => leadsToPayout(way)));
}

/** Some pools redeem whatever of their own shares has been sent to them. */
function handInAndCollect(search: LeavingSearch): boolean {
  const { checked, person, shares } = search.holdings;
  return [...shares].some(([pool, balance]) => {
    const transfer = checked.members.get(pool)?.asToken.functions.transfer;
    if (!transfer || !search.ways.some(({ member }) => member.address === pool)) return false;
    const values = checked.port.hasSender ? [pool, balance] : [person, pool, balance];
    const args = Object.fromEntries(transfer.inputs.map(({ name }, at) => [name, values[at]]));
    const call = { contract: pool, function: transfer.name, args, sender: person };
    return search.tentatively(() => search.make(call) && collect(search));
  });
}

/** Within a probe, whose state it changes. A repayment, a request or a wait is made only if a payout follows. */
export function leave(
  { checked }: { readonly checked: CheckedContract },
  person: string,
  { mayWait = true, among }: LeavingOptions = {},
): Departure {
  const tokens = [...tokensOfSet(checked).values()];
  const before = tokens.map((token) => token.balanceOf(person));
  const search = new LeavingSearch(checked, person, new Set(receiptTokensOf(checked).keys()), among);
  // With a debt outstanding, collateral would come out only in parts.
  if (!repayAndCollect(search)) collect(search);
  for (let stage = 0; stage < MOST_STAGES && search.ways.length > 0; stage++) {
    if (payoutsIn(search) > 0 && !search.holdings.hasStake) break;
    const gotMore =
      repayAndCollect(search) ||
      requestAndCollect(search, mayWait) ||
      handInAndCollect(search) ||
      (mayWait && collectLater(search));
    if (!gotMore) break;
  }
  const flows = tokens
    .map((token, at) => ({
      token: token.address,
      holder: person,
      change: token.balanceOf(person) - (before[at] ?? 0n),
    }))
    .filter(({ change }) => change !== 0n);
  const { moves, refused, refusedLater, holdings, isExhausted } = search;
  return { person, moves, flows, refused, refusedLater, hasStakeLeft: holdings.hasStake, isComplete: !isExhausted };
}

/**
 * Within a probe, has each person leave in turn. Whoever was refused something tries again once the later ones have
 * left, as a lender must wait for the borrowers. There is a departure for each turn, in the order in which to play them.
 */
export function everyoneLeaves(
  step: { readonly checked: CheckedContract },
  order: readonly string[] = step.checked.people.all,
  options?: LeavingOptions,
): Departure[] {
  const first = order.map((person) => leave(step, person, options));
  const lastToMove = first.findLastIndex(({ moves }) => moves.length > 0);
  const waiting = first.filter(
    ({ refused, hasStakeLeft }, turn) => hasStakeLeft && refused.length > 0 && turn < lastToMove,
  );
  return [...first, ...waiting.map(({ person }) => leave(step, person, options))];
}

/** What one person gained of a token in all their turns. */
export const gainOf = (departures: readonly Departure[], person: string, token: string): bigint =>
  departures
    .flatMap(({ flows }) => flows)
    .filter((flow) => flow.holder === person && flow.token === token)
    .reduce((sum, { change }) => sum + change, 0n);
