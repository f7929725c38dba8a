// Numbers that a call is likely to accept, and those at which it is likely to go wrong.
import type { Random } from "fast-check";
import type { Now } from "../../../core/chain/chain.js";
import { coin, pick } from "../../../core/values/random.js";
import type { Meaning } from "../../../infer/words/meaning.js";
import type { IntegerType } from "../spec/entries.js";
import type { Stock } from "./stock.js";

/** What is known in one draw. Each part that takes work is a function, since few draws need it. */
export interface Known {
  readonly now: Now;
  readonly stock: () => Stock;
  /** Of a token, for the actor or for the contract. */
  readonly balance: (random: Random, whose: "actor" | "contract") => bigint | undefined;
  readonly constants: readonly bigint[];
  /** Those of the same call so far. */
  readonly numbers: readonly bigint[];
}

type Range = readonly [min: bigint, max: bigint];
/** Undefined when it has nothing to offer in this state. */
type Source = (random: Random, known: Known, range: Range) => bigint | undefined;

const DAY = 86_400;
const SPANS = [0, 1, 5, 60, 3600, 3600, DAY, DAY, 2 * DAY, 7 * DAY, 7 * DAY, 30 * DAY, 30 * DAY, 365 * DAY];

const anyOf = (items: readonly bigint[], random: Random): bigint | undefined =>
  items.length > 0 ? pick(items, random) : undefined;
const among =
  (...items: readonly number[]): Source =>
  (random) =>
    BigInt(pick(items, random));
const upTo =
  (digits: number): Source =>
  (random) =>
    random.nextBigInt(1n, 10n ** BigInt(random.nextInt(1, digits)));

/** Mostly the value itself. */
const near =
  (source: Source): Source =>
  (random, known, range) => {
    const value = source(random, known, range);
    if (value === undefined) return undefined;
    const style = random.nextInt(0, 9);
    if (style < 8) return style < 6 ? value : value + (style === 6 ? 1n : -1n);
    return style === 8 ? value / 2n : random.nextBigInt(0n, value < 0n ? -value : value);
  };

const own = near((random, { stock }) => anyOf(stock().own, random));
const stored = near((random, { stock }) => anyOf(stock().numbers, random));
const id: Source = (random, { stock }) => anyOf(stock().ids, random);
const constant = near((random, { constants }) => anyOf(constants, random));
const again: Source = (random, { numbers }) => anyOf(numbers, random);
const held = near((random, { balance }) => balance(random, coin(random) ? "actor" : "contract"));
const small = among(0, 0, 1, 1, 1, 2, 2, 3, 4, 5, 7, 10);
const round: Source = (random) => BigInt(pick([1, 1, 2, 5], random)) * 10n ** BigInt(random.nextInt(1, 12));
const negative: Source = (random, known, range) =>
  -((coin(random) ? own(random, known, range) : undefined) ?? upTo(9)(random, known, range) ?? 1n);
const extreme: Source = (random, _, [min, max]) =>
  pick(
    [
      max,
      max,
      max - 1n,
      max / 2n + 1n,
      min,
      2n ** BigInt(random.nextInt(31, max.toString(2).length)) - BigInt(random.nextInt(0, 1)),
    ],
    random,
  );
const rate = among(
  0,
  1,
  2,
  5,
  10,
  25,
  30,
  50,
  100,
  100,
  500,
  1000,
  5000,
  7500,
  9000,
  10_000,
  1e5,
  1e6,
  5e6,
  7.5e6,
  9e6,
  1e7,
);
const time: Source = (random, { now }) =>
  now.timestamp + BigInt(random.nextInt(0, 11) === 0 ? -pick(SPANS, random) : pick(SPANS, random));
const ledger: Source = (random, { now }) =>
  BigInt(now.ledger + (random.nextInt(0, 15) === 0 ? -1 : Math.floor(pick(SPANS.slice(0, -1), random) / 5)));
/** A contract may take the most that it is allowed to, and give back the change. */
const generous: Source = (random, { balance }, [, max]) =>
  random.nextInt(0, 3) === 0 ? max : (balance(random, "actor") ?? max) / 4n;

type Mix = readonly (readonly [weight: number, source: Source])[];

const WILD: Mix = [
  [3, small],
  [3, stored],
  [3, constant],
  [2, upTo(18)],
  [2, extreme],
  [2, negative],
  [1, again],
];
const AMOUNT: Mix = [
  [26, own],
  [24, upTo(10)],
  [10, round],
  [7, small],
  [6, held],
  [6, stored],
  [4, upTo(16)],
  [4, negative],
  [3, again],
];
const MIXES: Partial<Record<Meaning, Mix>> = {
  amount: AMOUNT,
  floor: [
    [70, among(0, 0, 0, 1)],
    [10, upTo(8)],
    [5, again],
  ],
  ceiling: [
    [60, generous],
    [15, round],
    [10, small],
  ],
  ledger: [
    [80, ledger],
    [5, stored],
  ],
  time: [
    [75, time],
    [10, stored],
  ],
  duration: [
    [65, among(...SPANS)],
    [20, small],
  ],
  decimals: [[90, among(7, 7, 7, 7, 6, 18, 0, 9)]],
  id: [
    [50, id],
    [40, small],
  ],
  weight: [
    [50, rate],
    [20, small],
    [15, again],
  ],
  rate: [
    [70, rate],
    [15, upTo(7)],
  ],
  price: [
    [35, round],
    [25, upTo(9)],
    [25, stored],
  ],
};
const UNNAMED_NARROW: Mix = [
  [40, small],
  [15, id],
  [15, rate],
  [8, upTo(7)],
  [5, own],
  [4, ledger],
];
const UNNAMED_WIDE: Mix = [
  [20, small],
  [15, id],
  [15, own],
  [20, upTo(10)],
  [10, time],
  [7, among(...SPANS)],
];

function mixFor(type: IntegerType, meaning: Meaning | undefined): Mix {
  const isNarrow = type === "u32" || type === "i32";
  // A time that fits in 32 bits counts ledgers, and a bound that does is on a count or a rate.
  if (isNarrow && meaning === "time") return MIXES.ledger ?? [];
  if (isNarrow && meaning === "ceiling") return UNNAMED_NARROW;
  const implied = type === "timepoint" ? "time" : type === "duration" ? "duration" : meaning;
  return (implied && MIXES[implied]) ?? (isNarrow ? UNNAMED_NARROW : type === "u64" ? UNNAMED_WIDE : AMOUNT);
}

/** Gives a function that picks one number in the range. */
export function numberPicker(
  type: IntegerType,
  meaning: Meaning | undefined,
  range: Range,
): (random: Random, known: Known) => bigint {
  const sources = [...mixFor(type, meaning), ...WILD].flatMap(([weight, source]) => Array<Source>(weight).fill(source));
  return (random, known) => {
    for (;;) {
      const value = pick(sources, random)(random, known, range);
      if (value !== undefined && value >= range[0] && value <= range[1]) return value;
    }
  };
}
