// What a function is, going by which way it moves tokens. Its name decides only where that cannot.
import type { FunctionFacts, Transfer } from "../../../contract/index.js";
import { addressOf, nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import type { PerformedCall } from "../calls/order-call.js";
import type { BridgeUnderTest } from "../bridge.js";
import { fieldsOf, isOpener, openerOf, type Transition } from "../calls/lifecycle.js";
import { mainTransfers, payerOf, paymentOf, tookEffect } from "../calls/payments.js";
import { honestCall, lastOf, leadUpTo } from "../calls/rehearsal.js";
import type { FunctionCandidate } from "../interface/candidates.js";
import { collects } from "../interface/rules.js";
import type { OrderStage } from "../taxonomy.js";

const MOST_NAMES = 3;

/** Whether it only gives the deposit back to whoever paid it in. */
function repays(transition: Transition, bridge: BridgeUnderTest): boolean {
  const payer = payerOf(transition, bridge);
  const { honest } = transition;
  return paymentOf(honest, bridge) === "releases" && mainTransfers(honest).every(({ to }) => to === payer);
}

const takesSecret = (transition: Transition): boolean => fieldsOf(transition).some(({ role }) => role === "secret");

/** Whether a stand-in had to send the call. It takes the place of a messenger. */
export const isByMessenger = ({ request }: PerformedCall, { port }: BridgeUnderTest): boolean =>
  request?.sender !== undefined && (port.isIdleAt?.(request.sender) ?? false);

/** A fill that only a stored contract may make is gated, and is no message. */
const isTold = ({ name, honest }: Transition, { named }: FunctionCandidate, bridge: BridgeUnderTest): boolean =>
  named === "message handler" || (isByMessenger(honest, bridge) && !says(name, "delivery"));

function stageOfOpener(transition: Transition, candidate: FunctionCandidate, bridge: BridgeUnderTest): OrderStage {
  const payment = paymentOf(transition.honest, bridge);
  if (isTold(transition, candidate, bridge) && payment !== "delivers") return "message handler";
  if (candidate.named === "fill") return "fill";
  // One that sets a hashlock may also pay a part out at once.
  if (fieldsOf(transition).some(({ role }) => role === "hashlock") && !takesSecret(transition)) return "deposit";
  if (payment === "takes" || payment === "none") return "deposit";
  return repays(transition, bridge) ? "refund" : "fill";
}

/** Whether it pays the same address whoever the order is for, as where one solver buys an order from another. */
function paysAnother(transition: Transition, bridge: BridgeUnderTest): boolean {
  const { rival } = bridge.parties;
  const recipients = fieldsOf(openerOf(transition.lifecycle)).filter(({ role }) => role === "recipient");
  const tampering = {
    name: "another recipient",
    edits: new Map(recipients.map(({ path }) => [path, (): unknown => rival])),
  };
  const call = lastOf(bridge, [...leadUpTo(transition, 1, { tampering }), honestCall(transition)]);
  return (
    recipients.length > 0 &&
    call !== undefined &&
    tookEffect(call) &&
    mainTransfers(call).every(({ to }) => to !== addressOf(rival))
  );
}

function stageOfFollower(transition: Transition, candidate: FunctionCandidate, bridge: BridgeUnderTest): OrderStage {
  const { named } = candidate;
  const payment = paymentOf(transition.honest, bridge);
  const transfers = mainTransfers(transition.honest);
  const isFunded = paymentOf(openerOf(transition.lifecycle).honest, bridge) === "takes";
  if (takesSecret(transition)) return "fill";
  if (payment === "delivers")
    return says(transition.name, "completion") || !paysAnother(transition, bridge) ? "fill" : "step";
  if (payment === "takes") {
    // An order may be made by one call and paid for by the next. A solver's bond is no deposit.
    const isDepositors = transfers[0]?.from === addressOf(bridge.parties.depositor);
    return !isFunded && isDepositors ? "deposit" : "step";
  }
  if (isTold(transition, candidate, bridge)) {
    if (payment === "none") return "message handler";
    return repays(transition, bridge) ? "refund" : "settlement";
  }
  const mustWait = transition.timing.chosen.from !== "opening";
  if (mustWait && repays(transition, bridge)) return "refund";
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

/** Where the recipient is paid by another function or on another chain, one that only releases a deposit repays the solver. */
export function isSettlement(transition: Transition, all: readonly Transition[], bridge: BridgeUnderTest): boolean {
  if (transition.stage !== "fill" || isOpener(transition) || takesSecret(transition)) return false;
  const paysRecipient = (it: Transition): boolean =>
    it.stage === "fill" && (isOpener(it) || paymentOf(it.honest, bridge) === "delivers");
  // An order for another chain is filled there, whatever this contract has.
  const namesDestination = (it: Transition): boolean =>
    it.stage === "deposit" && fieldsOf(it).some(({ role }) => role === "destination chain");
  const opener = openerOf(transition.lifecycle);
  // One deposit may be told only the hash of the route that another spells out.
  const deposits = collects(transition.name) ? all : [opener];
  const isForElsewhere =
    opener.stage === "deposit" &&
    !transition.lifecycle.isLocal &&
    deposits.some(namesDestination) &&
    !says(transition.name, "delivery");
  return paymentOf(transition.honest, bridge) === "releases" && (all.some(paysRecipient) || isForElsewhere);
}

const transferText = ({ from, to }: Transfer): string =>
  `${from === undefined ? "a mint" : nameOf(from)} to ${to === undefined ? "a burn" : nameOf(to)}`;

/** What a function's source shows, for the report. */
export function factsText({ moves, writes, emits }: FunctionFacts): string {
  const listed = (verb: string, names: readonly string[]): string[] =>
    names.length > 0 ? [`${verb} ${names.slice(0, MOST_NAMES).join(", ")}`] : [];
  const own = writes.filter((name) => !says(name, "lock against re-entry"));
  return [...moves.map((move) => `${move} tokens`), ...listed("writes", own), ...listed("emits", emits)].join("; ");
}

/** A deposit that keeps no record, and has another contract do the work. */
const isAdapter = ({ stage, honest: { outcome } }: Transition, { port, contract }: BridgeUnderTest): boolean =>
  stage === "deposit" &&
  outcome.writtenEntries.length === 0 &&
  outcome.calledOut &&
  port.hasSender &&
  (outcome.standInCalls.length > 0 || outcome.transfers.some(({ from }) => from === addressOf(contract)));

/** Why it is classed as it is, for the report. */
export function reasonForStage(transition: Transition, bridge: BridgeUnderTest): string {
  const facts = bridge.source.get(transition.name);
  return [
    movesText(transition),
    isAdapter(transition, bridge) && "an adapter, which passes the order on",
    facts && factsText({ ...facts, moves: [] }),
  ]
    .filter(Boolean)
    .join("; ");
}

function movesText(transition: Transition): string {
  const { honest, prerequisite, timing, lifecycle, stage } = transition;
  const transfers = [...new Set(mainTransfers(honest).map(transferText))];
  const { isInCoin, tokenTransfers } = honest.outcome;
  const what = isInCoin ? `${tokenTransfers.length > 0 ? "tokens and " : ""}coin` : "tokens";
  const moves =
    transfers.length > 0
      ? `moves ${what} from ${transfers.join(", and from ")}`
      : "moves no tokens, so its name decides";
  if (isOpener(transition)) return stage === "fill" ? `${moves}; needs no deposit here` : moves;
  const after = [openerOf(lifecycle).name];
  if (prerequisite.chosen) after.push(prerequisite.chosen.name);
  if (timing.chosen.from !== "opening") after.push("the deadline");
  return `${moves}; after ${after.join(" and ")}`;
}
