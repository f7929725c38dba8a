// Makes one call of an order's life, with its arguments bound to what came before.
import type { CallRequest } from "../../../contract/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import { Unfillable } from "../interface/layout.js";
import { CallDraft } from "./call-draft.js";
import { announcedDeadlines, deadlineFields, deadlineNumber, deadlinesOf } from "./deadlines.js";
import { isOpener } from "./lifecycle.js";
import { type CallHistory, type PerformedCall, historyOf, type PlannedCall } from "./order-call.js";
import { noOutcome, outcomeOf } from "./outcome.js";

const amountsIn = ({ transition, values }: Pick<PerformedCall, "transition" | "values">): bigint[] =>
  transition.plan.layout.fields
    .map(({ role, path }) => role === "amount" && values.get(path))
    .filter((value) => typeof value === "bigint");

export function perform(bridge: BridgeUnderTest, planned: PlannedCall, history: CallHistory): PerformedCall {
  const { transition, order } = planned;
  const { now } = bridge.port;
  const orderHistory = historyOf(history, order);
  const [opening] = orderHistory;
  const repeated = isOpener(transition) ? opening : undefined;
  const earlierOrders = history.filter((call) => call.transition === transition && call.order !== order);
  const draft = new CallDraft(bridge, planned, {
    order,
    now,
    earlier: new Set(earlierOrders.map((call) => call.order)).size,
    solver: bridge.parties[planned.byRival ? "rival" : "solver"],
    opening: isOpener(transition) ? undefined : opening,
    deadlineOf: (field) => deadlineNumber(field, planned, now),
  });
  const call = { ...planned, due: (repeated ?? planned).due, now, deadlines: deadlinesOf(planned, orderHistory, now) };

  let request: CallRequest;
  try {
    request = draft.complete(repeated);
  } catch (thrown) {
    if (!(thrown instanceof Unfillable)) throw thrown;
    return { ...call, request: undefined, values: draft.sent, outcome: noOutcome(transition.name, thrown.message) };
  }
  const amounts = [...amountsIn({ transition, values: draft.sent }), ...(opening ? amountsIn(opening) : [])];
  const outcome = outcomeOf(bridge.port.call(request), amounts, bridge);
  const maySetItsOwn = isOpener(transition) && deadlineFields(transition).length === 0;
  const deadlines = maySetItsOwn ? announcedDeadlines(outcome, now) : call.deadlines;
  return { ...call, request, values: draft.sent, outcome, deadlines };
}
