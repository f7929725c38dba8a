// For each violation: the sequences that try for it, or why it does not apply.
import type { Bridge } from "./adapter.js";
import { isNotice, paymentOf, tookEffect } from "./behaviour.js";
import { cuesNear } from "./calibration.js";
import { CLOCKS, gapOf, gapUntil, inUnits } from "./clocks.js";
import { isOpener, type Move, openerOf, slotsOf, type Twist } from "./model.js";
import { isPayout } from "./oracles.js";
import { deadlineSlots, usualDue } from "./perform.js";
import { type Cue, honestCue, honestPath, lastOf, leadUpTo, nearDeadline, type Wait } from "./rehearsal.js";
import { THE_SOLVER } from "./sources.js";
import type { Violation } from "./taxonomy.js";
import { guardedSide, OTHER_DESTINATION } from "./twists.js";
import { says } from "../../../infer/words/says.js";

export interface Circumstances {
  readonly bridge: Bridge;
  readonly twists: ReadonlyMap<Move, readonly Twist[]>;
  readonly isGated: (move: Move) => boolean;
}

/** The last call of each sequence must be refused. Text says why there are none. */
type Scripts = (move: Move, circumstances: Circumstances) => Cue[][] | string;

/** Past the longest life of an entry. */
export const LONGEST_TERM = 400 * 86_400;
const MOST_LAPSES = 3;

const twisted = (move: Move, { twists }: Circumstances, breaks: Twist["breaks"]): Cue[][] =>
  (twists.get(move) ?? [])
    .filter((it) => it.breaks === breaks)
    .map((twist) => [...leadUpTo(move), { ...honestCue(move), twist }]);

/** Without another's deposit to pay from, the contract's own books could refuse a second payout. */
const withBystander = ([opening, ...rest]: readonly Cue[]): Cue[][] =>
  opening
    ? [
        [opening, { move: opening.move, order: 2 }, ...rest],
        [opening, ...rest],
      ]
    : [];

export const rivalCanCall = ({ stage, recipe }: Move): boolean =>
  (stage === "fill" || stage === "settlement") &&
  recipe.layout.slots.some(
    ({ path, record }) => record === undefined && recipe.sources.get(path)?.chosen === THE_SOLVER,
  );

/** The caller's, or one that the contract gives out or stores. */
const hasIdentifier = (move: Move): boolean =>
  slotsOf(move).some(({ role }) => role === "uniqueness") ||
  move.honest.effect.outputs.some(({ path, name }) => /^(return|stored)/.test(path) || says(name, "identifier"));

const replays: Scripts = (move) => {
  if (move.stage === "deposit" && isOpener(move) && !hasIdentifier(move)) return "an order has no identifier here";
  const again: Cue = { move, order: 1 };
  const seconds = [
    again,
    { ...again, wait: () => gapOf(1, "ledgers") },
    ...(rivalCanCall(move) ? [{ ...again, byRival: true }] : []),
  ];
  const others = move.lane.moves.filter((it) => it !== move && it.stage === move.stage);
  return [
    ...(isOpener(move) ? [] : withBystander([...honestPath(move), again]).slice(0, 1)),
    ...seconds.map((second) => [...honestPath(move), second]),
    ...others.map((other) => [...honestPath(other), honestCue(move)]),
  ];
};

const wrongChains: Scripts = (move, circumstances) => {
  const { bridge, twists, isGated } = circumstances;
  const side = guardedSide(move);
  const opener = openerOf(move.lane);
  if (![move, opener].some((it) => slotsOf(it).some(({ role }) => role === side))) {
    const unsided = slotsOf(move).find(({ role }) => role === "chain");
    return unsided ? `${unsided.path} does not say which side it is` : `the order names no ${side} here`;
  }
  if (move.stage === "deposit" && isNotice(move, bridge)) return "it takes no tokens, so the order may begin elsewhere";
  const direct = twisted(move, circumstances, "chain");
  if (isOpener(move)) return direct;
  if (move.stage === "deposit") return direct.length > 0 ? direct : `${opener.name} names the chains`;
  const isDelivery =
    paymentOf(move.honest, bridge) === "delivers" ||
    (direct.length > 0 && says(move.name, "delivery") && !isGated(move));
  if (!isDelivery) return "it only releases a deposit, which is right on the origin chain";
  const twist = twists.get(opener)?.find(({ name }) => name === OTHER_DESTINATION);
  return [...direct, ...(twist ? [[...leadUpTo(move, 1, { twist }), honestCue(move)]] : [])];
};

