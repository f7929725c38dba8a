// The paths by which a law names stored numbers.
import { ANY_KEY, isHolding, type Quantity, type StoredPath } from "../../contract/index.js";
import { isWhole, type Slot } from "../state/index.js";

/** Each choice doubles a slot's paths. */
const MOST_CHOICES = 3;

interface KeyPart {
  /** Bytes and flags have no spelling, so only "*" fits them. */
  readonly spelling: string | number;
  /** Whether it is an id, an address or a place in a list, and no field's name. */
  readonly isData: boolean;
  readonly value: unknown;
}

function spellingOf(part: unknown): string | number {
  if (typeof part === "string") return part;
  return isWhole(part) && Number.isSafeInteger(Number(part)) ? Number(part) : ANY_KEY;
}

function partsOf(slot: Slot): KeyPart[] {
  // Older contracts number the variants of their keys.
  const isNumberedSetting = !slot.parent && slot.isScalar && typeof slot.key === "number";
  const own = slot.keyParts.map((value, at) => ({
    spelling: spellingOf(value),
    isData: at > 0 || (slot.label === undefined && !isNumberedSetting),
    value,
  }));
  return slot.parent ? [...partsOf(slot.parent), ...own] : own;
}

/** One text for one quantity. */
export const keyOf = (quantity: Quantity<string>): string =>
  JSON.stringify(isHolding(quantity) ? [quantity.token, [quantity.holder]] : quantity);

export const hasWildcard = (quantity: Quantity<string>): boolean => !isHolding(quantity) && quantity.includes(ANY_KEY);

/** Whether every number at the second path is at the first too. */
export const includes = (general: StoredPath<string>, specific: StoredPath<string>): boolean =>
  general.length === specific.length && general.every((key, at) => key === ANY_KEY || key === specific[at]);

const bindingOf = (path: StoredPath<string>, parts: readonly KeyPart[]): string =>
  parts.flatMap(({ value }, at) => (path[at + 1] === ANY_KEY ? String(value) : [])).join(" ");

/** What the path's wildcards stand for in this slot, which tells one record from another. Undefined if it does not fit. */
export function bindingIn(path: StoredPath<string>, contract: string, slot: Slot): string | undefined {
  if (path[0] !== contract) return undefined;
  const parts = partsOf(slot);
  return includes(path, [contract, ...parts.map(({ spelling }) => spelling)]) ? bindingOf(path, parts) : undefined;
}

/**
 * The paths that a slot is at, with its binding in each. The most general comes first.
 * @param maySpell Whether a law may single out this part of a key. It may not name one user.
 */
export function pathsOf(
  contract: string,
  slot: Slot,
  maySpell: (part: unknown) => boolean,
): { readonly path: StoredPath<string>; readonly binding: string }[] {
  const parts = partsOf(slot);
  let paths: StoredPath<string>[] = [[contract, ...parts.map(({ isData, spelling }) => (isData ? ANY_KEY : spelling))]];
  const choices = parts.filter(({ isData, spelling, value }) => isData && spelling !== ANY_KEY && maySpell(value));
  for (const part of choices.slice(0, MOST_CHOICES)) {
    const spelled = paths.map((path) => path.with(parts.indexOf(part) + 1, part.spelling));
    paths = [...paths, ...(spelled as unknown as StoredPath<string>[])];
  }
  return paths.map((path) => ({ path, binding: bindingOf(path, parts) }));
}

/** @param nameOf Gives an address its name, and returns any other text as it is. */
export function quantityText(quantity: Quantity<string>, nameOf: (text: string) => string): string {
  if (isHolding(quantity)) return `${nameOf(quantity.holder)}'s ${nameOf(quantity.token)}`;
  return quantity.map((key) => nameOf(String(key))).join(".");
}
