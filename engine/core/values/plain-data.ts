import { isParticipant } from "../chain/participant.js";

export type Fields = Readonly<Record<string, unknown>>;

/** The host's own limit on nesting, which also stops a value that contains itself. */
export const DEEPEST_VALUE = 100;

export function isRecord(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null || isParticipant(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/** Plain assignment would treat a key called `__proto__` as the prototype. */
export function setField(record: object, key: string, value: unknown): void {
  if (key !== "__proto__") (record as Record<string, unknown>)[key] = value;
  else Object.defineProperty(record, key, { value, writable: true, enumerable: true, configurable: true });
}

export function mapFields<T, U>(record: Readonly<Record<string, T>>, change: (value: T) => U): Record<string, U> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));
}

/** Most arguments are a record of scalars, and every step copies them. */
function copyIfFlat(record: Fields): Fields | undefined {
  const copy = {};
  for (const key in record) {
    const value = record[key];
    if (typeof value === "object" && !isParticipant(value)) return undefined;
    setField(copy, key, value);
  }
  return copy;
}

/** A copy that shares nothing mutable with the original. Actors and contracts keep their identity. */
export function deepCopy<T>(value: T, copies?: Map<object, unknown>): T {
  if (typeof value !== "object" || value === null || isParticipant(value) || value instanceof Error) return value;
  const flat = !copies && isRecord(value) && copyIfFlat(value);
  if (flat) return flat as T;
  if (value instanceof Uint8Array) return Uint8Array.prototype.slice.call(value) as T;
  if (value instanceof Date) return new Date(value) as T;
  // Its private fields could not be copied.
  if (Object.isFrozen(value) && !isRecord(value) && !(Symbol.iterator in value)) return value;
  copies ??= new Map();
  if (copies.has(value)) return copies.get(value) as T;
  if (value instanceof Map) {
    const copy = new Map();
    copies.set(value, copy);
    // Keys keep their identity, or an object used as one would no longer find its entry.
    for (const [key, item] of value) copy.set(key, deepCopy(item, copies));
    return copy as T;
  }
  if (value instanceof Set) return new Set([...value].map((item: unknown) => deepCopy(item, copies))) as T;
  const prototype = Object.getPrototypeOf(value) as object | null;
  const copy = Array.isArray(value) ? new Array<unknown>(value.length) : (Object.create(prototype) as object);
  copies.set(value, copy);
  for (const [key, item] of Object.entries(value)) setField(copy, key, deepCopy(item, copies));
  return copy as T;
}
