// When a call must be refused, and what proves a violation if it is not.
import { nameOf, type Now, spell } from "../../../core/index.js";
import { isSame, scalarKey } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import { type Deadline, overdue, spanText } from "../calls/clocks.js";
import type { OrderDeadlines } from "../calls/deadlines.js";
import { fieldsOf, isOpener, type Transition } from "../calls/lifecycle.js";
import type { CallHistory, PerformedCall, PlannedCall } from "../calls/order-call.js";
import { isNotice, payerOf, paymentOf } from "../calls/payments.js";
import type { IntentViolation } from "../taxonomy.js";
import { guardedSide, OTHER_DESTINATION } from "./tamperings.js";

/** A call that is about to be made, with what its order has been through. */
export interface OrderSituation extends PlannedCall {
  readonly orderHistory: CallHistory;
  readonly now: Now;
  readonly deadlines: OrderDeadlines | undefined;
}

export interface ViolationProof {
  readonly text: string;
  /** Why it may be as intended. It is then only a warning. */
  readonly excuse?: string;
}

export interface ViolationOracle {
  readonly applies: (situation: OrderSituation, bridge: BridgeUnderTest) => boolean;
  /** Undefined where accepting the call was harmless. */
  readonly proof: (
    situation: OrderSituation,
    call: PerformedCall,
    bridge: BridgeUnderTest,
  ) => ViolationProof | undefined;
}

const isUntouched = ({ orderHistory, tampering }: OrderSituation): boolean =>
  !tampering && orderHistory.every((call) => !call.tampering);
export const isPayout = ({ stage }: Transition): boolean => stage === "fill" || stage === "settlement";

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

/** What the contract itself tells an order by. */
function givenIdentifier({ outcome: { outputs, writtenEntries } }: PerformedCall): string[] {
  const returned = outputs.filter(({ path, value }) => path === "return" && typeof value !== "boolean");
  const named = outputs.filter(
    ({ path, name }) => !path.startsWith("stored") && says(name, "identifier") && !says(name, "about a chain"),
  );
  return [returned, named].find((it) => it.length > 0)?.map(({ value }) => scalarKey(value)) ?? [...writtenEntries];
}

function identifierText({ transition, values, outcome }: PerformedCall): string {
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
  // With no identifier of the caller's, a deposit that the contract numbers afresh is a new order.
  const isCallers = ids.some(({ name }) => !says(name, "salt"));
  const isFresh = givenIdentifier(call).some((it) => !givenIdentifier(first).includes(it));
  if (call.transition.stage === "deposit" && !isCallers && isFresh) return undefined;
  const calls =
    first.transition === call.transition
      ? `${call.transition.name} took effect twice`
      : `${first.transition.name} and then ${call.transition.name} took effect`;
  // A deposit that takes nothing and is given no identifier may be any function that announces something twice.
  const mayBeNoDeposit = call.transition.stage === "deposit" && ids.length === 0 && paymentOf(call, bridge) === "none";
  return {
    text: `${calls} with ${identifierText(call)}`,
    excuse: mayBeNoDeposit ? "It moves no tokens and takes no identifier, so it may open no order." : undefined,
  };
}

const replay: ViolationOracle = {
  applies: (situation, bridge) => {
    const first = repeated(situation, bridge);
    return first !== undefined && !hasLapsed(first, situation.now);
  },
  proof: proveReplay,
};

