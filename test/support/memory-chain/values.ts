// Addresses, and arguments as a contract receives them.
import { createHash } from "node:crypto";
import type { Form } from "../../../engine/contract/index.js";
import { addressOf, isParticipant } from "../../../engine/core/index.js";
import { isRecord } from "../../../engine/core/values/plain-data.js";

export const sha256 = (data: string | Uint8Array): Buffer => createHash("sha256").update(data).digest();

export const addressFor = (name: string): string => `0x${sha256(name).toString("hex", 0, 20)}`;

export const ZERO_ADDRESS = `0x${"0".repeat(40)}`;

export const isAddress = (value: unknown): value is string =>
  typeof value === "string" && /^0x[\da-f]{40}$/.test(value);

const UNFIT = Symbol("unfit");

function convert(value: unknown, form: Form): unknown {
  const only = (fits: boolean): unknown => (fits ? value : UNFIT);
  switch (form.kind) {
    case "address":
      return isParticipant(value) ? addressOf(value) : only(isAddress(value));
    case "integer": {
      const whole = Number.isSafeInteger(value) ? BigInt(value as number) : value;
      return typeof whole === "bigint" && whole >= form.min && whole <= form.max ? whole : UNFIT;
    }
    case "flag":
      return only(typeof value === "boolean");
    case "text":
      return only(typeof value === "string");
    case "bytes":
      return only(value instanceof Uint8Array && value.length === (form.length ?? value.length));
    case "list": {
      const items = Array.isArray(value) ? value.map((item) => convert(item, form.item)) : [UNFIT];
      return items.includes(UNFIT) ? UNFIT : items;
    }
    case "record":
      return convertFields(value, Object.fromEntries(form.fields.map((field) => [field.name, field.form]))) ?? UNFIT;
    default:
      throw new Error(`the in-memory chain has no ${form.kind}`);
  }
}

/** Undefined if they do not fit. */
export function convertFields(value: unknown, forms: Readonly<Record<string, Form>> = {}) {
  if (!isRecord(value) || Object.keys(value).some((name) => !Object.hasOwn(forms, name))) return undefined;
  const fields = Object.entries(forms).map(([name, form]) => [name, convert(value[name], form)] as const);
  return fields.some(([, field]) => field === UNFIT) ? undefined : Object.fromEntries(fields);
}
