// Numbers that must agree with each other: a series that rises, a minimum below its maximum, weights that add up.
import type { Random } from "fast-check";
import { pick } from "../../../../core/values/random.js";
import { says, type Topic, wordsAbout } from "../../../words/says.js";
import { wordsOf } from "../../../words/split.js";
import type { LivePart } from "../live-of.js";
import { allSites, type ArgumentSite } from "./sites.js";

/** What weights may have to add up to: in basis points, in percent, and in fractions of seven and eighteen decimals. */
const WHOLES = [10_000n, 10_000n, 100n, 10n ** 7n, 10n ** 7n, 10n ** 18n];

/** Where a word puts its field in a series. One with no such word lies between the bounds, as `util` is below `max_util`. */
const RANKS: readonly (readonly [Topic, number])[] = [
  ["lower end", -1],
  ["first of a series", 1],
  ["second of a series", 2],
  ["third of a series", 3],
  ["upper end", Infinity],
];

interface SeriesPlace {
  /** The name without the word that ranks it. */
  readonly series: string;
  readonly rank: number;
}

const places = new WeakMap<LivePart, SeriesPlace>();

function placeOf(name: string): SeriesPlace {
  const words = wordsOf(name);
  for (const [topic, rank] of RANKS) {
    const word = wordsAbout(name, topic);
    if (word !== undefined) return { series: words.filter((it) => it !== word).join("_"), rank };
  }
  const [, stem, digits] = /^(.*?)_?(\d+)$/.exec(words.join("_")) ?? [];
  return stem === undefined ? { series: words.join("_"), rank: 0 } : { series: stem, rank: Number(digits) };
}

function seriesPlaceOf({ part }: ArgumentSite): SeriesPlace {
  const place = places.get(part) ?? placeOf(part.name);
  places.set(part, place);
  return place;
}

function putInOrder(sites: readonly ArgumentSite[]): void {
  const values = sites.map((site) => site.number as bigint).sort((left, right) => Number(left - right));
  const ranked = sites.toSorted((left, right) => seriesPlaceOf(left).rank - seriesPlaceOf(right).rank || 0);
  for (const [at, site] of ranked.entries()) site.setNumber(values[at] as bigint);
}

/** `amount0` and `amount1` are in different tokens, and so form no series. */
export function orderSeries(group: readonly ArgumentSite[]): void {
  const numbers = group.filter((site) => site.number !== undefined);
  if (numbers.length < 2) return;
  const all = new Map<string, ArgumentSite[]>();
  for (const site of numbers) {
    const { series, rank } = seriesPlaceOf(site);
    const isNumberedAmount = site.part.role === "amount" && rank > 0 && rank < Infinity;
    if (!isNumberedAmount) all.set(series, [...(all.get(series) ?? []), site]);
  }
  for (const sites of all.values()) if (new Set(sites.map((it) => seriesPlaceOf(it).rank)).size > 1) putInOrder(sites);
}

/** Keeps their proportions as far as it can. The first takes what rounding leaves. */
function addUpTo(whole: bigint, sites: readonly ArgumentSite[]): void {
  const drawn = sites.map(({ number = 0n }) => (number > 0n && number <= whole ? number : whole / 2n));
  const sum = drawn.reduce((left, right) => left + right);
  const weights = drawn.map((weight) => (weight * whole) / sum);
  const rest = whole - weights.reduce((left, right) => left + right);
  for (const [at, site] of sites.entries()) site.setNumber((weights[at] as bigint) + (at === 0 ? rest : 0n));
}

/** The weights of a call are one field in each item of a list, or else several fields side by side. */
export function balanceWeights(sites: readonly ArgumentSite[], random: Random): void {
  const sets = new Map<string, ArgumentSite[]>();
  for (const site of allSites(sites)) {
    const { name, path } = site.part;
    if (site.number === undefined) continue;
    const isListed = /\.0(\.|$)/.test(path);
    if (!says(name, "weight") && !(isListed && says(name, "part of a whole"))) continue;
    const key = isListed ? path : `beside ${path.replace(/[^.]*$/, "")}`;
    sets.set(key, [...(sets.get(key) ?? []), site]);
  }
  for (const [key, weights] of sets) {
    const { form } = (weights[0] as ArgumentSite).part;
    const wholes = WHOLES.filter((whole) => form.kind === "integer" && whole <= form.max);
    const isAlone = weights.length === 1 && key.startsWith("beside ");
    if (!isAlone && wholes.length > 0) addUpTo(pick(wholes, random), weights);
  }
}
