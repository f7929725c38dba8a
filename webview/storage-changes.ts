// A report gives a stored map, as every stored struct is, as a list of pairs.
import { valueText } from "../engine/wording/values.js";

export interface FieldChange {
  /** The keys that lead to it, as text. */
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
}

/** Stands for a side that does not have the field. */
export const ABSENT = Symbol("absent");

const isPair = (item: unknown): item is [unknown, unknown] => Array.isArray(item) && item.length === 2;
export const keyText = (key: unknown): string => (typeof key === "string" ? key : valueText(key));

function fieldsOf(value: unknown): Map<string, unknown> | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  const pairs: unknown[] = Array.isArray(value) ? value : Object.entries(value);
  if (!pairs.every(isPair)) return undefined;
  const fields = new Map(pairs.map(([key, item]) => [keyText(key), item]));
  return fields.size === pairs.length ? fields : undefined;
}

/** The innermost parts of a value that differ, or the whole if it has none. */
export function changedFields(before: unknown, after: unknown, path: readonly string[] = []): FieldChange[] {
  const was = fieldsOf(before);
  const now = fieldsOf(after);
  const keys = was && now ? [...new Set([...was.keys(), ...now.keys()])] : [];
  const changes = keys.flatMap((key) => {
    const [left, right] = [was, now].map((side) => (side?.has(key) ? side.get(key) : ABSENT));
    return JSON.stringify(left) === JSON.stringify(right) ? [] : changedFields(left, right, [...path, key]);
  });
  return changes.length > 0 ? changes : [{ path, before, after }];
}
