// The likely values of an integer, by what it measures: a ranking for the solver, and odds for random draws.
import type { Random } from "fast-check";
import type { IntegerForm } from "../../../contract/interface.js";
import { SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { pick } from "../../../core/values/random.js";
import { type Meaning, meaningOf } from "../../words/meaning.js";
import { says } from "../../words/says.js";
import type { FormPlace } from "../walk.js";
import type { DrawContext, RankingContext } from "./context.js";
import { isShort, roleOfNumber } from "./number-roles.js";
import * as from from "./number-sources.js";
import { DAY, HOUR, type NumberSource } from "./number-sources.js";

type Odds = readonly (readonly [weight: number, source: NumberSource])[];

interface NumberProfile {
  /** Those that a contract is likeliest to accept, in order. */
  readonly ranked: (form: IntegerForm, place: FormPlace, context: RankingContext) => readonly number[];
  readonly odds: Odds;
}

/** In a token of seven decimals. */
const ONE_TOKEN = 10_000_000n;

/** What weights may have to add up to. */
const WHOLES = [1e7, 10_000, 100, 1e18];

const rankedWeights: NumberProfile["ranked"] = (_, { position }) => {
  const { index = 0, count = 1 } = position ?? {};
  return WHOLES.map((whole) => Math.floor(whole / count) + (index === 0 ? whole % count : 0));
};

const rankedDurations: NumberProfile["ranked"] = (form, { name }, { nextMoment }) => {
  if (says(name, "in days")) return [7];
  const unit = isShort(form) ? SECONDS_PER_LEDGER : 1;
  return [DAY, HOUR, 7 * DAY, 30 * DAY].map((seconds) => (seconds * nextMoment()) / unit);
};

const secondsAhead = ({ name }: FormPlace, { nextMoment }: RankingContext): number[] =>
  says(name, "start") ? [0, HOUR] : [7 * DAY * nextMoment(), DAY];

const AMOUNT_ODDS: Odds = [
  [26, from.actorsOwn],
  [24, from.upToDigits(10)],
  [10, from.round],
  [7, from.small],
  [6, from.balance],
  [6, from.stored],
  [4, from.upToDigits(16)],
  [4, from.negative],
  [3, from.drawnBefore],
];

const SHORT_ODDS: Odds = [
  [40, from.small],
  [15, from.storedId],
  [15, from.rate],
  [8, from.upToDigits(7)],
  [5, from.actorsOwn],
  [4, from.ledger],
];

/** Beside the hundred or so of the other odds. A short number whose name says nothing may be a selector too. */
const SELECTOR_WEIGHT = { named: 400, unnamed: 40 };

const CEILINGS = [1e15, 1e9, 10_000, 100, 10, 4];

const PROFILES = {
  amount: { ranked: () => [1e9, 1e7, 1000, 1e12], odds: AMOUNT_ODDS },
  floor: {
    ranked: () => [1, 100, 0],
    odds: [
      [70, from.among(0, 0, 0, 1)],
      [10, from.upToDigits(8)],
      [5, from.drawnBefore],
    ],
  },
  ceiling: {
    ranked: () => CEILINGS,
    odds: [
      [60, from.generous],
      [15, from.round],
      [10, from.small],
    ],
  },
  /** It bounds a count or a rate, and not an amount. */
  "short ceiling": { ranked: () => CEILINGS, odds: SHORT_ODDS },
  ledger: {
    ranked: (_, place, context) =>
      secondsAhead(place, context).map((seconds) => context.now.ledger + seconds / SECONDS_PER_LEDGER),
    odds: [
      [80, from.ledger],
      [5, from.stored],
    ],
  },
  time: {
    ranked: (_, place, context) =>
      secondsAhead(place, context).map((seconds) => Number(context.now.timestamp) + seconds),
    odds: [
      [75, from.time],
      [10, from.stored],
    ],
  },
  duration: {
    ranked: rankedDurations,
    odds: [
      [65, from.span],
      [20, from.small],
    ],
  },
  decimals: { ranked: () => [7, 6, 18, 0, 3], odds: [[90, from.among(7, 7, 7, 7, 6, 18, 0, 9)]] },
  id: {
    ranked: () => [1, 0, 2],
    odds: [
      [50, from.storedId],
      [40, from.small],
    ],
  },
  weight: {
    ranked: rankedWeights,
    odds: [
      [50, from.rate],
      [20, from.small],
      [15, from.drawnBefore],
    ],
  },
  rate: {
    ranked: () => [30, 5, 1, 100, 1000, 5000, 30_000, 1e6, 7.5e6, 0],
    odds: [
      [70, from.rate],
      [15, from.upToDigits(7)],
    ],
  },
  price: {
    ranked: () => [1e7, 100, 1e14],
    odds: [
      [35, from.round],
      [25, from.upToDigits(9)],
      [25, from.stored],
    ],
  },
  // Where the name says nothing, the width is the only clue.
  "unnamed and short": { ranked: () => [2, 100], odds: SHORT_ODDS },
  "unnamed, of 64 bits": {
    ranked: () => [100],
    odds: [
      [20, from.small],
      [15, from.storedId],
      [15, from.actorsOwn],
      [20, from.upToDigits(10)],
      [10, from.time],
      [7, from.span],
    ],
  },
  "unnamed and long": { ranked: () => [1e7, 1000], odds: AMOUNT_ODDS },
} as const satisfies Record<string, NumberProfile>;

/** A name may mislead, so every integer also gets these. */
const ANY_NUMBER = {
  ranked: [1, 10, 100, 1000, 10_000, 1e6, 1e7, 1e9, 1e12, 0, 2, 3, 5, 50, 5000, DAY],
  odds: [
    [3, from.small],
    [3, from.stored],
    [3, from.constant],
    [2, from.upToDigits(18)],
    [2, from.extreme],
    [2, from.negative],
    [1, from.drawnBefore],
  ] satisfies Odds,
};

/** What the type says that it measures, or else what its name suggests. */
export const meaningOfNumber = (form: IntegerForm, name: string): Meaning | undefined =>
  form.measures ?? meaningOf(name, "number");

function profileOf(form: IntegerForm, name: string): NumberProfile {
  const meaning = meaningOfNumber(form, name);
  if (isShort(form) && meaning === "time") return PROFILES.ledger;
  if (isShort(form) && meaning === "ceiling") return PROFILES["short ceiling"];
  if (meaning !== undefined && meaning in PROFILES) return PROFILES[meaning as keyof typeof PROFILES];
  if (isShort(form)) return PROFILES["unnamed and short"];
  return form.min === 0n && form.max < 2n ** 64n ? PROFILES["unnamed, of 64 bits"] : PROFILES["unnamed and long"];
}

const isInRange = (value: bigint, { min, max }: IntegerForm): boolean => value >= min && value <= max;

export function rankedNumbers(form: IntegerForm, place: FormPlace, context: RankingContext): bigint[] {
  const likely = profileOf(form, place.name).ranked(form, place, context);
  return [...new Set([...likely, ...ANY_NUMBER.ranked])].map(BigInt).filter((value) => isInRange(value, form));
}

/** The odds are worked out once, and the function that it gives makes each draw. */
export function numberDrawer(form: IntegerForm, name: string): (random: Random, context: DrawContext) => bigint {
  const odds = [...profileOf(form, name).odds, ...ANY_NUMBER.odds];
  if (roleOfNumber(form, name) === "selector")
    odds.push([SELECTOR_WEIGHT[says(name, "selector") ? "named" : "unnamed"], from.selector]);
  const sources = odds.flatMap(([weight, source]) => Array<NumberSource>(weight).fill(source));
  return (random, context) => {
    for (;;) {
      const value = pick(sources, random)(random, context, form);
      if (value !== undefined && isInRange(value, form)) return value;
    }
  };
}

/** For a contract that is made up in place of a missing one: it charges nothing, prices all at one, and holds plenty. */
export function likelyAnswer(form: IntegerForm, name: string): bigint {
  const meaning = meaningOf(name, "number");
  if (isShort(form)) return meaning === "decimals" ? 7n : 1n;
  if (meaning === "rate") return 0n;
  return meaning === "price" ? ONE_TOKEN : ONE_TOKEN * ONE_TOKEN;
}
