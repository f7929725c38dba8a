// Where a contract compared an argument with some other number, that number is worth a try.
import type { Comparison } from "../chain/tracer.js";
import { type RandomChoice, valuesOf, type Whole } from "./script.js";

/** Chance soon tries every value of a range this narrow, and a value this small matches operands by accident. */
const FEW = 16;
/** An operand may be an argument plus something. That is guessed only for this many of a step's choices. */
const MOST_CHOICES_TO_SHIFT = 4;

/** The choices that made one step's arguments. */
export interface Drawn {
  readonly choices: readonly RandomChoice[];
  readonly bias: number;
}

/** How likely a hint is to lead anywhere: an equality with an argument, a bound on one, or a guess at a sum. */
export const RANK = { equality: 0, bound: 1, sum: 2 } as const;
export type Rank = (typeof RANK)[keyof typeof RANK];

export interface Hint {
  /** What tells it from the others, in any case in which it comes up. */
  readonly key: readonly number[];
  readonly rank: Rank;
  readonly step: number;
  readonly args: readonly Whole[];
}

interface ChoicePosition {
  readonly step: number;
  readonly index: number;
  readonly drawn: Drawn;
}

const isTelling = (value: Whole): boolean => value >= FEW || value <= -FEW;

/** fast-check narrows a range to its edge by rolling a 1 on the bias, and then choosing which edge. */
function isNarrowed({ index, drawn: { choices, bias } }: ChoicePosition): boolean {
  const roll = choices[index - 2];
  return roll?.min === 1 && roll.max === bias && roll.value === 1;
}

function withValue(place: ChoicePosition, wanted: bigint): Whole[] | undefined {
  const { index, drawn } = place;
  const { min, max, value } = drawn.choices[index] as RandomChoice;
  const values = valuesOf(drawn.choices);
  const typed = typeof value === "bigint" ? wanted : Number(wanted);
  if (wanted >= min && wanted <= max) return values.with(index, typed);
  return isNarrowed(place) && (typeof typed === "bigint" || Number.isSafeInteger(typed))
    ? values.toSpliced(index - 2, 3, drawn.bias, typed)
    : undefined;
}

/** An argument may be stored, and compared only some steps later. The latest choice of a value stands for it. */
function placesByValue(steps: readonly Drawn[]): Map<bigint, ChoicePosition> {
  const places = new Map<bigint, ChoicePosition>();
  for (const [step, drawn] of steps.entries()) {
    for (const [index, { value }] of drawn.choices.entries()) {
      if (isTelling(value)) places.set(BigInt(value), { step, index, drawn });
    }
  }
  return places;
}

/**
 * @param steps The last of them made the comparisons.
 * @returns The edits to try, and the sites at which an argument already equals what it is compared with.
 */
export function hintsFrom(
  comparisons: readonly Comparison[],
  steps: readonly Drawn[],
): { readonly hints: Hint[]; readonly met: number[] } {
  const places = placesByValue(steps);
  const own = [...places].filter(([, { step }]) => step === steps.length - 1).slice(0, MOST_CHOICES_TO_SHIFT);
  const hints: Hint[] = [];
  const met: number[] = [];
  const suggest = (place: ChoicePosition, wanted: bigint, rank: Rank, ...key: number[]): void => {
    const args = withValue(place, wanted);
    if (args) hints.push({ key, rank, step: place.step, args });
  };
  for (const { site, left, right, isEquality, isGuess } of comparisons) {
    const sides = [places.get(left), places.get(right)];
    if (left === right) {
      if (sides[0] && isEquality) met.push(site);
    } else if (sides[0] || sides[1]) {
      for (const [side, place] of sides.entries()) {
        const other = side === 0 ? right : left;
        if (!place || !isTelling(other)) continue;
        for (const offset of isEquality ? [0] : [0, -1, 1]) {
          suggest(place, other + BigInt(offset), isEquality ? RANK.equality : RANK.bound, site, side, offset);
        }
      }
    } else if (isEquality && !isGuess && isTelling(left) && isTelling(right)) {
      for (const [nth, [value, place]] of own.entries()) {
        for (const sign of [1, -1])
          suggest(place, value + BigInt(sign) * (right - left), RANK.sum, site, 2 + nth, sign);
      }
    }
  }
  return { hints, met };
}
