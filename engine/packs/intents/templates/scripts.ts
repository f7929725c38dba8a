// For each violation: the sequences that try for it, or why it does not apply.
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { CLOCKS, gapOf, gapUntil, inUnits } from "../calls/clocks.js";
import { deadlineFields, usualDue } from "../calls/deadlines.js";
import { fieldsOf, isOpener, openerOf, type Transition } from "../calls/lifecycle.js";
import type { CallTampering } from "../calls/order-call.js";
import { isNotice, paymentOf } from "../calls/payments.js";
import {
  honestCall,
  honestPath,
  lastOf,
  leadUpTo,
  nearDeadline,
  type ScriptedCall,
  takesEffect,
  tamperedPath,
  type WaitRule,
} from "../calls/rehearsal.js";
import { scriptNear } from "../recovery/calibration.js";
import { THE_SOLVER } from "../sources/value-source.js";
import type { IntentViolation } from "../taxonomy.js";
import { type FarChain, SENT_FAR, worksOnFarChain } from "./far-chain.js";
import type { MissingField } from "./missing-fields.js";
import { isPayout } from "./oracle.js";
import { guardedSide, OTHER_DESTINATION } from "./tamperings.js";

export interface ScriptContext {
  readonly bridge: BridgeUnderTest;
  readonly far: FarChain | undefined;
  readonly tamperings: ReadonlyMap<Transition, readonly CallTampering[]>;
  readonly isGated: (transition: Transition) => boolean;
}

/** The last call of each sequence must be refused. Text or a missing field says why there are none. */
type ScriptWriter = (transition: Transition, scriptContext: ScriptContext) => ScriptedCall[][] | string | MissingField;

/** Past the longest life of an entry. */
export const LONGEST_TERM = 400 * 86_400;
/** A deadline of zero may mean none, and a ledger's number starts low. */
export const MOST_OVERDUE = 500;
const MOST_LAPSES = 3;

const tamperedPaths = (
  transition: Transition,
  { tamperings }: ScriptContext,
  breaks: CallTampering["breaks"],
): ScriptedCall[][] =>
  (tamperings.get(transition) ?? [])
    .filter((it) => it.breaks === breaks)
    .map((tampering) => tamperedPath(transition, tampering));

/** Adds a second order after the first. Without another's deposit to pay from, the contract's own books could refuse a second payout. */
function withBystander([opening, ...rest]: readonly ScriptedCall[]): ScriptedCall[] {
  return opening ? [opening, { transition: opening.transition, order: 2 }, ...rest] : [];
}

/** Whether the call names its solver outside the order, or is sent by the solver. */
export function rivalCanCall({ stage, plan }: Transition): boolean {
  const outsideOrder = plan.layout.fields.filter(({ record }) => record === undefined);
  const decisions = [plan.sender, ...outsideOrder.map(({ path }) => plan.sources.get(path))];
  return (stage === "fill" || stage === "settlement") && decisions.some((it) => it?.chosen === THE_SOLVER);
}

/** Whether an order has an identifier: the caller's, or one that the contract gives out or stores. */
const hasIdentifier = (transition: Transition): boolean =>
  fieldsOf(transition).some(({ role }) => role === "uniqueness") ||
  transition.honest.outcome.outputs.some(({ path, name }) => /^(return|stored)/.test(path) || says(name, "identifier"));

const replays: ScriptWriter = (transition) => {
  if (transition.stage === "deposit" && isOpener(transition) && !hasIdentifier(transition))
    return { missing: "identifier", exemption: "an order has no identifier here" };
  const again: ScriptedCall = { transition, order: 1 };
  const repeats = [
    again,
    { ...again, wait: () => gapOf(1, "ledgers") },
    ...(rivalCanCall(transition) ? [{ ...again, byRival: true }] : []),
  ];
  const others = transition.lifecycle.transitions.filter((it) => it !== transition && it.stage === transition.stage);
  return [
    ...(isOpener(transition) ? [] : [withBystander([...honestPath(transition), again])]),
    ...repeats.map((repeat) => [...honestPath(transition), repeat]),
    ...others.map((other) => [...honestPath(other), honestCall(transition)]),
  ];
};

const wrongChains: ScriptWriter = (transition, scriptContext) => {
  const { bridge, far, tamperings, isGated } = scriptContext;
  const side = guardedSide(transition);
  const opener = openerOf(transition.lifecycle);
  if (![transition, opener].some((it) => fieldsOf(it).some(({ role }) => role === side))) {
    // An id or a signature may tie it to one chain all the same.
    if (tamperings.get(transition)?.includes(SENT_FAR)) return [tamperedPath(transition, SENT_FAR)];
    const unsided = fieldsOf(transition).find(({ role }) => role === "chain");
    const lack = unsided ? `${unsided.path} does not say which side it is` : `the order names no ${side} here`;
    const isTakenAnywhere = transition.stage === "fill" && worksOnFarChain(transition, far, bridge);
    return {
      missing: side,
      exemption: isTakenAnywhere ? `${lack}, and the same fill is accepted on another chain` : lack,
    };
  }
  if (transition.stage === "deposit" && isNotice(transition, bridge))
    return "it takes no tokens, so the order may begin elsewhere";
  const direct = tamperedPaths(transition, scriptContext, "chain");
  if (isOpener(transition)) return direct;
  if (transition.stage === "deposit") return direct.length > 0 ? direct : `${opener.name} names the chains`;
  const isDelivery =
    paymentOf(transition.honest, bridge) === "delivers" ||
    (direct.length > 0 && says(transition.name, "delivery") && !isGated(transition));
  if (!isDelivery) return "it only releases a deposit, which is right on the origin chain";
  const tampering = tamperings.get(opener)?.find(({ name }) => name === OTHER_DESTINATION);
  return [...direct, ...(tampering ? [[...leadUpTo(transition, 1, { tampering }), honestCall(transition)]] : [])];
};

