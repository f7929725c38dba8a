// Fills fields together from one stored record or one earlier call.
import { pick } from "../../../../core/values/random.js";
import { vary } from "./amounts.js";
import { inSixteen } from "./chance.js";
import { type ChosenRow, chooseRow, givenValuesOf } from "./choose-row.js";
import { matchRow } from "./match-row.js";
import { recast } from "./recast.js";
import type { ArgumentSite, DrawnCall } from "./sites.js";

/** In sixteen draws. */
const ODDS = { whenNeeded: 12, otherwise: 4, oneFieldAstray: 3, anotherAmount: { whenNeeded: 3, otherwise: 12 } };

/** Gives the sites that it filled. */
function fillFrom({ row, isNeeded }: ChosenRow, sites: readonly ArgumentSite[], drawn: DrawnCall): ArgumentSite[] {
  const { state, random } = drawn;
  const parts = sites.map(({ part }) => part);
  const matches = matchRow(parts, row, sites === drawn.sites ? givenValuesOf(drawn) : [], state.isToken);
  // A contract should refuse a record of which one field is wrong, and that needs trying too.
  const astray = matches.length > 1 && inSixteen(ODDS.oneFieldAstray, random) ? pick(matches, random) : undefined;
  return matches.flatMap((match) => {
    const site = sites[match.at] as ArgumentSite;
    const made = match === astray ? undefined : recast(site.part, match.cell.value, drawn);
    if (!made) return [];
    site.value = made.value;
    const odds = ODDS.anotherAmount[isNeeded ? "whenNeeded" : "otherwise"];
    if (site.part.role === "amount" && inSixteen(odds, random)) vary(site, drawn);
    return site;
  });
}

/** The groups of fields that lie directly within a site: its own, or those of each of its items. */
const groupsIn = (site: ArgumentSite): ArgumentSite[][] =>
  site.part.form.kind === "record" ? [site.children] : site.children.flatMap(groupsIn);

/** A lone amount needs no row. */
const mayNeedRow = ([first, second]: readonly ArgumentSite[]): boolean =>
  second !== undefined || (first !== undefined && first.part.role !== "amount");

/** Fills these fields from one row, and then each struct that is left from a row of its own. */
export function fillFromRows(sites: readonly ArgumentSite[], drawn: DrawnCall): void {
  const roll = mayNeedRow(sites) ? drawn.random.nextInt(0, 15) : Infinity;
  const parts = sites.map(({ part }) => part);
  const chosen = roll < ODDS.whenNeeded ? chooseRow(parts, drawn) : undefined;
  const filled = chosen && (chosen.isNeeded || roll < ODDS.otherwise) ? fillFrom(chosen, sites, drawn) : [];
  for (const site of sites) {
    if (!filled.includes(site)) for (const group of groupsIn(site)) fillFromRows(group, drawn);
  }
}
