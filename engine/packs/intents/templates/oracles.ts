// When a call must be refused, and what proves a violation if it is not.
import { addressOf, nameOf, spell } from "../../../core/index.js";
import { isSame } from "../../../infer/values/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import { type Deadline, overdue, spanText, unitText } from "../calls/clocks.js";
import type { OrderDeadlines } from "../calls/deadlines.js";
import { fieldsOf, isOpener } from "../calls/lifecycle.js";
import type { PerformedCall } from "../calls/order-call.js";
import { isNotice, mainTransfers, payerOf, paymentOf } from "../calls/payments.js";
import type { IntentViolation } from "../taxonomy.js";
import { isPayout, isUntouched, type OrderSituation, type ViolationOracle, type ViolationProof } from "./oracle.js";
import { identifierText, lapsedReplay, replay } from "./replay-oracles.js";
import { standInDoubt } from "./stand-in-doubts.js";
import { guardedSide, OTHER_DESTINATION } from "./tamperings.js";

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
    if (call.tampering?.far)
      return { text: `${call.transition.name} accepted on another chain the very call that was made for this one` };
    if (call.tampering?.isOverwritten) return undefined;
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

const deadlineText = ({ unit, at }: Deadline, bridge: BridgeUnderTest): string =>
  `${unit === "seconds" ? "time" : unitText(unit, bridge)} ${at}`;

const expired: ViolationOracle = {
  applies: (situation) => {
    const { tampering, orderHistory, deadlines, transition, now } = situation;
    if (tampering?.breaks === "deadline") return orderHistory.length === 0;
    return isUntouched(situation) && deadlines !== undefined && overdue(deadlines[transition.heldTo], now) > 0;
  },
  proof: (_, call, bridge) => {
    const { transition, tampering, deadlines, now, outcome, values } = call;
    const path = tampering?.copy?.field.path;
    if (tampering?.isOverwritten) return undefined;
    if (path !== undefined)
      return {
        text: `${transition.name} accepted ${path} = ${spell(values.get(path))}, which has passed`,
        excuse: copyExcuse(call),
      };
    const deadline = (deadlines as OrderDeadlines)[transition.heldTo];
    const payer = payerOf(transition, bridge);
    // Where the depositor is also the one who is paid, it signed as that.
    const isConsented =
      !isOpener(transition) &&
      paymentOf(call, bridge) === "releases" &&
      outcome.authorizers.includes(payer) &&
      mainTransfers(call).some(({ to }) => to !== payer);
    return {
      text: `${transition.name} took effect ${spanText(overdue(deadline, now), deadline.unit, bridge)} after the order's deadline, ${deadlineText(deadline, bridge)}`,
      excuse: isConsented ? "The depositor signed it." : undefined,
    };
  },
};

const earlyRefund: ViolationOracle = {
  applies: (situation) => {
    const { deadlines, now, orderHistory, tampering } = situation;
    const isOpen = orderHistory.every(({ transition }) => !isPayout(transition) && transition.stage !== "refund");
    const isHonest = isUntouched({ ...situation, tampering: tampering?.caller ? undefined : tampering });
    return isHonest && isOpen && deadlines !== undefined && overdue(deadlines.fill, now) < 0;
  },
  proof: (_, { transition, deadlines, now, outcome }, bridge) => {
    const { fill } = deadlines as OrderDeadlines;
    // The rival has no part in the order, so what they can do anyone can.
    const unexcused = [payerOf(transition, bridge), addressOf(bridge.parties.rival)];
    const others = outcome.authorizers.filter((it) => !unexcused.includes(it));
    return {
      text: `${transition.name} took effect ${spanText(-overdue(fill, now), fill.unit, bridge)} before the order's deadline, ${deadlineText(fill, bridge)}`,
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
  proof: (situation, call, bridge) => {
    const first = opposite(situation) as PerformedCall;
    const [{ transition, outcome }, refund] = isPayout(call.transition) ? [call, first] : [first, call];
    const onlyAsks =
      paymentOf(refund, bridge) === "none" &&
      refund.outcome.writtenEntries.length === 0 &&
      `${refund.transition.name} moves no tokens and keeps no record, so it may only ask for a refund.`;
    const sendsWord =
      transition.lifecycle.isLocal &&
      outcome.calledOut &&
      `${transition.name} calls another contract, whose message may be what ends the order.`;
    return {
      text: `${first.transition.name} and then ${call.transition.name} both took effect for the order with ${identifierText(call)}`,
      excuse: transition.mayOnlyReserve
        ? `${transition.name} moves no tokens, and may only reserve the order.`
        : sendsWord || onlyAsks || undefined,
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

/** For a call that took effect where its oracle applies. */
export function proofOf(
  violation: IntentViolation,
  situation: OrderSituation,
  call: PerformedCall,
  bridge: BridgeUnderTest,
): ViolationProof | undefined {
  const proof = ORACLES[violation].proof(situation, call, bridge);
  return proof && proof.excuse === undefined
    ? { ...proof, doubt: standInDoubt(violation, situation, call, bridge) }
    : proof;
}
