// Strkeys and their XDR, converted by the host's own code and remembered.
import * as z from "zod";
import { addressOf, type Participant } from "../../core/chain/participant.js";
import { addon } from "./sandbox/addon.js";
import type { XdrReader } from "./sandbox/xdr.js";

/** By ScAddressType: account, contract, muxed account, claimable balance, liquidity pool, muxed contract. */
const BODY_BYTES = [36, 32, 40, 36, 32, 40];
const MOST_REMEMBERED = 4096;

const xdrByStrkey = new Map<string, Buffer>();
const strkeyByXdr = new Map<string, string>();

function remember<T>(memo: Map<string, T>, key: string, value: T): T {
  if (memo.size >= MOST_REMEMBERED) memo.clear();
  memo.set(key, value);
  return value;
}

export function tryAddressToXdr(strkey: string): Buffer | undefined {
  const known = xdrByStrkey.get(strkey);
  if (known) return known;
  const xdr = addon().strkeyToAddress(strkey);
  return xdr ? remember(xdrByStrkey, strkey, xdr) : undefined;
}

export function addressToXdr(strkey: string): Buffer {
  const xdr = tryAddressToXdr(strkey);
  if (!xdr) throw new TypeError(`${JSON.stringify(strkey)} is not an address`);
  return xdr;
}

/** Orders addresses as the host does, for `sort`: accounts before contracts, and then by their bytes. Their text sorts otherwise. */
export const compareAddresses = (left: Participant | string, right: Participant | string): number =>
  Buffer.compare(addressToXdr(addressOf(left)), addressToXdr(addressOf(right)));

export function readAddress(input: XdrReader): string {
  const { buffer, offset: start } = input;
  const bodyBytes = BODY_BYTES[input.u32()] ?? 0;
  input.offset += bodyBytes;
  const key = buffer.toString("latin1", start, input.offset);
  return (
    strkeyByXdr.get(key) ?? remember(strkeyByXdr, key, addon().addressToStrkey(buffer.subarray(start, input.offset)))
  );
}

/** Whether it has the form of an account's or a contract's address. The checksum is not checked. */
export const isStrkey = (value: unknown): value is string =>
  typeof value === "string" && value.length === 56 && /^[GC][A-Z2-7]+$/.test(value);

export const isAccount = (strkey: string): boolean => strkey.startsWith("G");
export const isContract = (strkey: string): boolean => strkey.startsWith("C");

/** For an address of a snapshot or a fork that its suite did not name. */
export const shortNameOf = (strkey: string): string => `${strkey.slice(0, 4)}_${strkey.slice(-6)}`;

export const NO_CONTRACT = "expected a contract's address, which starts with C";
export const contractOption = z.string(NO_CONTRACT).refine((it) => isContract(it) && tryAddressToXdr(it), NO_CONTRACT);
