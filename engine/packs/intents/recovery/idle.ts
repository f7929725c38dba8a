// Leaves out the calls that succeeded and are no part of an order's life.
import type { BridgeUnderTest } from "../bridge.js";
import { isOpener, openerOf, type OrderLifecycle, type Transition } from "../calls/lifecycle.js";
import { paymentOf } from "../calls/payments.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import { stageByName } from "../interface/rules.js";

/** Whether its source may pay, and it got through only by not doing so, as with an empty list or by a stand-in. */
export function isHollow(
  { name, stage, honest }: Transition,
  candidates: readonly FunctionCandidate[],
  bridge: BridgeUnderTest,
): boolean {
  const { named, facts } = candidates.find((it) => it.name === name) ?? {};
  const { moves = [], callsOthers = false } = facts ?? {};
  const mayTake = moves.includes("takes") || (callsOthers && named === "deposit");
  const mayPayOut = moves.some((move) => move !== "takes");
  const pays = stage === "deposit" ? mayTake : named === "fill" && mayPayOut;
  return pays && paymentOf(honest, bridge) === "none";
}

/** @param isGiven Whether the suite has classed it, which keeps it. */
export function withoutIdle(
  lifecycles: readonly OrderLifecycle[],
  isGiven: (transition: Transition) => boolean,
  bridge: BridgeUnderTest,
): OrderLifecycle[] {
  const pays = ({ honest }: Transition): boolean => paymentOf(honest, bridge) !== "none";
  const paying = lifecycles.flatMap(({ transitions }) => transitions).filter(pays);

  function isUsed(transition: Transition): boolean {
    const { lifecycle, stage, name } = transition;
    if (isOpener(transition) || lifecycle.transitions.some((it) => it.prerequisite.chosen === transition)) return true;
    if (stage === "step" || stage === "message handler") return false;
    // If it pays for another kind of order, then here it did not find this one.
    return pays(transition) || !paying.some((it) => it.name === name);
  }

  function isOfUse(lifecycle: OrderLifecycle): boolean {
    const opener = openerOf(lifecycle);
    if (opener.stage === "message handler") return lifecycle.transitions.length > 1;
    const isUnnamed = stageByName(opener.name) === undefined;
    // Where other deposits or fills move tokens, one that leads to no payment only announces or asks.
    return (
      isGiven(opener) ||
      lifecycle.transitions.some(pays) ||
      !paying.some(({ stage }) => stage === opener.stage || isUnnamed)
    );
  }

  for (const lifecycle of lifecycles) lifecycle.transitions = lifecycle.transitions.filter(isUsed);
  return lifecycles.filter(isOfUse);
}
