// Makes one part of a likely call hostile. A missing check shows only in a call that passes all the others.
import { isParticipant, type Participant } from "../../../../core/chain/participant.js";
import { coin, pick } from "../../../../core/values/random.js";
import { extreme } from "../../likely/number-sources.js";
import { drawNumber } from "./amounts.js";
import { allSites, type ArgumentSite, type DrawnCall } from "./sites.js";

/** Gives it another address that the call has, of its own kind: a payment to oneself, or a token swapped for itself. */
function repeatAddress(site: ArgumentSite, all: readonly ArgumentSite[], { given, state, random }: DrawnCall): void {
  const isToken = state.isToken(site.value as Participant | string);
  const drawn = all.filter((it) => it !== site && it.part.form.kind === "address").map(({ value }) => value);
  const others = [...drawn, ...Object.values(given)]
    .filter((value) => isParticipant(value) || state.world.port.addresses.isAddress(value))
    .filter((address) => state.isToken(address) === isToken);
  if (others.length > 0) site.value = pick(others, random);
}

function spoilAmount(site: ArgumentSite, { state, random }: DrawnCall): void {
  const { form } = site.part;
  const value = site.number ?? 0n;
  if (form.kind !== "integer") return;
  drawNumber(site, random, (source) => {
    if (form.min < 0n && coin(source)) return pick([-value, -value, -1n], source);
    return coin(source) ? pick([0n, 1n], source) : extreme(source, state, form);
  });
}

export function spoilOnePart(drawn: DrawnCall): void {
  const all = allSites(drawn.sites).filter(({ value }) => value !== undefined);
  const open = all.filter(({ part }) => part.role === "amount" || part.form.kind === "address");
  if (open.length === 0) return;
  const site = pick(open, drawn.random);
  if (site.part.form.kind === "address") repeatAddress(site, all, drawn);
  else spoilAmount(site, drawn);
}