const NO_DEADLINE: MissingField = { missing: "deadline", exemption: "the order has no deadline" };

const lateCalls: ScriptWriter = (transition, scriptContext) => {
  if (!openerOf(transition.lifecycle).honest.deadlines) return NO_DEADLINE;
  if (transition.timing.chosen.from !== "opening") return "it opens only after the deadline";
  const near = scriptNear(transition, 1);
  const far = scriptNear(transition, Math.min(usualDue(transition.lifecycle), MOST_OVERDUE));
  return near && far
    ? [near, far, ...tamperedPaths(transition, scriptContext, "deadline")]
    : "the deadline counts from the call, so it cannot have passed";
};

const earlyRefunds: ScriptWriter = (transition, { tamperings }) => {
  const near = scriptNear(transition, -1, "fill");
  if (!near) return NO_DEADLINE;
  const scripts = [near, [...leadUpTo(transition), { transition, order: 1 }]];
  const byOthers = (tamperings.get(transition) ?? [])
    .filter(({ breaks }) => breaks === "waiting")
    .flatMap((tampering) =>
      scripts.map((script) => script.map((call, at) => (at === script.length - 1 ? { ...call, tampering } : call))),
    );
  return [...scripts, ...byOthers];
};

/** The honest path, for an order with this deadline. */
const pathWithDue = (transition: Transition, due: number | undefined): ScriptedCall[] =>
  isOpener(transition)
    ? [{ transition, order: 1, due }]
    : [...leadUpTo(transition, 1, { due }), honestCall(transition)];

/** The furthest deadline that the contract takes. */
function longestDue(transition: Transition, bridge: BridgeUnderTest): number | undefined {
  const opener = openerOf(transition.lifecycle);
  if (deadlineFields(opener).length === 0 || transition.timing.chosen.from !== "opening") return undefined;
  const works = (due: number): boolean => takesEffect(bridge, pathWithDue(transition, due));
  let good = usualDue(transition.lifecycle);
  let bad = inUnits(LONGEST_TERM, CLOCKS[transition.lifecycle.clock.chosen].unit);
  if (works(bad)) return bad;
  while (bad - good > 1) {
    const middle = Math.floor((good + bad) / 2);
    if (works(middle)) good = middle;
    else bad = middle;
  }
  return good;
}

/** The honest path for the longest order, and the waits until each temporary entry of its last call has lapsed. */
function lapsing(
  transition: Transition,
  bridge: BridgeUnderTest,
): { readonly path: ScriptedCall[]; readonly waits: WaitRule[] } {
  if (transition.honest.outcome.lapses.length === 0) return { path: [], waits: [] };
  const due = longestDue(transition, bridge);
  const path = pathWithDue(transition, due);
  const lapses = [...new Set(lastOf(bridge, path)?.outcome.lapses)]
    .sort((left, right) => left - right)
    .slice(0, MOST_LAPSES);
  return { path, waits: lapses.map((ledger) => (_, now) => gapUntil({ unit: "ledgers", at: BigInt(ledger) }, 1, now)) };
}

const lapsedReplays: ScriptWriter = (transition, { bridge }) => {
  const { path, waits } = lapsing(transition, bridge);
  return waits.length > 0
    ? waits.map((wait) => [...path, { transition, order: 1, wait }])
    : "it writes no temporary entry";
};

function longerOf(one: WaitRule, other: WaitRule): WaitRule {
  return (orderHistory, now) => {
    const gap = one(orderHistory, now);
    const otherGap = other(orderHistory, now);
    return gap.seconds > otherGap.seconds ? gap : otherGap;
  };
}

const bothEndings: ScriptWriter = (transition, { bridge }) => {
  const { transitions } = transition.lifecycle;
  const firsts = transitions.filter((it) => (transition.stage === "refund" ? isPayout(it) : it.stage === "refund"));
  if (firsts.length === 0)
    return transition.stage === "refund"
      ? "the fill is on another chain"
      : "no refund of the same order is on this chain";
  return firsts.flatMap((first) => {
    const last: ScriptedCall = transition.stage === "refund" ? honestCall(transition) : { transition, order: 1 };
    // At the deadline itself both may be in time.
    const atDeadline = { transition: first, order: 1, wait: nearDeadline("last", 0) };
    const scripts = [withBystander([...honestPath(first), last]), [...honestPath(first), last]];
    if (first.stage === "refund") {
      scripts.push(withBystander([...leadUpTo(transition), atDeadline, last]));
      scripts.push(withBystander([...leadUpTo(transition), honestCall(first), last]));
    }
    const { path, waits } = lapsing(first, bridge);
    for (const lapse of waits) scripts.push([...path, { ...last, wait: longerOf(lapse, last.wait ?? lapse) }]);
    return scripts;
  });
};

const wrongPreimages: ScriptWriter = (transition, scriptContext) => {
  const scripts = tamperedPaths(transition, scriptContext, "preimage");
  return scripts.length > 0 ? scripts : "it takes no secret";
};

export const SCRIPTS: Readonly<Record<IntentViolation, ScriptWriter>> = {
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
