// The calls of the present case that took effect, which later steps and the invariants are bound to.
import { inspect } from "node:util";
import type { Moment } from "../../../core/index.js";
import type { Deadline } from "../calls/clocks.js";
import type { CallHistory, PerformedCall } from "../calls/order-call.js";

interface CallLogState {
  readonly history: CallHistory;
  /** The last call that was not refused, whether or not it took effect. */
  readonly latest: PerformedCall | undefined;
}

/** A function, since a ghost is saved by walking all that it holds, and a call leads to the whole analysis. */
export type CallLog = () => CallLogState;

export function callLogOf(state: CallLogState): CallLog {
  const summary = (): string =>
    state.history.map(({ transition, order }) => `${transition.name} of order ${order}`).join(", ");
  return Object.assign(() => state, { [inspect.custom]: summary });
}

/** The deadlines and lapses that a gap might aim at. */
export function momentsIn(log: CallLog): Moment[] {
  // A moment in seconds is a bigint, and one in ledgers a number.
  const momentOf = ({ unit, at }: Deadline): Moment => (unit === "seconds" ? at : Number(at));
  return log().history.flatMap(({ deadlines, outcome }) => {
    const ends = deadlines ? [momentOf(deadlines.fill), momentOf(deadlines.last)] : [];
    return [...ends, ...outcome.lapses];
  });
}
