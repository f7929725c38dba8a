// What a function is, going by which way it moves tokens. Its name decides only where that cannot.
import type { Transfer } from "../../../contract/index.js";
import { addressOf, nameOf } from "../../../core/index.js";
import type { BridgeUnderTest } from "../bridge.js";
import { fieldsOf, isOpener, openerOf, type Transition } from "../calls/lifecycle.js";
import { mainTransfers, payerOf, paymentOf } from "../calls/payments.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import type { OrderStage } from "../taxonomy.js";

/** Whether it only gives the deposit back to whoever paid it in. */
function repays(transition: Transition, bridge: BridgeUnderTest): boolean {
  const payer = payerOf(transition, bridge);
  const { honest } = transition;
  return paymentOf(honest, bridge) === "releases" && mainTransfers(honest).every(({ to }) => to === payer);
}

const takesSecret = (transition: Transition): boolean => fieldsOf(transition).some(({ role }) => role === "secret");

function stageOfOpener(transition: Transition, { named }: FunctionCandidate, bridge: BridgeUnderTest): OrderStage {
  if (named === "fill") return "fill";
  const payment = paymentOf(transition.honest, bridge);
  if (payment === "takes" || payment === "none") return "deposit";
  return repays(transition, bridge) ? "refund" : "fill";
}

function stageOfFollower(transition: Transition, { named }: FunctionCandidate, bridge: BridgeUnderTest): OrderStage {
  const payment = paymentOf(transition.honest, bridge);
  const transfers = mainTransfers(transition.honest);
  const isFunded = paymentOf(openerOf(transition.lifecycle).honest, bridge) === "takes";
  if (payment === "delivers" || takesSecret(transition)) return "fill";
  if (payment === "takes") {
    // An order may be made by one call and paid for by the next. A solver's bond is no deposit.
    const isDepositors = transfers[0]?.from === addressOf(bridge.parties.depositor);
    return !isFunded && isDepositors ? "deposit" : "step";
  }
  if (named === "refund" || named === "fill") return named;
  if (payment === "none") return "step";
  if (repays(transition, bridge)) return "refund";
  const paysParty = transfers.some(({ to }) => Object.values(bridge.parties).some((it) => addressOf(it) === to));
  return isFunded || paysParty ? "fill" : "step";
}

export function stageOf(transition: Transition, candidate: FunctionCandidate, bridge: BridgeUnderTest): OrderStage {
  if (candidate.given) return candidate.given;
  return isOpener(transition)
    ? stageOfOpener(transition, candidate, bridge)
    : stageOfFollower(transition, candidate, bridge);
}

/** Where the recipient is paid by another function, one that only releases a deposit repays the solver. */
export function isSettlement(transition: Transition, all: readonly Transition[], bridge: BridgeUnderTest): boolean {
  if (transition.stage !== "fill" || isOpener(transition) || takesSecret(transition)) return false;
  const paysRecipient = (it: Transition): boolean =>
    it.stage === "fill" && (isOpener(it) || paymentOf(it.honest, bridge) === "delivers");
  return paymentOf(transition.honest, bridge) === "releases" && all.some(paysRecipient);
}

const transferText = ({ from, to }: Transfer): string =>
  `${from === undefined ? "a mint" : nameOf(from)} to ${to === undefined ? "a burn" : nameOf(to)}`;

/** Why it is classed as it is, for the report. */
export function reasonForStage(transition: Transition): string {
  const { honest, prerequisite, timing, lifecycle, stage } = transition;
  const transfers = mainTransfers(honest).map(transferText);
  const moves =
    transfers.length > 0
      ? `moves tokens from ${transfers.join(", and from ")}`
      : "moves no tokens, so its name decides";
  if (isOpener(transition)) return stage === "fill" ? `${moves}; needs no deposit here` : moves;
  const after = [openerOf(lifecycle).name];
  if (prerequisite.chosen) after.push(prerequisite.chosen.name);
  if (timing.chosen.from !== "opening") after.push("the deadline");
  return `${moves}; after ${after.join(" and ")}`;
}
