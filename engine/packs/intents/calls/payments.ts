// Which way a call moves tokens.
import type { Transfer } from "../../../contract/index.js";
import { addressOf, type CallError, nameOf } from "../../../core/index.js";
import { type BridgeUnderTest, peopleOf } from "../bridge.js";
import type { Transition } from "./lifecycle.js";
import type { PerformedCall } from "./order-call.js";

/** Into the contract, from one party to another, out of the contract, or not at all. */
export type PaymentKind = "takes" | "delivers" | "releases" | "none";

/** Those of at least half the largest, which leaves out fees and tips. */
export function mainTransfers({ outcome: { transfers } }: PerformedCall): Transfer[] {
  const largest = transfers.reduce((most, { amount }) => (amount > most ? amount : most), 0n);
  return transfers.filter(({ amount }) => amount > 0n && amount * 2n >= largest);
}

export function paymentOf(call: PerformedCall, bridge: BridgeUnderTest): PaymentKind {
  const { contract, parties } = bridge;
  const transfers = mainTransfers(call);
  const own = addressOf(contract);
  const people = Object.values(parties).map(addressOf);
  // What comes out of a vault was paid in before.
  const payers = [...peopleOf(bridge), ...call.outcome.authorizers];
  const isPaidIn = transfers.some(({ from = own }) => from !== own && payers.includes(from));
  // What a bridge forwards to a vault as it is paid in is no payout. What it or a vault sends otherwise is, whoever gets it.
  const isPayout = ({ from, to }: Transfer): boolean =>
    to !== undefined && to !== own && (people.includes(to) || (from !== undefined && !isPaidIn));
  if (transfers.some(isPayout)) return isPaidIn ? "delivers" : "releases";
  return isPaidIn ? "takes" : "none";
}

/** Whether it did what the honest call does. A repeat that moves nothing, or only what was left over, is harmless. */
export function tookEffect(call: PerformedCall): boolean {
  const [usual] = mainTransfers(call.transition.honest);
  if (call.outcome.error) return false;
  if (!usual) return call.outcome.changedState;
  // A fee in coin is no payment of an order in tokens.
  const counted = call.transition.honest.outcome.isInCoin ? call.outcome.transfers : call.outcome.tokenTransfers;
  return counted.some(({ amount }) => amount * 2n >= usual.amount);
}

/** A deposit that takes no tokens, where a fill pays, only tells of an order that was paid for elsewhere. */
export const isNotice = ({ lifecycle }: Transition, bridge: BridgeUnderTest): boolean =>
  lifecycle.transitions.every(({ honest }) => paymentOf(honest, bridge) !== "takes") &&
  lifecycle.transitions.some(({ honest }) => paymentOf(honest, bridge) === "delivers");

/** A token's refusal, as for want of funds, says nothing of the bridge's own guards. */
export const isTokensRefusal = (error: CallError | undefined, { tokens, contract }: BridgeUnderTest): boolean =>
  tokens.some((token) => token !== contract && nameOf(token) === error?.contract);

/** Who paid the order in. */
export function payerOf({ lifecycle }: Transition, bridge: BridgeUnderTest): string {
  const taking = lifecycle.transitions.find(({ honest }) => paymentOf(honest, bridge) === "takes");
  return (taking && mainTransfers(taking.honest)[0]?.from) ?? addressOf(bridge.parties.depositor);
}
