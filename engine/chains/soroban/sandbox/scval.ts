// The XDR of the few values that Squall makes itself, where no contract's spec says what their types are.
import { addressToXdr } from "../address.js";
import { INTEGERS, TAG } from "../spec/entries.js";
import { XdrWriter } from "./xdr.js";

function listOf(tag: number, length: number, parts: readonly Uint8Array[]): Buffer {
  const out = new XdrWriter().u32(tag).bool(true).u32(length);
  for (const part of parts) out.raw(part);
  return out.finish();
}

export const scval = {
  u32: (value: number): Buffer => new XdrWriter().u32(INTEGERS.u32.tag).u32(value).finish(),
  bytes: (bytes: Uint8Array): Buffer => new XdrWriter().u32(TAG.bytes).bytes(bytes).finish(),
  symbol: (name: string): Buffer => new XdrWriter().u32(TAG.symbol).string(name).finish(),
  address: (strkey: string): Buffer => new XdrWriter().u32(TAG.address).raw(addressToXdr(strkey)).finish(),
  vec: (items: readonly Uint8Array[]): Buffer => listOf(TAG.vec, items.length, items),
  /** The keys stay in the order given. */
  map: (pairs: readonly (readonly [Uint8Array, Uint8Array])[]): Buffer => listOf(TAG.map, pairs.length, pairs.flat()),
  /** The fields must be given in the order of their names. */
  struct: (fields: Readonly<Record<string, Uint8Array>>): Buffer =>
    scval.map(Object.entries(fields).map(([name, value]) => [scval.symbol(name), value])),
};
