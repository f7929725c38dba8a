// What `Math` does not do for bigints.

export function least(first: bigint, ...others: readonly bigint[]): bigint {
  return others.reduce((left, right) => (right < left ? right : left), first);
}

export function greatest(first: bigint, ...others: readonly bigint[]): bigint {
  return others.reduce((left, right) => (right > left ? right : left), first);
}

/** Adds up the items, or what `read` gives for each. */
export function sum(items: Iterable<bigint>): bigint;
export function sum<T>(items: Iterable<T>, read: (item: T) => bigint): bigint;
export function sum<T>(items: Iterable<T>, read = (item: T): bigint => item as bigint): bigint {
  return [...items].reduce((total, item) => total + read(item), 0n);
}

/** `sum`, for counts. */
export const total = (counts: readonly number[]): number => counts.reduce((left, right) => left + right, 0);
