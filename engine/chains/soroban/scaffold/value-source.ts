// A plan's values as TypeScript.
import { isReference, type Reference } from "../../../contract/set-up-plan.js";
import { isRecord } from "../../../core/values/plain-data.js";
import { asKey, LONGEST_LINE, quote } from "./source-text.js";

const TEN_YEARS = 315_360_000n;

export const digits = (value: bigint | number): string =>
  /^-?\d{6,}$/.test(String(value)) ? String(value).replace(/\B(?=(\d{3})+$)/g, "_") : String(value);

export interface ValueContext {
  reference(reference: Reference): string;
  /** The ledger's time where the value is written, if that is known. */
  readonly now: bigint | undefined;
}

function bytesSource(bytes: Uint8Array): string {
  const [first = 0] = bytes;
  if (bytes.some((byte) => byte !== first)) return `Buffer.from(${quote(Buffer.from(bytes).toString("hex"))}, "hex")`;
  return `new Uint8Array(${bytes.length})${first === 0 ? "" : `.fill(${first})`}`;
}

/** What looks like a time to come is written as a distance from now, which is easier to read and to change. */
function bigintSource(value: bigint, now: bigint | undefined): string {
  if (now === undefined || value < now || value - now >= TEN_YEARS) return `${digits(value)}n`;
  return value === now ? "world.now.timestamp" : `world.now.timestamp + ${digits(value - now)}n`;
}

export function fieldsSource(record: object, context: ValueContext): string[] {
  return Object.entries(record).map(([key, field]) => {
    const source = valueSource(field, context);
    const isShorthand = source === asKey(key) && isReference(field);
    return isShorthand ? source : `${asKey(key)}: ${source}`;
  });
}

export function valueSource(value: unknown, context: ValueContext): string {
  if (isReference(value)) return context.reference(value);
  if (value instanceof Uint8Array) return bytesSource(value);
  if (value instanceof Map) return `new Map(${value.size > 0 ? valueSource([...value], context) : ""})`;
  if (Array.isArray(value)) return `[${value.map((item) => valueSource(item, context)).join(", ")}]`;
  if (isRecord(value)) return `{ ${fieldsSource(value, context).join(", ")} }`;
  if (typeof value === "bigint") return bigintSource(value, context.now);
  if (typeof value === "string") return quote(value);
  return typeof value === "number" ? digits(value) : String(value);
}

/**
 * A value between two texts: on one line if it fits, and otherwise with each of its parts on lines of their own.
 * @param before It begins with the line's indent.
 */
export function valueLines(before: string, value: unknown, after: string, context: ValueContext): string[] {
  const line = before + valueSource(value, context) + after;
  const isList = Array.isArray(value);
  if (line.length <= LONGEST_LINE || isReference(value) || !(isList || isRecord(value))) return [line];
  const indent = " ".repeat(before.length - before.trimStart().length);
  const parts = Object.entries(value).flatMap(([key, part]) => {
    if (isList) return valueLines(`${indent}  `, part, ",", context);
    if (isReference(part)) return `${indent}  ${fieldsSource({ [key]: part }, context).join()},`;
    return valueLines(`${indent}  ${asKey(key)}: `, part, ",", context);
  });
  return [before + (isList ? "[" : "{"), ...parts, indent + (isList ? "]" : "}") + after];
}
