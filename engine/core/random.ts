import { Random } from "fast-check";
import { xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** A bijective scramble, so that neighbouring inputs give unrelated words. */
function scramble(word: number): number {
  word = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  word = Math.imul(word ^ (word >>> 15), 0x846ca68b);
  return word ^ (word >>> 16);
}

/** A stream that depends on nothing but the given whole numbers. */
export function randomFrom(...numbers: readonly number[]): Random {
  const state = [1, 2, 3, 4].map((lane) => {
    let word = Math.imul(lane, 0x9e3779b9);
    for (const number of numbers) word = scramble(scramble(word ^ number) + Math.floor(number / 2 ** 32) + lane);
    return word;
  });
  return new Random(xoroshiro128plusFromState(state));
}

/** A new stream, which does not overlap with what `source` goes on to give. */
export function fork(source: Random): Random {
  return new Random(
    xoroshiro128plusFromState([source.nextInt(), source.nextInt(), source.nextInt(), source.nextInt()]),
  );
}

/** Yields each item of positive weight once, heavier ones tending to come first. */
export function* inWeightedOrder<T>(items: readonly T[], weights: readonly number[], random: Random): Generator<T> {
  const remaining = [...weights];
  for (;;) {
    let point = random.nextDouble() * remaining.reduce((total, weight) => total + weight, 0);
    const index = remaining.findIndex((weight) => weight > 0 && (point -= weight) <= 0);
    if (index < 0) return;
    remaining[index] = 0;
    yield items[index] as T;
  }
}
