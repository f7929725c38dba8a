// Works out all of a bridge's lifecycles.
import type { BridgeUnderTest } from "../bridge.js";
import { openerOf, type OrderLifecycle, type Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { paymentOf } from "../calls/payments.js";
import { followersAmong, type FunctionCandidate, mayOpen } from "../interface/candidates.js";
import { BY_THE_SUITE } from "../interface/field-roles.js";
import type { BridgeFacts } from "../sources/value-source.js";
import { clockFitOf, timeDoubtOf } from "./calibration.js";
import { isSettlement, reasonForStage } from "./classify.js";
import { LifecycleBuilder, type RecoveryOptions } from "./lifecycle-builder.js";
import { localLifecycleOf } from "./local-lifecycle.js";

export interface StuckFunction {
  readonly candidate: FunctionCandidate;
  /** The refusal that got furthest. There is none if no order could be opened for it. */
  readonly call: PerformedCall | undefined;
}

export interface Recovery {
  readonly candidates: readonly FunctionCandidate[];
  readonly lifecycles: readonly OrderLifecycle[];
  /** The functions that look like part of an order's life, and that no call got through. */
  readonly stuck: readonly StuckFunction[];
  /** The calls that were added to set-up. */
  readonly prepared: readonly PerformedCall[];
  /** For each function that a call got through: why it is classed as it is. */
  readonly reasons: ReadonlyMap<string, string>;
}

const MOST_ON_TRIAL = 3;

/** One with no telling name counts only if it could move tokens. */
const matters = ({ named, takesOrder, layouts }: FunctionCandidate): boolean =>
  named !== undefined || takesOrder || layouts[0].entry.callsOthers;

export function recover(
  candidates: readonly FunctionCandidate[],
  facts: BridgeFacts,
  options: RecoveryOptions,
): Recovery {
  const builder = new LifecycleBuilder(candidates, facts, options);
  const { bridge } = facts;
  const candidatesFor = (transitions: readonly Transition[]): FunctionCandidate[] =>
    candidates.filter(({ name }) => transitions.some((it) => it.name === name));
  // A deposit shows best which chain is this one.
  const openers = candidates
    .filter(mayOpen)
    .sort((left, right) => Number(left.named === "fill") - Number(right.named === "fill"));
  const opened = openers.flatMap((it) => builder.open(it, it.named === "fill" ? "fill" : "deposit") ?? []);
  const followers = followersAmong(candidates.filter((it) => !candidatesFor(opened.map(openerOf)).includes(it)));
  const lifecycles = opened.map((lifecycle) =>
    builder.calibrate(lifecycle, openerOf(lifecycle).stage === "deposit" ? followers : []),
  );
  const fills = lifecycles.map(openerOf).filter(({ stage }) => stage === "fill");
  if (fills.length > 0) {
    for (const lifecycle of [...lifecycles]) {
      const refunds = lifecycle.transitions.filter(({ stage }) => stage === "refund");
      const local = refunds.length > 0 && localLifecycleOf(lifecycle, candidatesFor([...fills, ...refunds]), builder);
      if (local) lifecycles.push(local);
    }
  }

  const transitions = lifecycles.flatMap((lifecycle) => lifecycle.transitions);
  const isGiven = (transition: Transition): boolean => candidatesFor([transition])[0]?.given !== undefined;
  for (const transition of transitions.filter((it) => !isGiven(it) && isSettlement(it, transitions, bridge)))
    transition.stage = "settlement";
  for (const lifecycle of lifecycles) {
    const isUsed = (transition: Transition): boolean =>
      transition.stage !== "step" || lifecycle.transitions.some((it) => it.prerequisite.chosen === transition);
    lifecycle.transitions = lifecycle.transitions.filter(isUsed);
    if (!options.clock && !clockFitOf(lifecycle, bridge).isExact) lifecycle.timeDoubt = timeDoubtOf(lifecycle, bridge);
  }
  // A function may be in several lifecycles, and its first gives the reason.
  const reasons = new Map(
    transitions.toReversed().map((it) => [it.name, isGiven(it) ? "the suite says so" : reasonForStage(it)]),
  );
  const stuck = [...new Set([...openers, ...followers])]
    .filter((it) => matters(it) && !reasons.has(it.name))
    .map((candidate) => ({ candidate, call: builder.refusals.get(candidate.name) }));
  const fillCount = candidates.filter(
    ({ name, named }) => named === "fill" || transitions.some((it) => it.name === name && it.stage === "fill"),
  ).length;
  for (const transition of transitions)
    transition.mayOnlyReserve = fillCount > 1 && paymentOf(transition.honest, bridge) === "none";
  return { candidates, lifecycles, stuck, prepared: builder.preparations.made, reasons };
}

/** Where no name suggests a deadline, tries as one each number that is not known to be something else. */
export function withDeadline(first: Recovery, bridge: BridgeUnderTest, again: (onTrial: string) => Recovery): Recovery {
  const fields = first.candidates.filter(mayOpen).flatMap(({ layouts }) => layouts[0].fields);
  if (fields.some(({ role }) => role === "deadline") || first.lifecycles.some((it) => openerOf(it).honest.deadlines))
    return first;
  const unknown = fields.filter(
    ({ role, form, why }) => form.kind === "integer" && why !== BY_THE_SUITE && (role === "other" || role === "moment"),
  );
  for (const name of [...new Set(unknown.map((it) => it.name))].slice(0, MOST_ON_TRIAL)) {
    const recovery = again(name);
    if (recovery.lifecycles.some((lifecycle) => clockFitOf(lifecycle, bridge).isExact)) return recovery;
  }
  return first;
}
