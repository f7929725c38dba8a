// Plain values: fitting them to a type, comparing them, and taking them apart.
import { addressOf, type Form, isParticipant } from "../../../core/index.js";
import type { Bridge, Output } from "./adapter.js";

const MOST_OUTPUTS = 400;

export const isWhole = (value: unknown): value is bigint | number =>
  typeof value === "bigint" || Number.isSafeInteger(value);

/** Equal for equal values, however they are spelled. */
export function keyOf(value: unknown): string {
  if (isParticipant(value)) return `"${addressOf(value)}`;
  if (value instanceof Uint8Array) return `0x${Buffer.from(value).toString("hex")}`;
  return typeof value === "string" ? `"${value}` : String(value);
}

export const isSame = (left: unknown, right: unknown): boolean => keyOf(left) === keyOf(right);

/** The value as the form takes it, or undefined if it does not. */
export function fit(value: unknown, form: Form, bridge: Pick<Bridge, "isAddress" | "spell">): unknown {
  if (isParticipant(value) && form.kind !== "address") return fit(bridge.spell(value, form), form, bridge);
  if (form.kind === "integer")
    return isWhole(value) && value >= form.min && value <= form.max ? BigInt(value) : undefined;
  const fits =
    (form.kind === "address" && bridge.isAddress(value)) ||
    (form.kind === "flag" && typeof value === "boolean") ||
    (form.kind === "text" && typeof value === "string" && (form.pattern?.test(value) ?? true)) ||
    (form.kind === "enum" && form.cases.includes(value as string)) ||
    (form.kind === "bytes" && value instanceof Uint8Array && (form.length ?? value.length) === value.length);
  return fits ? value : undefined;
}

/** A value of the form that stands for this number, and for no other that is near. */
export function numbered(number: number, form: Form, text = `id${number}`): unknown {
  if (form.kind === "integer") return BigInt(number);
  if (form.kind === "text") return text;
  if (form.kind === "enum") return form.cases[number % form.cases.length];
  if (form.kind !== "bytes") return undefined;
  const bytes = Buffer.alloc(form.length ?? 32);
  const width = Math.min(bytes.length, 4);
  if (width > 0) bytes.writeUIntBE(number % 256 ** width, bytes.length - width, width);
  return bytes;
}

/** The scalars inside a value. A map's entry is named by its key, or by the first word of that. */
export function outputsOf(value: unknown, path: string, name: string, into: Output[] = []): Output[] {
  if (into.length >= MOST_OUTPUTS || value === undefined) return into;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) into.push({ path, name, value });
  else if (Array.isArray(value)) value.forEach((item, at) => outputsOf(item, `${path}.${at}`, name, into));
  else {
    for (const [key, item] of value instanceof Map ? (value as Map<unknown, unknown>) : Object.entries(value)) {
      const label = labelOf(key) ?? name;
      if (key !== label) outputsOf(partsOf(key), `${path}.${label} key`, "id", into);
      outputsOf(item, `${path}.${label}`, label, into);
    }
  }
  return into;
}

function labelOf(key: unknown): string | undefined {
  const [first] = [key].flat();
  return typeof first === "string" && first.length <= 32 ? first : undefined;
}

const partsOf = (key: unknown): unknown[] => [key].flat().slice(labelOf(key) === undefined ? 0 : 1);
