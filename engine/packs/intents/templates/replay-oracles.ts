// When a call repeats an earlier one for the same order.
import { type Now, spell } from "../../../core/index.js";
import type { NamedValue } from "../../../infer/state/index.js";
import { isSame, scalarKey } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { overdue } from "../calls/clocks.js";
import { fieldsOf } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { paymentOf } from "../calls/payments.js";
import { isPayout, isUntouched, type OrderSituation, type ViolationOracle, type ViolationProof } from "./oracle.js";

/** The earlier call of this order that did the same work. */
function repeated(situation: OrderSituation, bridge: BridgeUnderTest): PerformedCall | undefined {
  const { transition, orderHistory } = situation;
  const payment = paymentOf(transition.honest, bridge);
  const isAlike = ({ transition: it }: PerformedCall): boolean =>
    it === transition ||
    (it.stage === transition.stage && payment !== "none" && paymentOf(it.honest, bridge) === payment);
  // An order that has ended may be forgotten, and its identifier used afresh.
  const hasEnded =
    transition.stage === "deposit" &&
    orderHistory.some((it) => isPayout(it.transition) || it.transition.stage === "refund");
  return isUntouched(situation) && !hasEnded ? orderHistory.findLast(isAlike) : undefined;
}

const hasLapsed = ({ outcome }: PerformedCall, now: Now): boolean =>
  outcome.lapses.some((ledger) => ledger < now.ledger);

/** The ids that the contract returns, or else those that it emits. */
function givenIds({ outcome: { outputs } }: PerformedCall): NamedValue[] {
  const returned = outputs.filter(({ path, value }) => path === "return" && typeof value !== "boolean");
  const named = outputs.filter(
    ({ path, name }) => !path.startsWith("stored") && says(name, "identifier") && !says(name, "about a chain"),
  );
  return returned.length > 0 ? returned : named;
}

/** A place that also has other values, as an index does, may have this one by chance. */
function givesOut({ outcome: { outputs } }: PerformedCall, name: string, value: unknown): boolean {
  const isAlwaysIt = (path: string): boolean => outputs.every((it) => it.path !== path || isSame(it.value, value));
  return outputs.some((it) => it.name === name && isAlwaysIt(it.path));
}

/** Whether the contract took a repeated deposit for another order. */
function isNewOrder(first: PerformedCall, call: PerformedCall): boolean {
  // One signature is consent to one order, whatever the contract calls the second.
  if (call.transition.needsSignature) return false;
  const callers = fieldsOf(call.transition).filter(({ role, name }) => role === "uniqueness" && !says(name, "salt"));
  const isNew = ({ value }: NamedValue): boolean => !givenIds(first).some((it) => isSame(it.value, value));
  if (callers.length === 0) {
    if (givenIds(call).length > 0) return givenIds(call).some(isNew);
    return call.outcome.writtenEntries.some((id) => !first.outcome.writtenEntries.includes(id));
  }
  // A contract may put its own count in place of the caller's id. Each message has a new id, whatever its order has.
  const sent = new Set([...call.values.values()].map(scalarKey));
  // That count may happen to reach the caller's id, so only what both calls give back is the caller's.
  const isEchoed = (id: NamedValue): boolean => sent.has(scalarKey(id.value)) && !isNew(id);
  const own = givenIds(call).filter((id) => !says(id.name, "id of a message") && !isEchoed(id));
  const keepsCallersId = callers.some(
    ({ name, path }) => !says(name, "nonce") && [first, call].every((it) => givesOut(it, name, call.values.get(path))),
  );
  return own.length > 0 && own.every(isNew) && !keepsCallersId;
}

function replayExcuse(call: PerformedCall, bridge: BridgeUnderTest): string | undefined {
  const { transition } = call;
  if (paymentOf(call, bridge) !== "none") return undefined;
  if (transition.stage === "refund")
    return "It moves no tokens, so it may only send a message that the other chain heeds once.";
  // A deposit that takes nothing and is given no identifier may be any function that announces something twice.
  const mayBeNoDeposit =
    transition.stage === "deposit" && !fieldsOf(transition).some(({ role }) => role === "uniqueness");
  return mayBeNoDeposit ? "It moves no tokens and takes no identifier, so it may open no order." : undefined;
}

export function identifierText({ transition, values, outcome }: PerformedCall): string {
  const fields = ["uniqueness", "hashlock"]
    .map((role) => fieldsOf(transition).filter((it) => it.role === role))
    .find((it) => it.length > 0);
  const returned = outcome.outputs.find(({ path }) => path === "return");
  return (
    fields?.map(({ path }) => `${path} = ${spell(values.get(path))}`).join(", ") ??
    (returned ? `the id ${spell(returned.value)}` : "the same arguments")
  );
}

function proveReplay(
  situation: OrderSituation,
  call: PerformedCall,
  bridge: BridgeUnderTest,
): ViolationProof | undefined {
  const first = repeated(situation, bridge) as PerformedCall;
  const ids = fieldsOf(call.transition).filter(({ role }) => role === "uniqueness");
  if (
    first.transition === call.transition &&
    !ids.every(({ path }) => isSame(first.values.get(path), call.values.get(path)))
  )
    return undefined;
  if (call.transition.stage === "deposit" && isNewOrder(first, call)) return undefined;
  const calls =
    first.transition === call.transition
      ? `${call.transition.name} took effect twice`
      : `${first.transition.name} and then ${call.transition.name} took effect`;
  return { text: `${calls} with ${identifierText(call)}`, excuse: replayExcuse(call, bridge) };
}

export const replay: ViolationOracle = {
  applies: (situation, bridge) => {
    const first = repeated(situation, bridge);
    return first !== undefined && !hasLapsed(first, situation.now);
  },
  proof: proveReplay,
};

export const lapsedReplay: ViolationOracle = {
  applies: (situation, bridge) => {
    const first = repeated(situation, bridge);
    return first !== undefined && hasLapsed(first, situation.now);
  },
  proof: (situation, call, bridge) => {
    const first = repeated(situation, bridge) as PerformedCall;
    // The guard has then outlived the order, and the fault, if any, is in the check of the deadline.
    const isOver =
      ["deposit", "fill"].includes(call.transition.stage) &&
      first.deadlines &&
      overdue(first.deadlines.fill, call.now) > 0;
    const proof = isOver ? undefined : proveReplay(situation, call, bridge);
    const lapse = Math.min(...first.outcome.lapses);
    return (
      proof && { text: `${proof.text}, once a temporary entry of the first call had lapsed after ledger ${lapse}` }
    );
  },
};
