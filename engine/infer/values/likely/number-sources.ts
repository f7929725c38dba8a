// Where a drawn number can come from.
import type { Random } from "fast-check";
import type { IntegerForm } from "../../../contract/interface.js";
import { addressOf } from "../../../core/chain/participant.js";
import { SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { coin, pick } from "../../../core/values/random.js";
import type { DrawContext } from "./context.js";
import { SELECTOR_VALUES } from "./number-roles.js";

/** Undefined when it has nothing to offer in this state. */
export type NumberSource = (random: Random, context: DrawContext, form: IntegerForm) => bigint | undefined;

export const HOUR = 3600;
export const DAY = 24 * HOUR;
/** In seconds. One that is listed twice is twice as likely. */
const SPANS = [0, 1, 5, 60, HOUR, HOUR, DAY, DAY, 2 * DAY, 7 * DAY, 7 * DAY, 30 * DAY, 30 * DAY, 365 * DAY];
/** In percent, in basis points, and in fractions of seven decimals. */
const RATES = [
  0, 1, 2, 5, 10, 25, 30, 50, 100, 100, 500, 1000, 5000, 7500, 9000, 10_000, 1e5, 1e6, 5e6, 7.5e6, 9e6, 1e7,
];

const pickIfAny = (items: readonly bigint[], random: Random): bigint | undefined =>
  items.length > 0 ? pick(items, random) : undefined;

export function among(...items: readonly number[]): NumberSource {
  return (random) => BigInt(pick(items, random));
}

/** Each count of digits is as likely as the next. */
export function upToDigits(digits: number): NumberSource {
  return (random) => random.nextBigInt(1n, 10n ** BigInt(random.nextInt(1, digits)));
}

/** Mostly the source's own value, and otherwise a neighbour or a part of it. */
function near(source: NumberSource): NumberSource {
  return (random, context, form) => {
    const value = source(random, context, form);
    if (value === undefined) return undefined;
    const roll = random.nextInt(0, 9);
    if (roll < 6) return value;
    if (roll === 6) return value + 1n;
    if (roll === 7) return value - 1n;
    if (roll === 8) return value / 2n;
    return random.nextBigInt(0n, value < 0n ? -value : value);
  };
}

export const actorsOwn = near((random, context) =>
  pickIfAny(context.stored().numbersOf(addressOf(context.actor)), random),
);
export const stored = near((random, context) => pickIfAny(context.stored().numbers, random));
export const storedId: NumberSource = (random, context) => pickIfAny(context.stored().ids, random);
export const constant = near((random, { constants }) => pickIfAny(constants, random));
export const drawnBefore: NumberSource = (random, { drawnNumbers }) => pickIfAny(drawnNumbers, random);
export const balance = near((random, context) => context.balance(random, coin(random) ? "actor" : "contract"));
export const small = among(0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 10);
export const selector: NumberSource = (random) => BigInt(random.nextInt(0, SELECTOR_VALUES - 1));
export const rate = among(...RATES);
export const span = among(...SPANS);

export const round: NumberSource = (random) =>
  BigInt(pick([1, 1, 2, 5], random)) * 10n ** BigInt(random.nextInt(1, 12));

export const negative: NumberSource = (random, context, form) => {
  const own = coin(random) ? actorsOwn(random, context, form) : undefined;
  return -(own ?? upToDigits(9)(random, context, form) ?? 1n);
};

/** The ends of the type, and those of the narrower types that a contract may convert it to. */
export const extreme: NumberSource = (random, _, { min, max }) => {
  const bits = max.toString(2).length;
  const boundary = 2n ** BigInt(random.nextInt(Math.min(31, bits), bits)) - BigInt(random.nextInt(0, 1));
  return pick([max, max, max - 1n, max / 2n + 1n, min, boundary], random);
};

export const time: NumberSource = (random, { now }) => {
  const isPast = random.nextInt(0, 11) === 0;
  const seconds = BigInt(pick(SPANS, random));
  return isPast ? now.timestamp - seconds : now.timestamp + seconds;
};

/** A year is left out, since no entry can be made to last that long. */
export const ledger: NumberSource = (random, { now }) => {
  const isPast = random.nextInt(0, 15) === 0;
  const ledgers = isPast ? -1 : Math.floor(pick(SPANS.slice(0, -1), random) / SECONDS_PER_LEDGER);
  return BigInt(now.ledger + ledgers);
};

/** For a ceiling. A contract may take the most that it is allowed to and give back the change, so it must be affordable. */
export const generous: NumberSource = (random, context, { max }) =>
  random.nextInt(0, 3) === 0 ? max : (context.balance(random, "actor") ?? max) / 4n;
