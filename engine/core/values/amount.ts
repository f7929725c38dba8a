import { Arbitrary, type Random, Stream, Value } from "fast-check";
import { ScriptedRandom } from "../guide/script.js";
import { coin } from "./random.js";
import { brief } from "../validate.js";

/** Thrown in place of a value, to say that this step has nothing to try. */
export const EMPTY_RANGE = new RangeError("amount(min, max) was asked for a value, and min is above max");

export interface DrawnAmount {
  readonly value: bigint;
  readonly min: bigint;
  readonly max: bigint;
}

let drawn: DrawnAmount[] | undefined;

/** Notes each amount that `generate` draws, so that shrinking can keep it within its range as the state changes. */
export function trackAmounts<T>(into: DrawnAmount[], generate: () => T): T {
  drawn = into;
  try {
    return generate();
  } finally {
    drawn = undefined;
  }
}

let emptyRangesAllowed = false;

/** For learning the shape of a handler's arguments in a state in which it has none to draw. */
export function allowingEmptyRanges<T>(draw: () => T): T {
  emptyRangesAllowed = true;
  try {
    return draw();
  } finally {
    emptyRangesAllowed = false;
  }
}

export function clamp(value: bigint, min: bigint, max: bigint): bigint {
  return value < min ? min : value > max ? max : value;
}

class AmountArbitrary extends Arbitrary<bigint> {
  constructor(
    private readonly min: bigint,
    private readonly max: bigint,
    private readonly favoured?: (random: Random) => bigint,
  ) {
    super();
  }

  generate(random: Random): Value<bigint> {
    const { min, max } = this;
    if (min > max && emptyRangesAllowed) return new Value(min, undefined);
    if (min > max) throw EMPTY_RANGE;
    const pick = (source: Random): bigint => clamp(this.favoured?.(source) ?? this.pick(source), min, max);
    const value = random instanceof ScriptedRandom ? random.choose(min, max, pick) : pick(random);
    drawn?.push({ value, min, max });
    return new Value(value, undefined);
  }

  canShrinkWithoutContext(value: unknown): value is bigint {
    return typeof value === "bigint" && value >= this.min && value <= this.max;
  }

  shrink(value: bigint, passed: unknown): Stream<Value<bigint>> {
    // A context is the nearest smaller value that was tried and passed, so that the search bisects.
    const simplest = clamp(0n, this.min, this.max);
    function* candidates(): Generator<Value<bigint>> {
      let previous = passed as bigint | undefined;
      for (
        let distance = previous === undefined ? value - simplest : (value - previous) / 2n;
        distance;
        distance /= 2n
      ) {
        yield new Value(value - distance, previous);
        previous = value - distance;
      }
    }
    return new Stream(candidates());
  }

  private pick(random: Random): bigint {
    const { min, max } = this;
    const origin = clamp(0n, min, max);
    const style = random.nextInt(0, 15);
    if (style < 2) return min;
    if (style < 4) return max;
    if (style === 4) return coin(random) ? min + 1n : max - 1n;
    if (style === 5) return coin(random) ? (min + max) / 2n : origin + BigInt(random.nextInt(-1, 3));
    if (style >= 11) return random.nextBigInt(min, max);
    // Every order of magnitude is as likely as the next, and some values sit on or beside a power of two or ten.
    const downwards = origin === max || (origin > min && coin(random));
    const room = downwards ? origin - min : max - origin;
    const base = style === 6 ? 10 : 2;
    const power = BigInt(base) ** BigInt(random.nextInt(0, room.toString(base).length - 1));
    const roundSign = downwards ? -1n : 1n;
    if (style <= 7) return roundSign * power + BigInt(random.nextInt(-1, 1));
    return origin + roundSign * random.nextBigInt(power - 1n, power * 2n - 1n);
  }
}

function toBound(bound: bigint | number): bigint {
  if (typeof bound === "bigint" || Number.isSafeInteger(bound)) return BigInt(bound);
  throw new TypeError(`amount(min, max) takes bigints, and got ${brief(bound)}`);
}

/** A bigint from `min` to `max` that favours the edges. When the range is empty the step is skipped. */
export function amount(min: bigint | number, max: bigint | number): Arbitrary<bigint> {
  return new AmountArbitrary(toBound(min), toBound(max));
}

/** As `amount`, with a taste of its own. Guidance may still put any value of the range in its place. */
export function favouring(min: bigint, max: bigint, pick: (random: Random) => bigint): Arbitrary<bigint> {
  return new AmountArbitrary(min, max, pick);
}
