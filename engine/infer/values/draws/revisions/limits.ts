// The limits that a caller sets on its own call, made so loose that they do not refuse it.
import { pick } from "../../../../core/values/random.js";
import { SECONDS_PER_LEDGER } from "../../../../core/time/gap.js";
import { meaningOf } from "../../../words/meaning.js";
import { says } from "../../../words/says.js";
import { isShort } from "../../likely/number-roles.js";
import { DAY, HOUR } from "../../likely/number-sources.js";
import { drawNumber, tokenOfAmount } from "./amounts.js";
import { inSixteen } from "./chance.js";
import type { ArgumentSite, DrawnCall } from "./sites.js";

const SPANS_AHEAD = [60, HOUR, DAY, 7 * DAY, 30 * DAY];

export const countsLedgers = ({ part: { form, name } }: ArgumentSite): boolean =>
  form.kind === "integer" && (isShort(form) || meaningOf(name, "number") === "ledger");

function renew(site: ArgumentSite, { state: { now }, random }: DrawnCall): void {
  const present = countsLedgers(site) ? BigInt(now.ledger) : now.timestamp;
  if ((site.number ?? 0n) > present) return;
  const unit = countsLedgers(site) ? SECONDS_PER_LEDGER : 1;
  drawNumber(site, random, (source) => present + BigInt(Math.ceil(pick(SPANS_AHEAD, source) / unit)));
}

/** A contract may take the most that it is allowed to and give back the change, so a ceiling must be affordable. */
function raise(site: ArgumentSite, group: readonly ArgumentSite[], drawn: DrawnCall): void {
  const { state, random } = drawn;
  drawNumber(site, random, (source) => {
    const token = tokenOfAmount(site, group, drawn);
    const held = token === undefined ? state.balance(source, "actor") : state.balanceOf(state.actor, token);
    return held ? held / 4n : undefined;
  });
}

export function loosenLimits(group: readonly ArgumentSite[], drawn: DrawnCall): void {
  for (const site of group) {
    const { role, name } = site.part;
    const isLimit = role === "deadline" || (role !== undefined && says(name, "floor", "ceiling", "slippage"));
    if (!isLimit || !inSixteen(15, drawn.random)) continue;
    if (site.isOptional && (site.value === undefined || inSixteen(12, drawn.random))) site.value = undefined;
    else if (role === "deadline") renew(site, drawn);
    else if (role === "ceiling") raise(site, group, drawn);
    else if (role === "floor" && site.number !== 1n) site.setNumber(0n);
  }
}