const lapsedReplay: ViolationOracle = {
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

/** The values that tampering put in a call, beside those that the honest call had. */
function tamperedValuesText(
  { transition, tampering, values }: PerformedCall,
  roles?: readonly string[],
): string | undefined {
  const changed = fieldsOf(transition).filter(
    ({ path, role }) =>
      tampering?.edits.has(path) &&
      (roles?.includes(role) ?? true) &&
      values.has(path) &&
      !isSame(values.get(path), transition.honest.values.get(path)),
  );
  const texts = changed.map(
    ({ path }) =>
      `${path} = ${spell(values.get(path))}, where the honest call has ${spell(transition.honest.values.get(path))}`,
  );
  return texts.join(", and ") || undefined;
}

const copyExcuse = ({ tampering }: PerformedCall): string | undefined =>
  tampering?.copy?.isHint ? "Only the envelope's copy was changed, and the contract may never use that." : undefined;

const wrongChain: ViolationOracle = {
  applies: ({ tampering, orderHistory, transition }) => {
    const tampered = orderHistory.filter((call) => call.tampering);
    if (tampering) return tampering.breaks === "chain" && tampered.length === 0;
    return (
      transition.stage === "fill" && tampered.length === 1 && orderHistory[0]?.tampering?.name === OTHER_DESTINATION
    );
  },
  proof: ({ orderHistory: [opening] }, call) => {
    const cause = call.tampering ? call : (opening as PerformedCall);
    const values = tamperedValuesText(cause, [guardedSide(call.transition)]);
    const what = cause === call ? "" : `an order that ${cause.transition.name} was given with `;
    return values === undefined
      ? undefined
      : {
          text: `${call.transition.name} accepted ${what}${values}. At most one of them is this chain`,
          excuse: copyExcuse(call),
        };
  },
};

const deadlineText = ({ unit, at }: Deadline): string => `${unit === "seconds" ? "time" : "ledger"} ${at}`;

const expired: ViolationOracle = {
  applies: (situation) => {
    const { tampering, orderHistory, deadlines, transition, now } = situation;
    if (tampering?.breaks === "deadline") return orderHistory.length === 0;
    return isUntouched(situation) && deadlines !== undefined && overdue(deadlines[transition.heldTo], now) > 0;
  },
  proof: (_, call, bridge) => {
    const { transition, tampering, deadlines, now, outcome, values } = call;
    const path = tampering?.copy?.field.path;
    if (path !== undefined)
      return {
        text: `${transition.name} accepted ${path} = ${spell(values.get(path))}, which has passed`,
        excuse: copyExcuse(call),
      };
    const deadline = (deadlines as OrderDeadlines)[transition.heldTo];
    const isConsented =
      !isOpener(transition) &&
      paymentOf(call, bridge) === "releases" &&
      outcome.authorizers.includes(payerOf(transition, bridge));
    return {
      text: `${transition.name} took effect ${spanText(overdue(deadline, now), deadline.unit)} after the order's deadline, ${deadlineText(deadline)}`,
      excuse: isConsented ? "The depositor signed it." : undefined,
    };
  },
};

const earlyRefund: ViolationOracle = {
  applies: (situation) => {
    const { deadlines, now, orderHistory } = situation;
    const isOpen = orderHistory.every(
      ({ transition }) => transition.stage === "deposit" || transition.stage === "step",
    );
    return isUntouched(situation) && isOpen && deadlines !== undefined && overdue(deadlines.fill, now) < 0;
  },
  proof: (_, { transition, deadlines, now, outcome }, bridge) => {
    const { fill } = deadlines as OrderDeadlines;
    const others = outcome.authorizers.filter((it) => it !== payerOf(transition, bridge));
    return {
      text: `${transition.name} took effect ${spanText(-overdue(fill, now), fill.unit)} before the order's deadline, ${deadlineText(fill)}`,
      excuse: isNotice(transition, bridge)
        ? "No tokens are held here."
        : others.length > 0
          ? `It needed the signature of ${others.map(nameOf).join(" and ")}.`
          : undefined,
    };
  },
};

function opposite(situation: OrderSituation): PerformedCall | undefined {
  const isOpposite = ({ transition }: PerformedCall): boolean =>
    situation.transition.stage === "refund" ? isPayout(transition) : transition.stage === "refund";
  const all = isUntouched(situation) ? situation.orderHistory.filter(isOpposite) : [];
  return all.find(({ transition }) => !transition.mayOnlyReserve) ?? all[0];
}

const fillAndRefund: ViolationOracle = {
  applies: (situation) => opposite(situation) !== undefined,
  proof: (situation, call) => {
    const first = opposite(situation) as PerformedCall;
    const { transition, outcome } = isPayout(call.transition) ? call : first;
    const sendsWord =
      transition.lifecycle.isLocal &&
      outcome.calledOut &&
      `${transition.name} calls another contract, whose message may be what ends the order.`;
    return {
      text: `${first.transition.name} and then ${call.transition.name} both took effect for the order with ${identifierText(call)}`,
      excuse: transition.mayOnlyReserve
        ? `${transition.name} moves no tokens, and may only reserve the order.`
        : sendsWord || undefined,
    };
  },
};

const wrongPreimage: ViolationOracle = {
  applies: ({ tampering, orderHistory }) =>
    tampering?.breaks === "preimage" && orderHistory.every((call) => !call.tampering),
  proof: (_, call) => {
    const values = tamperedValuesText(call);
    return values === undefined ? undefined : { text: `${call.transition.name} accepted ${values}` };
  },
};

export const ORACLES: Readonly<Record<IntentViolation, ViolationOracle>> = {
  deposit_replay: replay,
  deposit_wrong_chain: wrongChain,
  deposit_expired: expired,
  fill_replay: replay,
  fill_wrong_chain: wrongChain,
  fill_expired: expired,
  wrong_preimage: wrongPreimage,
  early_refund: earlyRefund,
  refund_replay: replay,
  fill_and_refund: fillAndRefund,
  lapsed_replay: lapsedReplay,
};
