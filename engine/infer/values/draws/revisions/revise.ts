// Makes arguments that were drawn one by one agree with each other and with the state. Each revision is left out of
// some draws, so that a call that is right in all but one way is common too.
import { ScriptedRandom } from "../../../../core/guide/script.js";
import { pick } from "../../../../core/values/random.js";
import { SELECTOR_VALUES } from "../../likely/number-roles.js";
import { balanceWeights, orderSeries } from "./agreement.js";
import { fitAmounts } from "./amounts.js";
import { inSixteen } from "./chance.js";
import { fillFromRows } from "./fill-from-rows.js";
import { loosenLimits } from "./limits.js";
import { earlierCallsOf, repeatCall } from "./repeat-call.js";
import { allSites, type ArgumentSite, type DrawnCall, groupsOf } from "./sites.js";
import { spoilOnePart } from "./spoil.js";
import { chooseTokens } from "./tokens.js";

/** In sixteen draws. The first two are of all draws, and each of the others of those that come to it. */
const ODDS = { asDrawn: 3, repeated: 4, oneRequest: 12, eachRevision: 14, spoiled: 2 };

const isListOfRequests = ({ part: { form, parts } }: ArgumentSite): boolean =>
  form.kind === "list" && ["record", "union"].includes(parts[0]?.form.kind ?? "");

/** One bad item refuses the whole list. A list that goes with it, item for item, is cut too. */
function keepOneRequest({ sites, random }: DrawnCall): void {
  const requests = sites.find(isListOfRequests);
  if (!requests || !inSixteen(ODDS.oneRequest, random)) return;
  const { length } = requests.children;
  for (const site of sites) {
    const [item] = site.part.parts;
    if (site.part.form.kind !== "list" || !item || site.children.length !== length) continue;
    site.value = [length > 0 ? site.children[0]?.value : item.arbitrary.generate(random, undefined).value];
  }
}

function makeAgree(drawn: DrawnCall): void {
  const { sites, random } = drawn;
  const isApplied = (): boolean => inSixteen(ODDS.eachRevision, random);
  keepOneRequest(drawn);
  const pools = isApplied() ? chooseTokens(sites, drawn) : [];
  for (const group of groupsOf(sites)) {
    fitAmounts(group, pools, drawn);
    loosenLimits(group, drawn);
    if (isApplied()) orderSeries(group);
  }
  if (isApplied()) balanceWeights(sites, random);
  // Last, since a record may be refused unless every field is as it was stored.
  fillFromRows(sites, drawn);
}

/** Each action that the call selects, such as `requests.0.kind=4`. */
function selectionsIn(sites: readonly ArgumentSite[]): string[] {
  return allSites(sites).flatMap(({ part, value, number }) => {
    const isSelector = part.role === "selector" && number !== undefined && number >= 0 && number < SELECTOR_VALUES;
    if (isSelector || (part.form.kind === "enum" && value !== undefined)) return `${part.path}=${value as string}`;
    return part.cases && value !== undefined ? `${part.path}=${(value as { tag: string }).tag}` : [];
  });
}

export function revise(drawn: DrawnCall): void {
  const { random } = drawn;
  const recording = random instanceof ScriptedRandom ? random : undefined;
  // Choices that end here are those of a whole step, which is played as it was.
  const roll = recording?.isAtEndOfScript ? 0 : random.nextInt(0, 15);
  if (roll >= ODDS.asDrawn) {
    const earlier = roll < ODDS.asDrawn + ODDS.repeated ? earlierCallsOf(drawn) : [];
    if (earlier.length > 0) repeatCall(pick(earlier, random), drawn);
    else makeAgree(drawn);
    if (inSixteen(ODDS.spoiled, random)) spoilOnePart(drawn);
  }
  recording?.selections.push(...selectionsIn(drawn.sites));
}
