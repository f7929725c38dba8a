// Tells what a deadline's number means, by where the contract's answers change.
import { isSame } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { CLOCKS, inUnits } from "../calls/clocks.js";
import { deadlineFields } from "../calls/deadlines.js";
import { isOpener, openerOf, type OrderLifecycle, type Transition } from "../calls/lifecycle.js";
import { leadUpTo, nearDeadline, type ScriptedCall, takesEffect } from "../calls/rehearsal.js";

/** Past any deadline, whatever unit its number was meant in. */
const FAR = 20 * 365 * 86_400;

/** Whether a call is accepted one unit before its deadline, at it, and one unit after. */
export type DeadlineEdge = readonly [boolean, boolean, boolean];

/** The calls that end with this one so many units past its deadline. Undefined if no deadline bears on it. */
export function scriptNear(
  transition: Transition,
  offset: number,
  which = transition.heldTo,
): ScriptedCall[] | undefined {
  const { lifecycle, stage } = transition;
  if (!openerOf(lifecycle).honest.deadlines || stage === "step" || stage === "message handler") return undefined;
  if (!isOpener(transition))
    return [...leadUpTo(transition), { transition, order: 1, wait: nearDeadline(which, offset) }];
  // A span of time cannot have passed.
  return deadlineFields(transition).length === 0 || CLOCKS[lifecycle.clock.chosen].isRelative
    ? undefined
    : [{ transition, order: 1, due: 0 - offset }];
}

export function edgeOf(
  transition: Transition,
  bridge: BridgeUnderTest,
  which = transition.heldTo,
): DeadlineEdge | undefined {
  const at = (offset: number): boolean => takesEffect(bridge, scriptNear(transition, offset, which));
  return scriptNear(transition, 0) && [at(-1), at(0), at(1)];
}

const isSharp = (edge: DeadlineEdge | undefined): boolean => edge !== undefined && edge[0] !== edge[2];

/** Where an order has several deadlines and none is named for the fill, a function may have the last for its own. */
export function findItsDeadline(transition: Transition, bridge: BridgeUnderTest): void {
  const opener = openerOf(transition.lifecycle);
  const { deadlines } = opener.honest;
  if (isOpener(transition) || deadlines?.fill.at === deadlines?.last.at) return;
  const mayHaveTheLast =
    transition.stage === "refund" || !deadlineFields(opener).some(({ name }) => says(name, "fill"));
  if (mayHaveTheLast && isSharp(edgeOf(transition, bridge, "last"))) transition.heldTo = "last";
}

export interface ClockFit {
  /** Whether some answer changes exactly at the deadline, which no wrong clock would show. */
  readonly isExact: boolean;
  /** To choose among clocks where none is exact. A function that works counts most, then an echo, then a guard. */
  readonly support: number;
}

export function clockFitOf(lifecycle: OrderLifecycle, bridge: BridgeUnderTest): ClockFit {
  const edges = lifecycle.transitions.map((transition) => [transition, edgeOf(transition, bridge)] as const);
  const { deadlines, outcome } = openerOf(lifecycle).honest;
  // A contract that is given a span may give back the time that it ends.
  const isEchoed =
    CLOCKS[lifecycle.clock.chosen].isRelative && outcome.outputs.some(({ value }) => isSame(value, deadlines?.fill.at));
  const guards = edges.filter(([{ stage }, edge]) => {
    const [before = true, , after = true] = edge ?? [];
    return stage === "refund" ? !before : !after;
  }).length;
  return {
    isExact: edges.some(([, edge]) => isSharp(edge)),
    support: lifecycle.transitions.length * 10 + guards + Number(isEchoed) * 5,
  };
}

/** With no exact edge, a call that is out of time proves something only if it is accepted far out of time too. */
export function timeDoubtOf(lifecycle: OrderLifecycle, bridge: BridgeUnderTest): string | undefined {
  const { deadlines } = openerOf(lifecycle).honest;
  const unsure = lifecycle.transitions.find((transition) => {
    if (!deadlines || isOpener(transition) || transition.stage === "settlement") return false;
    if (transition.stage === "refund")
      return (
        takesEffect(bridge, scriptNear(transition, -1)) &&
        !takesEffect(bridge, [...leadUpTo(transition), { transition, order: 1 }])
      );
    return (
      takesEffect(bridge, scriptNear(transition, 1)) &&
      !takesEffect(bridge, scriptNear(transition, inUnits(FAR, deadlines.fill.unit)))
    );
  });
  return unsure && `${unsure.name} heeds the time, but not at the deadline as it was read. Set \`clock\` in a suite.`;
}
