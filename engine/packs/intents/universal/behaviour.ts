// What a function is, going by which way it moves tokens.
import { addressOf, type CallError, nameOf } from "../../../core/index.js";
import type { Bridge, Flow } from "./adapter.js";
import { type Deed, isOpener, type Move, openerOf, slotsOf } from "./model.js";
import type { Candidate } from "./orders.js";
import type { Stage } from "./taxonomy.js";

/** Into the contract, from one party to another, out of the contract, or not at all. */
export type Payment = "takes" | "delivers" | "releases" | "none";

/** Leaves out fees and tips. */
function mainFlows({ effect: { flows } }: Deed): Flow[] {
  const largest = flows.reduce((most, { amount }) => (amount > most ? amount : most), 0n);
  return flows.filter(({ amount }) => amount > 0n && amount * 2n >= largest);
}

export function paymentOf(deed: Deed, { self, parties }: Bridge): Payment {
  const flows = mainFlows(deed);
  const contract = addressOf(self);
  const people = Object.values(parties).map(addressOf);
  const isPaid = flows.some(({ from }) => from !== undefined && from !== contract);
  const isPaidOut = flows.some(
    ({ from, to }) =>
      to !== contract && (people.includes(to ?? "") || (from === contract && !isPaid && to !== undefined)),
  );
  return isPaidOut ? (isPaid ? "delivers" : "releases") : isPaid ? "takes" : "none";
}

/** Whether it did what the honest call does. A repeat that moves nothing, or only what was left over, is harmless. */
export function tookEffect(deed: Deed): boolean {
  const [usual] = mainFlows(deed.move.honest);
  if (deed.effect.error) return false;
  return usual ? mainFlows(deed).some(({ amount }) => amount * 2n >= usual.amount) : deed.effect.changedState;
}

/** A deposit that takes no tokens, where a fill pays, only tells of an order that was paid for elsewhere. */
export const isNotice = ({ lane }: Move, bridge: Bridge): boolean =>
  lane.moves.every(({ honest }) => paymentOf(honest, bridge) !== "takes") &&
  lane.moves.some(({ honest }) => paymentOf(honest, bridge) === "delivers");

/** A token's refusal, as for want of funds, says nothing of the bridge's own guards. */
export const isTokensRefusal = (error: CallError | undefined, { tokens, self }: Bridge): boolean =>
  tokens.some((token) => token !== self && nameOf(token) === error?.contract);

/** Who paid the order in. */
export function payerOf({ lane }: Move, bridge: Bridge): string {
  const taking = lane.moves.find(({ honest }) => paymentOf(honest, bridge) === "takes");
  return (taking && mainFlows(taking.honest)[0]?.from) ?? addressOf(bridge.parties.depositor);
}

export function stageOf(move: Move, { given, named }: Candidate, bridge: Bridge): Stage {
  if (given) return given;
  const payment = paymentOf(move.honest, bridge);
  const repays = payment === "releases" && mainFlows(move.honest).every(({ to }) => to === payerOf(move, bridge));
  if (isOpener(move)) {
    if (payment === "takes" || payment === "none") return named === "fill" ? "fill" : "deposit";
    return repays && named !== "fill" ? "refund" : "fill";
  }
  if (payment === "delivers" || slotsOf(move).some(({ role }) => role === "secret")) return "fill";
  const isFunded = paymentOf(openerOf(move.lane).honest, bridge) === "takes";
  // An order may be made by one call and paid for by the next. A solver's bond is no deposit.
  const isDepositors = mainFlows(move.honest)[0]?.from === addressOf(bridge.parties.depositor);
  if (payment === "takes") return !isFunded && isDepositors ? "deposit" : "step";
  if (named === "refund" || named === "fill") return named;
  if (payment === "none") return "step";
  const paysParty = mainFlows(move.honest).some(({ to }) =>
    Object.values(bridge.parties).some((it) => addressOf(it) === to),
  );
  return repays ? "refund" : isFunded || paysParty ? "fill" : "step";
}

/** Where the recipient is paid by another function, one that only releases a deposit repays the solver. */
export function isSettlement(move: Move, all: readonly Move[], bridge: Bridge): boolean {
  const paysRecipient = (it: Move): boolean =>
    it.stage === "fill" && (isOpener(it) || paymentOf(it.honest, bridge) === "delivers");
  const hasSecret = slotsOf(move).some(({ role }) => role === "secret");
  const releases = paymentOf(move.honest, bridge) === "releases";
  return move.stage === "fill" && releases && !isOpener(move) && !hasSecret && all.some(paysRecipient);
}

/** Why it is classed as it is. */
export function conductOf(move: Move): string {
  const { honest, prelude, timing, lane } = move;
  const flows = mainFlows(honest).map(
    ({ from, to }) => `${from === undefined ? "a mint" : nameOf(from)} to ${to === undefined ? "a burn" : nameOf(to)}`,
  );
  const after = [openerOf(lane).name, prelude.chosen?.name, timing.chosen.from !== "opening" && "the deadline"].filter(
    Boolean,
  );
  return [
    flows.length > 0 ? `moves tokens from ${flows.join(", and from ")}` : "moves no tokens, so its name decides",
    isOpener(move) ? move.stage === "fill" && "needs no deposit here" : `after ${after.join(" and ")}`,
  ]
    .filter(Boolean)
    .join("; ");
}
