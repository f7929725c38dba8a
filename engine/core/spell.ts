import { identityOf, isParticipant } from "./participant.js";
import { type Fields, isRecord } from "./plain-data.js";
import { brief } from "./validate.js";

const KEYWORDS = new Set(["none", "true", "false"]);
const DEEPEST = 100;

export const toHex = (bytes: Uint8Array): string => `0x${Buffer.from(bytes).toString("hex")}`;

const isWord = (text: string): boolean => /^[A-Za-z_]\w*$/.test(text);

export function spellName(name: string): string {
  return isWord(name) && !KEYWORDS.has(name) ? name : `@${JSON.stringify(name)}`;
}

export function spellFields(fields: Fields, depth = 0): string {
  const spellKey = (key: string): string => (isWord(key) ? key : JSON.stringify(key));
  return Object.entries(fields)
    .map(([key, value]) => `${spellKey(key)}: ${spell(value, depth + 1)}`)
    .join(", ");
}

/** A value as text that shows its type: `100n`, `100`, `0x01`, `none`, `alice`. */
export function spell(value: unknown, depth = 0): string {
  const inner = (item: unknown): string => spell(item, depth + 1);
  if (value === undefined || value === null) return "none";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return JSON.stringify(value);
  if (isParticipant(value)) return spellName(identityOf(value).name);
  if (value instanceof Uint8Array) return toHex(value);
  if (depth > DEEPEST) return "…";
  if (Array.isArray(value) || value instanceof Set)
    return `[${[...(value as Iterable<unknown>)].map(inner).join(", ")}]`;
  if (value instanceof Map) {
    return `map {${[...value].map(([key, item]) => `${inner(key)} => ${inner(item)}`).join(", ")}}`;
  }
  return isRecord(value) ? `{${spellFields(value, depth)}}` : brief(value);
}

/** The first part of a value that a repro file could not spell and read back. */
export function findUnspellable(value: unknown, depth = 0): { readonly part: unknown } | undefined {
  if (typeof value === "function" || typeof value === "symbol" || depth > DEEPEST) return { part: value };
  if (typeof value === "number") return Number.isFinite(value) ? undefined : { part: value };
  if (typeof value !== "object" || value === null || isParticipant(value) || value instanceof Uint8Array)
    return undefined;
  if (!Array.isArray(value) && !(value instanceof Map) && !isRecord(value)) return { part: value };
  for (const item of value instanceof Map ? value : Object.values(value)) {
    const found = findUnspellable(item, depth + 1);
    if (found) return found;
  }
  return undefined;
}
