import { type SimplestFailure, type Edits, minimise, TINY } from "./pass.js";
import { without } from "./remove-steps.js";
import { type NumberLeaf, numbersOf, withNumbers } from "./shrinking-step.js";
import { magnitude } from "./simplicity.js";

const plus = (number: NumberLeaf, change: bigint): NumberLeaf => ({ ...number, value: number.value + change });

/** The same leaves as they stand now, if they all still do. */
function refresh(best: SimplestFailure, numbers: readonly NumberLeaf[]): NumberLeaf[] {
  const present = numbersOf(best.steps);
  const found = numbers.flatMap(({ step, path }) => present.filter((it) => it.step === step && it.path === path));
  return found.length === numbers.length ? found : [];
}

/** Brings numbers towards zero, all by the same distance. */
function* lowerTogether(best: SimplestFailure, stale: readonly NumberLeaf[]): Edits {
  const numbers = refresh(best, stale);
  if (numbers.length === 0) return;
  const { steps } = best;
  const least = numbers.map(({ value }) => magnitude(value)).reduce((left, right) => (left < right ? left : right));
  yield* minimise(best, least, (target) => {
    const lowered = numbers.map((number) => plus(number, number.value < 0n ? least - target : target - least));
    return { steps: withNumbers(steps, lowered) };
  });
}

function pairsOf(best: SimplestFailure): (readonly [NumberLeaf, NumberLeaf])[] {
  const numbers = numbersOf(best.steps);
  return numbers.flatMap((first, index) => numbers.slice(index + 1).map((second) => [first, second] as const));
}

function equalsOf(best: SimplestFailure): NumberLeaf[][] {
  const numbers = numbersOf(best.steps);
  const values = [...new Set(numbers.map((number) => number.value))];
  return values
    .map((value) => numbers.filter((number) => number.value === value))
    .filter((equals) => equals.length > 1);
}

/** Makes equal numbers tiny together, and then lowers each alone. Later steps go first, as they rely on earlier ones. */
export function* lowerNumbers(best: SimplestFailure): Edits {
  for (const stale of equalsOf(best)) {
    const { steps } = best;
    const equals = refresh(best, stale);
    for (const tiny of TINY) {
      if (equals.some(({ value }) => value <= tiny)) break;
      if (
        yield {
          steps: withNumbers(
            steps,
            equals.map((number) => ({ ...number, value: tiny })),
          ),
        }
      )
        break;
    }
  }
  for (const number of numbersOf(best.steps).toReversed()) yield* lowerTogether(best, [number]);
}

/** Lowers numbers that must stay equal. */
export function* lowerEquals(best: SimplestFailure): Edits {
  for (const equals of equalsOf(best)) yield* lowerTogether(best, equals);
}

/** Lowers two numbers of which only the difference matters. */
export function* lowerPairs(best: SimplestFailure): Edits {
  for (const pair of pairsOf(best)) if (pair.every(({ value }) => value !== 0n)) yield* lowerTogether(best, pair);
}

/** Below this, lowering by differences is quick enough. */
const LARGE = 1000n;

/** Lowers two numbers of which only the ratio matters, as a price and its discount. Differences would only creep. */
export function* scalePairs(best: SimplestFailure): Edits {
  for (const stale of pairsOf(best)) {
    for (const roundsUp of [false, true]) {
      const { steps } = best;
      const [first, second] = refresh(best, stale);
      if (!first || !second || first.value < LARGE || second.value < LARGE) break;
      yield* minimise(best, first.value, (value) => {
        const scaled = (second.value * value + (roundsUp ? first.value - 1n : 0n)) / first.value;
        return {
          steps: withNumbers(steps, [
            { ...first, value },
            { ...second, value: scaled },
          ]),
        };
      });
    }
  }
}

const areAlike = ([first, second]: readonly NumberLeaf[]): boolean =>
  first !== undefined && second !== undefined && first.step !== second.step && first.isBigint === second.isBigint;

/** Removes a step by moving its amount into another, or out of it. */
export function* mergeAmounts(best: SimplestFailure): Edits {
  for (const stale of pairsOf(best).filter(areAlike)) {
    const { steps } = best;
    const [first, second] = refresh(best, stale);
    if (!first || !second) continue;
    const merges = [1n, -1n].flatMap((sign) => [[first, second, sign] as const, [second, first, sign] as const]);
    for (const [emptied, kept, sign] of merges) {
      const merged = withNumbers(steps, [plus(kept, sign * emptied.value)]);
      if (yield { steps: without(merged, (index) => index === emptied.step) }) break;
    }
  }
}

/** Moves what it can of an amount into a later step. A step that no other can absorb whole may so be emptied in parts. */
export function* shiftAmounts(best: SimplestFailure): Edits {
  for (const stale of pairsOf(best).filter(areAlike)) {
    if (stale[0].path !== stale[1].path || stale[0].value <= 0n) continue;
    const { steps } = best;
    const [from, to] = refresh(best, stale);
    if (!from || !to || from.value <= 0n) continue;
    yield* minimise(best, from.value, (left) => ({
      steps: withNumbers(steps, [plus(from, left - from.value), plus(to, from.value - left)]),
    }));
  }
}

/** Puts a step's neighbouring numbers in order, as in a list of ids. */
export function* orderNumbers(best: SimplestFailure): Edits {
  for (let index = 1; index < numbersOf(best.steps).length; index++) {
    const [first, second] = numbersOf(best.steps).slice(index - 1);
    if (!first || first.step !== second?.step || first.isBigint !== second.isBigint || first.value <= second.value)
      continue;
    yield {
      steps: withNumbers(best.steps, [
        { ...first, value: second.value },
        { ...second, value: first.value },
      ]),
    };
  }
}