const NO_DEADLINE = "the order has no deadline";

const lateCalls: Scripts = (move, circumstances) => {
  if (!openerOf(move.lane).honest.deadlines) return NO_DEADLINE;
  if (move.timing.chosen.from !== "opening") return "it opens only after the deadline";
  const near = cuesNear(move, 1);
  const far = cuesNear(move, Math.min(usualDue(move.lane), 500));
  return near && far
    ? [near, far, ...twisted(move, circumstances, "deadline")]
    : "the deadline counts from the call, so it cannot have passed";
};

const earlyRefunds: Scripts = (move) => {
  const near = cuesNear(move, -1, "fill");
  return near ? [near, [...leadUpTo(move), { move, order: 1 }]] : NO_DEADLINE;
};

/** The furthest deadline that the contract takes. */
function longestDue(move: Move, bridge: Bridge): number | undefined {
  const opener = openerOf(move.lane);
  if (deadlineSlots(opener).length === 0 || move.timing.chosen.from !== "opening") return undefined;
  const works = (due: number): boolean => {
    const deed = lastOf(
      bridge,
      isOpener(move) ? [{ move, order: 1, due }] : [...leadUpTo(move, 1, { due }), honestCue(move)],
    );
    return deed !== undefined && tookEffect(deed);
  };
  let good = usualDue(move.lane);
  let bad = inUnits(LONGEST_TERM, CLOCKS[move.lane.clock.chosen].unit);
  if (works(bad)) return bad;
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (works(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** The honest path for the longest order, and the waits until each temporary entry of its last call has lapsed. */
function lapsing(move: Move, bridge: Bridge): { readonly path: Cue[]; readonly waits: Wait[] } {
  if (move.honest.effect.lapses.length === 0) return { path: [], waits: [] };
  const due = longestDue(move, bridge);
  const path = isOpener(move) ? [{ move, order: 1, due }] : [...leadUpTo(move, 1, { due }), honestCue(move)];
  const lapses = [...new Set(lastOf(bridge, path)?.effect.lapses)]
    .sort((left, right) => left - right)
    .slice(0, MOST_LAPSES);
  return { path, waits: lapses.map((ledger) => (_, now) => gapUntil({ unit: "ledgers", at: BigInt(ledger) }, 1, now)) };
}

const lapsedReplays: Scripts = (move, { bridge }) => {
  const { path, waits } = lapsing(move, bridge);
  return waits.length > 0 ? waits.map((wait) => [...path, { move, order: 1, wait }]) : "it writes no temporary entry";
};

const bothEndings: Scripts = (move, { bridge }) => {
  const { moves } = move.lane;
  const firsts = moves.filter((it) => (move.stage === "refund" ? isPayout(it) : it.stage === "refund"));
  if (firsts.length === 0)
    return move.stage === "refund" ? "the fill is on another chain" : "no refund of the same order is on this chain";
  return firsts.flatMap((first) => {
    const last = move.stage === "refund" ? honestCue(move) : { move, order: 1 };
    // At the deadline itself both may be in time.
    const atDeadline = { move: first, order: 1, wait: nearDeadline("last", 0) };
    const paths = [
      honestPath(first),
      ...(first.stage === "refund"
        ? [
            [...leadUpTo(move), atDeadline],
            [...leadUpTo(move), honestCue(first)],
          ]
        : []),
    ];
    const { path, waits } = lapsing(first, bridge);
    return [
      ...paths.flatMap((it, at) => withBystander([...it, last]).slice(0, at === 0 ? 2 : 1)),
      ...waits.map((lapse): Cue[] => {
        const wait: Wait = (story, now) =>
          [lapse(story, now), last.wait?.(story, now) ?? lapse(story, now)].reduce((a, b) =>
            a.seconds > b.seconds ? a : b,
          );
        return [...path, { ...last, wait }];
      }),
    ];
  });
};

const wrongPreimages: Scripts = (move, circumstances) => {
  const scripts = twisted(move, circumstances, "preimage");
  return scripts.length > 0 ? scripts : "it takes no secret";
};

export const SCRIPTS: Readonly<Record<Violation, Scripts>> = {
  deposit_replay: replays,
  deposit_wrong_chain: wrongChains,
  deposit_expired: lateCalls,
  fill_replay: replays,
  fill_wrong_chain: wrongChains,
  fill_expired: lateCalls,
  wrong_preimage: wrongPreimages,
  early_refund: earlyRefunds,
  refund_replay: replays,
  fill_and_refund: bothEndings,
  lapsed_replay: lapsedReplays,
};
