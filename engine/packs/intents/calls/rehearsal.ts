// Plays some calls on a ledger that is then thrown away.
import type { Gap, Now } from "../../../core/index.js";
import { type BridgeUnderTest, inProbe, NO_WAIT } from "../bridge.js";
import { gapOf, gapUntil, inUnits } from "./clocks.js";
import type { OrderDeadlines } from "./deadlines.js";
import { isOpener, openerOf, type Transition } from "./lifecycle.js";
import { type CallHistory, type CallTampering, type PerformedCall, historyOf, type PlannedCall } from "./order-call.js";
import { tookEffect } from "./payments.js";
import { perform } from "./perform.js";

/** Works out a gap from the calls that an order has had. */
export type WaitRule = (orderHistory: CallHistory, now: Now) => Gap;

export interface ScriptedCall extends PlannedCall {
  readonly wait?: WaitRule;
}

export interface RehearsedCall {
  readonly call: PerformedCall;
  readonly gap: Gap;
}

/**
 * It stops at the first call that is refused. Each is made inside the probe of the one before, so all are undone at the end.
 * @param finish Runs on the state before that one, or after the last.
 */
export function rehearse(
  bridge: BridgeUnderTest,
  script: readonly ScriptedCall[],
  finish?: (last: PerformedCall) => void,
): RehearsedCall[] {
  const rehearsal: RehearsedCall[] = [];
  const play = (): void => {
    const scripted = script[rehearsal.length];
    const history = rehearsal.map(({ call }) => call);
    const last = history.at(-1);
    if (!scripted || last?.outcome.error) {
      if (last) finish?.(last);
      return;
    }
    const { wait, ...planned } = scripted;
    const gap = wait?.(historyOf(history, planned.order), bridge.port.now) ?? NO_WAIT;
    inProbe(bridge, gap, () => {
      rehearsal.push({ call: perform(bridge, planned, history), gap });
      play();
    });
  };
  play();
  return rehearsal;
}

/** The script's last call, unless one before it was refused. */
export const lastOf = (bridge: BridgeUnderTest, script: readonly ScriptedCall[]): PerformedCall | undefined =>
  rehearse(bridge, script)[script.length - 1]?.call;

export const nearDeadline =
  (which: keyof OrderDeadlines, offset: number): WaitRule =>
  ([opening], now) =>
    opening?.deadlines ? gapUntil(opening.deadlines[which], offset, now) : NO_WAIT;

const usualWait =
  ({ timing, lifecycle }: Transition): WaitRule =>
  ([opening], now) => {
    const { from, seconds } = timing.chosen;
    if (!opening) return NO_WAIT;
    if (from === "opening") return gapUntil({ unit: "seconds", at: opening.now.timestamp }, seconds, now);
    const deadline = opening.deadlines?.[from];
    return deadline
      ? gapUntil(deadline, inUnits(seconds, deadline.unit) + 1, now)
      : gapOf(lifecycle.term.chosen + seconds, "seconds");
  };

/** The honest calls that must come before a transition. */
export function leadUpTo(transition: Transition, order = 1, opening: Partial<PlannedCall> = {}): ScriptedCall[] {
  if (isOpener(transition)) return [];
  const prerequisite = transition.prerequisite.chosen;
  return [
    { transition: openerOf(transition.lifecycle), order, ...opening },
    ...(prerequisite ? [honestCall(prerequisite, order)] : []),
  ];
}

export const honestCall = (transition: Transition, order = 1): ScriptedCall => ({
  transition,
  order,
  wait: usualWait(transition),
});

export const honestPath = (transition: Transition): ScriptedCall[] => [...leadUpTo(transition), honestCall(transition)];

export const tamperedPath = (transition: Transition, tampering: CallTampering): ScriptedCall[] => [
  ...leadUpTo(transition),
  { ...honestCall(transition), tampering },
];

/** Whether the script's last call is reached, and does what the honest call does. */
export function takesEffect(bridge: BridgeUnderTest, script: readonly ScriptedCall[] | undefined): boolean {
  const call = script && lastOf(bridge, script);
  return call !== undefined && tookEffect(call);
}
