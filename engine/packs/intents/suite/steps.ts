// A step names an order by its number, and its call is bound to that order's earlier calls when it is played. So it
// means the same when steps before it are removed, or a fix changes how ids are made.
import { addressOf, fc, type Participant, type SequenceStep } from "../../../core/index.js";
import { CLOCKS, inUnits } from "../calls/clocks.js";
import { deadlineFields, usualDue } from "../calls/deadlines.js";
import { isOpener, type Transition } from "../calls/lifecycle.js";
import { type CallHistory, historyOf, type PlannedCall } from "../calls/order-call.js";
import type { RehearsedCall } from "../calls/rehearsal.js";
import type { BridgeAnalysis } from "../templates/analysis.js";
import { LONGEST_TERM, MOST_OVERDUE, rivalCanCall } from "../templates/scripts.js";

export interface StepArgs {
  readonly order: number;
  /** For a new order: its deadline, in seconds or ledgers from now. */
  readonly due?: number;
  /** For a new order: whether it is to be filled on this chain. */
  readonly local?: boolean;
  /** For a new order: whether it is in the chain's own coin, where it could be in tokens. */
  readonly native?: boolean;
  readonly tamper?: string;
}

const ORDERS = [1, 2, 3];

/** The arguments by which a step chooses a new order's lifecycle. */
const kindOf = ({ lifecycle: { isLocal, isNative } }: Transition): Pick<StepArgs, "local" | "native"> => ({
  ...(isLocal && { local: true }),
  ...(isNative && { native: true }),
});

function callerOf({ honest, stage }: Transition, { bridge }: BridgeAnalysis): Participant {
  const { depositor, solver } = bridge.parties;
  const everyone = [...Object.values(bridge.parties), ...bridge.admins];
  const signers = everyone.filter((it) => honest.outcome.authorizers.includes(addressOf(it)));
  const usual = stage === "deposit" || stage === "refund" ? depositor : solver;
  return signers.includes(usual) ? usual : (signers[0] ?? usual);
}

export function actorsOf(transitions: readonly Transition[], analysis: BridgeAnalysis): Participant[] {
  const rival = transitions.some(rivalCanCall) ? [analysis.bridge.parties.solver, analysis.bridge.parties.rival] : [];
  return [...new Set([...transitions.map((transition) => callerOf(transition, analysis)), ...rival])];
}

/** @param transitions Those of one function. It gives nothing if the order is not one that the function could be for. */
export function plannedCallOf(
  transitions: readonly Transition[],
  actor: Participant,
  args: StepArgs,
  history: CallHistory,
  analysis: BridgeAnalysis,
): PlannedCall | undefined {
  const [opening] = historyOf(history, args.order);
  const transition = transitions.find((it) =>
    opening
      ? it.lifecycle === opening.transition.lifecycle
      : isOpener(it) &&
        it.lifecycle.isLocal === (args.local ?? false) &&
        it.lifecycle.isNative === (args.native ?? false),
  );
  if (!transition) return undefined;
  const tampering = analysis.tamperings.get(transition)?.find(({ name }) => name === args.tamper);
  if (args.tamper !== undefined && !tampering) return undefined;
  // A repeat of an opening call sends the first call's values, so neither may be tampered with.
  if (opening && isOpener(transition) && (tampering ?? opening.tampering)) return undefined;
  return {
    transition,
    order: args.order,
    due: opening ? undefined : args.due,
    tampering,
    byRival: actor === analysis.bridge.parties.rival,
  };
}

export function stepOf({ call, gap }: RehearsedCall, analysis: BridgeAnalysis, isNew: boolean): SequenceStep {
  const { transition, order, due, tampering, byRival } = call;
  const terms = isNew ? { ...(due !== undefined && { due }), ...kindOf(transition) } : {};
  return {
    handler: transition.name,
    actor: byRival ? analysis.bridge.parties.rival : callerOf(transition, analysis),
    args: { order, ...terms, ...(tampering && { tamper: tampering.name }) },
    after: gap,
  };
}

function dues(transition: Transition): fc.Arbitrary<number> {
  const { unit, isRelative } = CLOCKS[transition.lifecycle.clock.chosen];
  const min = isRelative ? 0 : -MOST_OVERDUE;
  const max = inUnits(LONGEST_TERM, unit);
  return fc.oneof(fc.integer({ min, max: usualDue(transition.lifecycle) }), fc.integer({ min, max }));
}

export function argumentsFor(
  transitions: readonly Transition[],
  history: CallHistory,
  analysis: BridgeAnalysis,
): fc.Arbitrary<StepArgs> {
  const openings = ORDERS.map((order) => ({ order, opening: historyOf(history, order)[0] }));
  const forOrders = (
    orders: readonly { order: number }[],
    more: Record<string, fc.Arbitrary<unknown>> = {},
  ): fc.Arbitrary<StepArgs>[] =>
    orders.length > 0
      ? [fc.record({ order: fc.constantFrom(...orders.map(({ order }) => order)), ...more }, { noNullPrototype: true })]
      : [];
  const kinds = transitions.flatMap((transition) => {
    // The scripts try every other caller, so draws are not spent on them.
    const names = analysis.tamperings.get(transition)?.flatMap(({ name, caller }) => (caller ? [] : name)) ?? [];
    const own = openings.filter(
      ({ opening }) =>
        opening?.transition.lifecycle === transition.lifecycle && !(isOpener(transition) && opening.tampering),
    );
    const fresh = isOpener(transition) ? openings.filter(({ opening }) => !opening) : [];
    const kind = Object.fromEntries(Object.keys(kindOf(transition)).map((name) => [name, fc.constant(true)]));
    const tampered = (): Record<string, fc.Arbitrary<unknown>> => ({
      tamper: fc.constantFrom(...names),
      ...(isOpener(transition) && kind),
    });
    return [
      ...forOrders(own),
      ...forOrders(fresh, kind),
      ...(deadlineFields(transition).length > 0 ? forOrders(fresh, { due: dues(transition), ...kind }) : []),
      ...(names.length > 0 ? forOrders(isOpener(transition) ? fresh : own, tampered()) : []),
    ];
  });
  fc.pre(kinds.length > 0);
  return fc.oneof(...kinds);
}
