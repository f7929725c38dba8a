import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../values/plain-data.js";
import { isWord, spell, spellKey } from "../values/spell.js";

const MOST_PARTS = 2;

const stepTo = (key: string): string => (isWord(key) ? `.${key}` : `[${key}]`);

function partsOf(value: unknown): Map<string, unknown> | undefined {
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [stepTo(spellEntry(key)), item]));
  if (Array.isArray(value)) return new Map(value.map((item, at) => [`[${at}]`, item]));
  return isRecord(value) ? new Map(Object.entries(value).map(([key, item]) => [`.${spellKey(key)}`, item])) : undefined;
}

export interface ChangedPart {
  /** Such as `.balance` or `[0]`. It is empty for the whole value. */
  readonly path: string;
  /** Such as `5n, not 4n`. */
  readonly change: string;
}

/** The first places in which two values differ. */
export function changedParts(was: unknown, is: unknown, path = ""): ChangedPart[] {
  if (isDeepStrictEqual(was, is)) return [];
  const wasParts = partsOf(was);
  const isParts = partsOf(is);
  if (!wasParts || !isParts) return [{ path, change: `${spell(is)}, not ${spell(was)}` }];
  return [...new Set([...wasParts.keys(), ...isParts.keys()])]
    .flatMap((step) => changedParts(wasParts.get(step), isParts.get(step), path + step))
    .slice(0, MOST_PARTS);
}

/** A key as its contract would write it, such as `Balance(alice)`. */
export function spellEntry(key: unknown): string {
  const [name, ...fields]: unknown[] = [key].flat();
  if (typeof name !== "string" || !isWord(name)) return spell(key);
  return fields.length > 0 ? `${name}(${fields.map(spell).join(", ")})` : name;
}
