// The scalar parts of a step's arguments, found by their paths.
import type { DrawnAmount } from "../values/amount.js";
import { deepCopy, type Fields, isRecord, setField } from "../values/plain-data.js";

/** The keys that lead to a leaf, as JSON, so that paths compare by value. */
export type Path = string;

export function leavesOf(args: Fields): Map<Path, unknown> {
  const leaves = new Map<Path, unknown>();
  const visit = (value: unknown, keys: readonly string[]): void => {
    if (!Array.isArray(value) && !isRecord(value)) leaves.set(JSON.stringify(keys), value);
    else for (const [key, item] of Object.entries(value)) visit(item, [...keys, key]);
  };
  visit(args, []);
  return leaves;
}

/** A copy with some leaves replaced. A path that leads to no leaf is ignored. */
export function withLeaves(args: Fields, replacements: ReadonlyMap<Path, unknown>): Fields {
  const present = leavesOf(args);
  const rebuild = (value: unknown, keys: readonly string[]): unknown => {
    const path = JSON.stringify(keys);
    if (present.has(path)) return replacements.has(path) ? replacements.get(path) : value;
    const copy = deepCopy(value) as object;
    // Untouched leaves keep their identity, by which fc.constantFrom knows its own.
    for (const [key, item] of Object.entries(value as object)) setField(copy, key, rebuild(item, [...keys, key]));
    return copy;
  };
  const changes = [...replacements].some(([path, leaf]) => present.has(path) && present.get(path) !== leaf);
  return changes ? (rebuild(args, []) as Fields) : args;
}

/** Which leaf each `amount` became. One that was transformed, or that cannot be told from its equals, is left out. */
export function locateAmounts(args: Fields, amounts: readonly DrawnAmount[]): Map<Path, DrawnAmount> {
  const leaves = [...leavesOf(args)];
  const located = new Map<Path, DrawnAmount>();
  for (const value of new Set(amounts.map((amount) => amount.value))) {
    const paths = leaves.filter(([, leaf]) => leaf === value).map(([path]) => path);
    const equals = amounts.filter((amount) => amount.value === value);
    if (paths.length === equals.length) equals.forEach((amount, index) => located.set(paths[index] as Path, amount));
  }
  return located;
}
