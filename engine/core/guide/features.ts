// A feature is something that a step can show, as a number: a block of code, an outcome, a form of stored value.

export type Feature = number;

const MOST_BLOCKS = 2 ** 21;

/** Exact, since the report's coverage is read from these. All other features are hashes, and not negative. */
export const blockFeature = (entry: number, block: number): Feature => -1 - (entry * MOST_BLOCKS + block);

/** @param pairs Each an entry's id and a block, as a trace has them. */
export const blockFeaturesIn = (pairs: ArrayLike<number>): Feature[] =>
  Array.from({ length: pairs.length / 2 }, (_, at) =>
    blockFeature(pairs[2 * at] as number, pairs[2 * at + 1] as number),
  );

/** Guards take the ids that blocks leave. They are only counted, and steer nothing. */
export const guardFeature = (entry: number, guard: number): Feature => blockFeature(entry, MOST_BLOCKS - 1 - guard);

export const isBlock = (feature: Feature): boolean => feature < 0;

/** FNV-1a, over words and over the units of text. */
export function featureOf(...parts: readonly (number | string)[]): Feature {
  let hash = 0x811c9dc5;
  const add = (unit: number): void => {
    hash = Math.imul(hash ^ unit, 0x01000193);
    hash ^= hash >>> 15;
  };
  for (const part of parts) {
    if (typeof part === "number") add(part);
    else for (let index = 0; index <= part.length; index++) add(part.charCodeAt(index));
  }
  return hash >>> 0;
}

/** The least cost at which each feature has been reached, in a form that is cheap to send to a worker. */
export interface KnownCosts {
  /** In ascending order. */
  readonly features: Float64Array;
  readonly costs: Float64Array;
  /** Whether there is room for nothing more but blocks. */
  readonly isFull: boolean;
}

export function knownFrom(costs: ReadonlyMap<Feature, number>, isFull: boolean): KnownCosts {
  const features = Float64Array.from(costs.keys()).sort();
  return { features, costs: features.map((feature) => costs.get(feature) ?? 0), isFull };
}

/** It is infinite for a feature that is new. */
export function knownCost({ features, costs, isFull }: KnownCosts, feature: Feature): number {
  let low = 0;
  let high = features.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((features[middle] as number) < feature) low = middle + 1;
    else high = middle;
  }
  if (features[low] === feature) return costs[low] as number;
  return isFull && !isBlock(feature) ? 0 : Infinity;
}
