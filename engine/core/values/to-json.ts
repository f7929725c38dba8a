import { identityOf, isParticipant } from "../chain/participant.js";
import { type Fields, mapFields } from "./plain-data.js";
import { toHex } from "./spell.js";
import { brief } from "../validate.js";

export function integerToJson(value: bigint): number | string {
  return Number.isSafeInteger(Number(value)) ? Number(value) : value.toString();
}

/** A value as the report holds it. */
export function toJson(value: unknown, ancestors: readonly object[] = []): unknown {
  if (value === undefined || value === null) return null;
  if (typeof value === "bigint") return integerToJson(value);
  if (typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value !== "object" || value instanceof Date || ancestors.includes(value)) return brief(value);
  if (isParticipant(value)) return identityOf(value).address;
  if (value instanceof Uint8Array) return toHex(value);
  const inner = (item: unknown): unknown => toJson(item, [...ancestors, value]);
  return Symbol.iterator in value ? [...(value as Iterable<unknown>)].map(inner) : mapFields(value as Fields, inner);
}

export function fieldsToJson(fields: Fields): Record<string, unknown> {
  return mapFields(fields, (value) => toJson(value));
}

/** A field's name as a report spells it: `memoryBytes` is `memory_bytes`. */
export const reportKey = (name: string): string => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
