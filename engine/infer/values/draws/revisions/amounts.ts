// Amounts that fit the state: a part of what the actor holds or has on record, or of what the contract holds.
import type { Random } from "fast-check";
import { addressOf, type Participant } from "../../../../core/chain/participant.js";
import { favouring } from "../../../../core/values/amount.js";
import { pick } from "../../../../core/values/random.js";
import { wordsOf } from "../../../words/split.js";
import { inSixteen } from "./chance.js";
import type { ArgumentSite, DrawnCall } from "./sites.js";
import { storedTokens, tokenSitesIn } from "./token-sites.js";

/** In thousandths. One that is listed twice is twice as likely. */
const SHARES = [1000n, 1000n, 999n, 900n, 750n, 500n, 500n, 333n, 250n, 100n, 100n, 50n, 10n, 10n, 1n];

const shareOf = (whole: bigint, random: Random): bigint => (whole * pick(SHARES, random)) / 1000n || whole;

/** It counts as one random choice, which guidance may then set to whatever the contract compared it with. */
export function drawNumber(site: ArgumentSite, random: Random, draw: (random: Random) => bigint | undefined): void {
  const { form } = site.part;
  if (form.kind !== "integer") return;
  const arbitrary = favouring(form.min, form.max, (source) => draw(source) ?? site.number ?? 0n);
  site.setNumber(arbitrary.generate(random, undefined).value);
}

/** Gives an amount another value of about its size. */
export function vary(site: ArgumentSite, { random }: DrawnCall): void {
  const value = site.number ?? 0n;
  drawNumber(site, random, (source) =>
    inSixteen(11, source) ? shareOf(value, source) : pick([value + 1n, value - 1n, value * 2n, value * 10n], source),
  );
}

/** The token that an amount is in: the one that is named like it, as `token_b` is like `amount_b`, or else the first. */
export function tokenOfAmount(
  { part }: ArgumentSite,
  group: readonly ArgumentSite[],
  drawn: DrawnCall,
): Participant | string | undefined {
  const { state, given } = drawn;
  const beside = tokenSitesIn(group, state);
  const sites = beside.length > 0 ? beside : tokenSitesIn(drawn.sites, state);
  const words = wordsOf(part.name);
  const namesake = sites.find((site) => wordsOf(site.part.name).some((word) => words.includes(word)));
  // A path begins with what goes in, and ends with what comes out.
  const site = namesake ?? sites.at(words.includes("out") ? -1 : 0);
  return (site?.value as Participant | undefined) ?? state.tokens.find((token) => Object.values(given).includes(token));
}

/** @param pools The contracts, other than the one that is called, that hold what the call trades. */
export function fitAmounts(group: readonly ArgumentSite[], pools: readonly string[], drawn: DrawnCall): void {
  const { state, random } = drawn;
  const actor = addressOf(state.actor);

  function fitting(named: Participant | string | undefined, source: Random): bigint | undefined {
    const onRecord = state.stored().numbersOf(actor);
    if (onRecord.length > 0 && inSixteen(6, source)) return shareOf(pick(onRecord, source), source);
    // A contract that is a token of shares is as likely to be asked for those as for what it holds.
    const own = state.isToken(state.address) ? [state.address] : [];
    const tokens = named === undefined ? [...storedTokens(state), ...own] : [named];
    if (tokens.length === 0) return undefined;
    const token = pick(tokens, source);
    const holder = pools.length > 0 ? pick(pools, source) : state.address;
    const held = [state.balanceOf(state.actor, token), state.balanceOf(holder, token)]
      .filter((balance) => balance !== undefined)
      .filter((balance) => balance > 0n)
      .sort((left, right) => Number(left - right));
    // The lesser of the two can be paid in, and also paid out.
    const whole = held.at(inSixteen(14, source) ? 0 : -1);
    return whole === undefined ? undefined : shareOf(whole, source);
  }

  for (const site of group) {
    if (site.part.role !== "amount" || !inSixteen(site.value === undefined ? 10 : 7, random)) continue;
    if (site.value === undefined) site.redraw(random);
    drawNumber(site, random, (source) => fitting(tokenOfAmount(site, group, drawn), source));
  }
}
