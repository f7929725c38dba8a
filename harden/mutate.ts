// The inputs of a target, each a function of the seed and its index.
import type { Random } from "fast-check";
import { coin, fraction, pick, randomFrom } from "../engine/core/values/random.js";
import { SEED } from "./profiles.js";
import type { Target } from "./target.js";

type Mutation = (input: Buffer, random: Random, target: Target, largest: number) => Buffer;

const placeIn = (input: Buffer, random: Random): number => random.nextInt(0, input.length);

/** Mostly short. */
const lengthUpTo = (most: number, random: Random): number => Math.floor((most + 1) ** (fraction(random) ** 2));

const spliced = (input: Buffer, at: number, removed: number, added: Uint8Array = Buffer.alloc(0)): Buffer =>
  Buffer.concat([input.subarray(0, at), added, input.subarray(at + removed)]);

function fragment(random: Random, { seeds, delimiters }: Target): Uint8Array {
  const kind = random.nextInt(0, 2);
  if (kind === 0) return pick(delimiters, random);
  if (kind === 1) return Buffer.from(Array.from({ length: random.nextInt(1, 4) }, () => random.nextInt(0, 255)));
  const seed = pick(seeds, random);
  const start = random.nextInt(0, seed.length);
  return seed.subarray(start, start + lengthUpTo(64, random));
}

const MUTATIONS: Readonly<Record<string, Mutation>> = {
  truncation: (input, random) => input.subarray(0, placeIn(input, random)),
  deletion: (input, random) => spliced(input, placeIn(input, random), lengthUpTo(input.length, random)),
  insertion: (input, random, target) => spliced(input, placeIn(input, random), 0, fragment(random, target)),
  replacement(input, random, target) {
    const added = fragment(random, target);
    // In place, which keeps the lengths of a binary format right.
    return spliced(input, placeIn(input, random) & (coin(random) ? ~3 : ~0), added.length, added);
  },
  duplication(input, random) {
    const at = placeIn(input, random);
    return spliced(input, at, 0, input.subarray(at, at + lengthUpTo(input.length, random)));
  },
  "a run of delimiters"(input, random, { delimiters }, largest) {
    const delimiter = pick(delimiters, random);
    const length = delimiter.length * lengthUpTo(largest / delimiter.length, random);
    return spliced(input, placeIn(input, random), 0, Buffer.alloc(length, delimiter));
  },
  "a flipped bit"(input, random) {
    const at = placeIn(input, random);
    return spliced(input, at, 1, Buffer.of((input[at] ?? 0) ^ (1 << random.nextInt(0, 7))));
  },
};

/** The last two leave most formats readable, and so reach further in. */
const WEIGHTED = [
  ...Object.values(MUTATIONS),
  ...["replacement", "a flipped bit", "a flipped bit"].map((name) => MUTATIONS[name] as Mutation),
];

const SPECIAL_ONE_IN = 50;

/** The first are the seeds as they are. */
export function inputAt(index: number, target: Target, largest: number): Buffer {
  const seeds = target.seeds.filter(({ length }) => length <= largest);
  const random = randomFrom(SEED, index);
  if (index < seeds.length) return Buffer.from(seeds[index] as Uint8Array);
  let input: Buffer = Buffer.from(pick(seeds, random));
  if (index % SPECIAL_ONE_IN === 0)
    return spliced(
      input,
      placeIn(input, random),
      0,
      Buffer.alloc(largest - input.length, pick(target.delimiters, random)),
    );
  if (index % SPECIAL_ONE_IN === 1) {
    const deepest =
      Math.floor(
        (largest - target.nested(0).length) /
          Math.max(1, (target.nested(200).length - target.nested(100).length) / 100),
      ) - 1;
    return Buffer.from(target.nested(coin(random) ? deepest : random.nextInt(1, Math.min(deepest, 600)))).subarray(
      0,
      largest,
    );
  }
  for (let left = pick([1, 1, 1, 2, 3, 6], random); left > 0; left--)
    input = pick(WEIGHTED, random)(input, random, target, largest);
  return input.subarray(0, largest);
}
