import { Random } from "fast-check";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** A bijective scramble, so that neighbouring inputs give unrelated words. */
function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return bits ^ (bits >>> 16);
}

/** A stream that depends on nothing but the given whole numbers. */
export function randomFrom(...numbers: readonly number[]): Random {
  const state = [1, 2, 3, 4].map((lane) => {
    let bits = Math.imul(lane, 0x9e3779b9);
    for (const number of numbers) bits = scramble(scramble(bits ^ number) + Math.floor(number / 2 ** 32) + lane);
    return bits;
  });
  return new Random(xoroshiro128plusFromState(state));
}

const word = (source: Random): number => source.nextInt(-(2 ** 31), 2 ** 31 - 1);

export const coin = (source: Random): boolean => source.nextInt(0, 1) === 1;

export const pick = <T>(items: readonly T[], source: Random): T => items[source.nextInt(0, items.length - 1)] as T;

/** From 0 up to, and not including, 1. */
export const fraction = (source: Random): number => source.nextInt(0, 2 ** 30 - 1) / 2 ** 30;

/** A new stream, which does not overlap with what `source` goes on to give. */
export function fork(source: Random): Random {
  return new Random(xoroshiro128plusFromState([word(source), word(source), word(source), word(source)]));
}

/** Yields each item of positive weight once, heavier ones tending to come first. */
export function* inWeightedOrder<T>(items: readonly T[], weights: readonly number[], random: Random): Generator<T> {
  const remaining = [...weights];
  for (;;) {
    let point = fraction(random) * remaining.reduce((total, weight) => total + weight, 0);
    const index = remaining.findIndex((weight) => weight > 0 && (point -= weight) <= 0);
    if (index < 0) return;
    remaining[index] = 0;
    yield items[index] as T;
  }
}
