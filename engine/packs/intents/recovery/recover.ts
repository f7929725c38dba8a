// Works out all of a bridge's lifecycles.
import type { BridgeUnderTest } from "../bridge.js";
import { isOpener, openerOf, type OrderLifecycle, type Transition } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { paymentOf } from "../calls/payments.js";
import { followersAmong, type FunctionCandidate, mayOpen } from "../interface/candidates.js";
import { BY_THE_SUITE } from "../interface/field-roles.js";
import type { BridgeFacts } from "../sources/value-source.js";
import { clockFitOf, timeDoubtOf } from "./calibration.js";
import { isAmong, type OrderStage } from "../taxonomy.js";
import { type FunctionReason, likelyStage, reasonToPassOver, type StuckFunction } from "./unsolved.js";
import { isHollow, withoutIdle } from "./idle.js";
import { nativeLifecycleOf } from "./native-lifecycle.js";
import { isSettlement, reasonForStage } from "./classify.js";
import { LifecycleBuilder, type RecoveryOptions } from "./lifecycle-builder.js";
import { localLifecycleOf } from "./local-lifecycle.js";

export interface Recovery {
  readonly facts: BridgeFacts;
  readonly candidates: readonly FunctionCandidate[];
  readonly lifecycles: readonly OrderLifecycle[];
  /** The functions that look like part of an order's life, and that no call got through. */
  readonly stuck: readonly StuckFunction[];
  /** The calls that were added to set-up. */
  readonly prepared: readonly PerformedCall[];
  /** For each function that a call got through, and each message handler. */
  readonly reasons: ReadonlyMap<string, FunctionReason>;
}

const MOST_ON_TRIAL = 3;

/** One with no telling name counts only if it could move tokens. */
const matters = ({ named, takesOrder, layouts, facts }: FunctionCandidate): boolean =>
  named !== undefined || takesOrder || (facts ? facts.moves.length > 0 : layouts[0].entry.callsOthers);

const namedIn = (candidates: readonly FunctionCandidate[], transitions: readonly Transition[]): FunctionCandidate[] =>
  candidates.filter(({ name }) => transitions.some((it) => it.name === name));

/** After the first lifecycles come their twins: for orders in coin, and for orders from this chain to itself. */
function buildLifecycles(
  candidates: readonly FunctionCandidate[],
  builder: LifecycleBuilder,
): { readonly lifecycles: OrderLifecycle[]; readonly tried: FunctionCandidate[] } {
  // A deposit shows best which chain is this one.
  const turnOf = ({ named }: FunctionCandidate): number => ["fill", "message handler"].indexOf(named ?? "");
  const openers = candidates.filter(mayOpen).sort((left, right) => turnOf(left) - turnOf(right));
  const toOpen = builder.facts.bridge.obstacle === undefined ? openers : [];
  const opened = toOpen.flatMap((it) => builder.open(it, turnOf(it) < 0 ? "deposit" : (it.named as OrderStage)) ?? []);
  const followers = followersAmong(candidates.filter((it) => !namedIn(candidates, opened.map(openerOf)).includes(it)));
  const followersOf: Partial<Record<OrderStage, FunctionCandidate[]>> = {
    deposit: followers,
    "message handler": followers.filter(({ named }) => named === "fill"),
  };
  const lifecycles = opened.map((lifecycle) =>
    builder.calibrate(lifecycle, followersOf[openerOf(lifecycle).stage] ?? []),
  );
  const fills = lifecycles.map(openerOf).filter(({ stage }) => stage === "fill");
  for (const lifecycle of [...lifecycles]) {
    const native = nativeLifecycleOf(lifecycle, namedIn(candidates, lifecycle.transitions.slice(1)), builder);
    const solved = namedIn(
      followers,
      lifecycles.flatMap(({ transitions }) => transitions),
    );
    const refunds = [
      ...namedIn(
        followers,
        lifecycle.transitions.filter(({ stage }) => stage === "refund"),
      ),
      ...followers.filter((it) => it.named === "refund" && !solved.includes(it)),
    ];
    const canMeet = fills.length > 0 && refunds.length > 0 && openerOf(lifecycle).stage === "deposit";
    const local = canMeet
      ? localLifecycleOf(lifecycle, [...namedIn(candidates, fills), ...refunds], builder)
      : undefined;
    lifecycles.push(...[native, local].filter((it) => it !== undefined));
  }
  return { lifecycles, tried: [...new Set([...openers, ...followers])] };
}

export function recover(
  candidates: readonly FunctionCandidate[],
  facts: BridgeFacts,
  options: RecoveryOptions,
): Recovery {
  const { bridge } = facts;
  const builder = new LifecycleBuilder(candidates, facts, { ...options, prepare: options.prepare && !bridge.obstacle });
  const { lifecycles: all, tried } = buildLifecycles(candidates, builder);
  const transitions = all.flatMap((lifecycle) => lifecycle.transitions);
  const isGiven = (transition: Transition): boolean => namedIn(candidates, [transition])[0]?.given !== undefined;
  for (const transition of transitions.filter((it) => !isGiven(it) && isSettlement(it, transitions, bridge)))
    transition.stage = "settlement";
  const lifecycles = withoutIdle(all, isGiven, bridge);
  for (const lifecycle of lifecycles)
    if (!options.clock && !clockFitOf(lifecycle, bridge).isExact) lifecycle.timeDoubt = timeDoubtOf(lifecycle, bridge);

  // A function may be in several lifecycles, and the first that is kept gives the reason.
  const kept = lifecycles.flatMap((lifecycle) => lifecycle.transitions);
  const reasons = new Map<string, FunctionReason>();
  // A payout or a refund that followed a call which opened no order has not been tried on one.
  const hadNoOrder = (it: Transition): boolean =>
    !isOpener(it) && !lifecycles.includes(it.lifecycle) && isAmong(["fill", "settlement", "refund"], it.stage);
  const hollow = transitions.filter((it) => !kept.includes(it) && (hadNoOrder(it) || isHollow(it, candidates, bridge)));
  for (const it of [...kept, ...transitions.filter((transition) => !hollow.includes(transition))]) {
    const stage = kept.includes(it) || it.stage === "message handler" ? it.stage : undefined;
    if (!reasons.has(it.name))
      reasons.set(it.name, { stage, text: isGiven(it) ? "the suite says so" : reasonForStage(it, bridge) });
  }
  const unsolved = tried
    .filter((it) => matters(it) && !reasons.has(it.name))
    .map((candidate) => ({
      candidate,
      call: hollow.find(({ name }) => name === candidate.name)?.honest ?? builder.refusals.get(candidate.name),
      stage: likelyStage(candidate, candidates),
    }));
  for (const it of unsolved) {
    const reason = reasonToPassOver(it, candidates, bridge);
    if (reason) reasons.set(it.candidate.name, reason);
  }
  const fillCount = candidates.filter(
    ({ name, named }) => named === "fill" || transitions.some((it) => it.name === name && it.stage === "fill"),
  ).length;
  for (const transition of transitions)
    transition.mayOnlyReserve = fillCount > 1 && paymentOf(transition.honest, bridge) === "none";
  const stuck = unsolved.filter(({ candidate }) => !reasons.has(candidate.name));
  return { facts, candidates, lifecycles, stuck, prepared: builder.preparations.made, reasons };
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
