// An earlier accepted call of the same function, made the actor's own and changed in a place or two. One call that
// works is thereby a way to many.
import type { AcceptedCall } from "../../../../core/chain/accepted-calls.js";
import { addressOf, isParticipant, type Participant } from "../../../../core/chain/participant.js";
import { pick } from "../../../../core/values/random.js";
import { isLeaf } from "../../walk.js";
import { drawNumber, vary } from "./amounts.js";
import { inSixteen } from "./chance.js";
import { countsLedgers } from "./limits.js";
import { recast } from "./recast.js";
import { allSites, type ArgumentSite, type DrawnCall } from "./sites.js";
import { holdsToken, storedTokens } from "./token-sites.js";

/** The very same call again is how a replay is found. */
const CHANGES = [0, 1, 1, 1, 1, 1, 2, 2];

const isAddress = (value: unknown): value is Participant | string => isParticipant(value) || typeof value === "string";

/** Whoever stood where the suite now puts the actor, or else signed first. */
function callerOf({ call, args }: AcceptedCall, { given, state }: DrawnCall): string | undefined {
  const name = Object.keys(given).find((it) => given[it] === state.actor);
  const named = name === undefined ? undefined : args[name];
  return isAddress(named) ? addressOf(named) : call.auth[0]?.signer;
}

/** The two change places, so that a payment to another does not become one to oneself. */
function swapCaller(sites: readonly ArgumentSite[], caller: string, { state }: DrawnCall): void {
  const actor = addressOf(state.actor);
  for (const site of sites) {
    const { part, value } = site;
    if (part.form.kind !== "address" || !isAddress(value)) continue;
    if (addressOf(value) === caller) site.value = state.spelling(actor);
    else if (addressOf(value) === actor) site.value = state.spelling(caller);
  }
}

/** A moment that lay ahead then lies as far ahead now. */
function renewMoments(sites: readonly ArgumentSite[], { call }: AcceptedCall, { state }: DrawnCall): void {
  for (const site of sites) {
    const { part, number } = site;
    if (number === undefined || (part.role !== "deadline" && part.role !== "moment")) continue;
    const unit = countsLedgers(site) ? "ledger" : "timestamp";
    const then = BigInt(call.now[unit]);
    if (number >= then) site.setNumber(number + BigInt(state.now[unit]) - then);
  }
}

/** What was accepted says more of a part than its name does: an address that was a token stays one. */
function change(site: ArgumentSite, drawn: DrawnCall): void {
  const { state, random } = drawn;
  const { part, number } = site;
  if (holdsToken(site, state)) {
    const stored = storedTokens(state);
    const tokens = stored.length > 1 && inSixteen(12, random) ? stored : state.tokens.map(addressOf);
    site.value = state.spelling(pick(tokens, random));
  } else if (part.role === "amount" && number !== undefined && inSixteen(8, random)) vary(site, drawn);
  else if (part.role === "id" && number !== undefined && inSixteen(6, random))
    drawNumber(site, random, () => number + 1n);
  else site.redraw(random);
}

/** Amounts and selectors are what a call most often varies by, and a whole list or struct least. */
function ticketsOf(site: ArgumentSite): ArgumentSite[] {
  const { form, role } = site.part;
  if (role === "amount" || role === "selector") return Array<ArgumentSite>(6).fill(site);
  return isLeaf(form) ? [site, site] : [site];
}

export const earlierCallsOf = ({ called, state }: DrawnCall): AcceptedCall[] =>
  state.earlierCalls.filter(({ call }) => call.function === called.name && call.contract === state.address);

export function repeatCall(earlier: AcceptedCall, drawn: DrawnCall): void {
  const { sites, random } = drawn;
  for (const site of sites) {
    const source = earlier.args[site.part.name];
    const made = site.isOptional && source === undefined ? { value: undefined } : recast(site.part, source, drawn);
    if (made) site.value = made.value;
  }
  const copied = allSites(sites);
  const caller = callerOf(earlier, drawn);
  const isAnActor = drawn.state.actors.some((actor) => addressOf(actor) === caller);
  if (caller !== undefined && isAnActor && inSixteen(14, random)) swapCaller(copied, caller, drawn);
  if (inSixteen(14, random)) renewMoments(copied, earlier, drawn);
  for (let left = pick(CHANGES, random); left > 0; left--)
    change(pick(allSites(sites).flatMap(ticketsOf), random), drawn);
}
