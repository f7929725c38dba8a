import { identityOf, isParticipant, type Participant } from "../chain/participant.js";
import { DEEPEST_VALUE, type Fields, isRecord } from "./plain-data.js";
import { brief } from "../validate.js";

/** A repro gives these a meaning of their own. */
const KEYWORDS = new Set("none null true false map squall suite with wait found expect".split(" "));

export const toHex = (bytes: Uint8Array): string => `0x${Buffer.from(bytes).toString("hex")}`;

export const isWord = (text: string): boolean => /^[A-Za-z_]\w*$/.test(text);

/** As JSON, which TypeScript reads too, with nothing left raw that could hide or reorder text. */
export function quote(text: string): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(text).replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) =>
    character.split("").map(escape).join(""),
  );
}

export function spellName(name: string): string {
  return /^[A-Za-z_][\w.]*$/.test(name) && !KEYWORDS.has(name) ? name : `@${quote(name)}`;
}

export const spellKey = (key: string): string => (isWord(key) ? key : quote(key));

/** The actors and contracts that set-up named. Any other contract is then spelled with its address. */
export type NamedParticipants = ReadonlyMap<string, Participant>;

function spellParticipant(participant: Participant, cast: NamedParticipants | undefined): string {
  const { name, address } = identityOf(participant);
  const known = cast?.get(name);
  return spellName(name) + (!cast || (known && identityOf(known).address === address) ? "" : `@${address}`);
}

export function spellFields(fields: Fields, cast?: NamedParticipants, depth = 0): string {
  return Object.entries(fields)
    .map(([key, value]) => `${spellKey(key)}: ${spellIn(value, cast, depth + 1)}`)
    .join(", ");
}

export function spellIn(value: unknown, cast: NamedParticipants | undefined, depth = 0): string {
  const inner = (item: unknown): string => spellIn(item, cast, depth + 1);
  if (value === undefined) return "none";
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "string") return quote(value);
  if (isParticipant(value)) return spellParticipant(value, cast);
  if (value instanceof Uint8Array) return toHex(value);
  if (depth > DEEPEST_VALUE) return "…";
  if (Array.isArray(value) || value instanceof Set)
    return `[${[...(value as Iterable<unknown>)].map(inner).join(", ")}]`;
  if (value instanceof Map) {
    return `map {${[...value].map(([key, item]) => `${inner(key)} => ${inner(item)}`).join(", ")}}`;
  }
  return isRecord(value) ? `{${spellFields(value, cast, depth)}}` : brief(value);
}

/** A value as text that shows its type: `100n`, `100`, `0x01`, `none`, `alice`. */
export const spell = (value: unknown): string => spellIn(value, undefined);

/** The first part of a value that a repro file could not spell and read back. */
export function findUnspellable(value: unknown, depth = 0): { readonly part: unknown } | undefined {
  if (typeof value === "function" || typeof value === "symbol" || depth > DEEPEST_VALUE) return { part: value };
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
