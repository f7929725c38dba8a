// ScVals as soroban-sdk writes them in JSON. Through SDK 22 a wide integer is in parts, and from 23 it is a string.
import { DEEPEST_VALUE, isRecord } from "../../../core/values/plain-data.js";
import { addressToXdr } from "../address.js";
import { parseMuxed } from "../muxed.js";
import type { XdrWriter } from "../sandbox/xdr.js";
import { INTEGERS, isInteger, TAG } from "../spec/entries.js";

/** A variant with no data, such as "void", or a record whose only key is the variant. */
export type JsonValue = unknown;

export interface JsonItem {
  readonly key: JsonValue;
  readonly val: JsonValue;
}

const PARTS = { 128: ["hi", "lo"], 256: ["hi_hi", "hi_lo", "lo_hi", "lo_lo"] };

function variant(value: JsonValue, name: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

function textIn(value: JsonValue, name: string): string | undefined {
  const text = variant(value, name);
  return typeof text === "string" ? text : undefined;
}

export const symbolIn = (value: JsonValue): string | undefined => textIn(value, "symbol");
export const stringIn = (value: JsonValue): string | undefined => textIn(value, "string");
export const addressIn = (value: JsonValue): string | undefined => textIn(value, "address");

export function listIn(value: JsonValue): readonly JsonValue[] | undefined {
  const items = variant(value, "vec");
  return Array.isArray(items) ? items : undefined;
}

export function itemsIn(value: JsonValue): readonly JsonItem[] | undefined {
  const items = variant(value, "map");
  return Array.isArray(items) ? (items as JsonItem[]) : undefined;
}

export const fieldIn = (value: JsonValue, name: string): JsonValue =>
  itemsIn(value)?.find(({ key }) => symbolIn(key) === name)?.val;

/** It is exact only in a snapshot that was read exactly. */
export function integerIn(value: JsonValue): bigint | undefined {
  const [type, digits] = isRecord(value) ? (Object.entries(value)[0] ?? []) : [];
  if (!isInteger(type)) return undefined;
  const { bits } = INTEGERS[type];
  if (!isRecord(digits) || (bits !== 128 && bits !== 256)) return BigInt(digits as string);
  return PARTS[bits].reduce((whole, part) => (whole << 64n) + BigInt(digits[part] as number), 0n);
}

/** Visits a value and all that is in it. @param visit Its second argument is the nearest field's name. */
export function walkValue(
  value: JsonValue,
  visit: (part: JsonValue, field: string | undefined) => void,
  field?: string,
  depth = 0,
): void {
  if (depth > DEEPEST_VALUE) throw new RangeError(`a value is nested more than ${DEEPEST_VALUE} deep`);
  visit(value, field);
  for (const item of listIn(value) ?? []) walkValue(item, visit, field, depth + 1);
  for (const { key, val } of itemsIn(value) ?? []) {
    walkValue(key, visit, field, depth + 1);
    walkValue(val, visit, symbolIn(key) ?? field, depth + 1);
  }
}

export function addressesIn(value: JsonValue): string[] {
  const found: string[] = [];
  walkValue(value, (part) => {
    const address = addressIn(part);
    if (address !== undefined) found.push(address);
  });
  return found;
}

/** The name that a storage key begins with, as that of `DataKey::Balance(owner)` is "Balance". */
export const tagOf = (key: JsonValue): string | undefined => symbolIn(listIn(key)?.[0] ?? key);

/** The JSON escapes each byte of a string that is not printable ASCII. */
function unescaped(text: string): Buffer {
  const named: Readonly<Record<string, string>> = { 0: "\0", t: "\t", n: "\n", r: "\r" };
  const byteOf = (_: string, escape: string): string =>
    escape.length > 1 ? String.fromCharCode(parseInt(escape.slice(1), 16)) : (named[escape] ?? escape);
  return Buffer.from(text.replace(/\\(x[\da-f]{2}|.)/gi, byteOf), "latin1");
}

/** @throws Error for one that no call's arguments can hold. */
export function writeValue(out: XdrWriter, value: JsonValue): void {
  const [type, data] = isRecord(value) ? (Object.entries(value)[0] ?? []) : [value];
  const list = listIn(value);
  const items = itemsIn(value);
  if (isInteger(type)) out.u32(INTEGERS[type].tag).integer(integerIn(value) ?? 0n, INTEGERS[type].bits / 32);
  else if (type === "void") out.u32(TAG.void);
  else if (type === "bool") out.u32(TAG.bool).bool(data === true);
  else if (type === "bytes") out.u32(TAG.bytes).bytes(Buffer.from(data as string, "hex"));
  else if (type === "string" || type === "symbol") out.u32(TAG[type]).bytes(unescaped(data as string));
  else if (type === "address") out.u32(TAG.address).raw(addressToXdr(parseMuxed(data)?.base ?? (data as string)));
  else if (list) {
    out.u32(TAG.vec).bool(true).u32(list.length);
    for (const item of list) writeValue(out, item);
  } else if (items) {
    out.u32(TAG.map).bool(true).u32(items.length);
    for (const part of items.flatMap(({ key, val }) => [key, val])) writeValue(out, part);
  } else throw new Error(`no argument can be of the type ${String(type)}`);
}
