// A muxed address is an account or a contract with a 64-bit id beside it. What is sent to it goes to that base address.
import { addressOf, type Participant } from "../../core/chain/participant.js";
import { addressToXdr, isAccount, tryAddressToXdr } from "./address.js";
import { addon } from "./sandbox/addon.js";
import { XdrReader, XdrWriter } from "./sandbox/xdr.js";

// By ScAddressType.
const ACCOUNT = 0;
const CONTRACT = 1;
const MUXED_ACCOUNT = 2;
const MUXED_CONTRACT = 5;
const ED25519 = 0;
const KEY_BYTES = 32;
const MUXED_LENGTH = 69;

/** Zero is an id like any other, which code that tests for one may forget. */
export const MUXED_IDS: readonly bigint[] = [0n, 1n, 2n ** 64n - 1n];

export interface Muxed {
  readonly base: string;
  readonly id: bigint;
}

/** Undefined for anything but the strkey of a muxed address. */
export function parseMuxed(value: unknown): Muxed | undefined {
  const xdr = typeof value === "string" && value.length === MUXED_LENGTH ? tryAddressToXdr(value) : undefined;
  if (!xdr) return undefined;
  const input = new XdrReader(xdr);
  const type = input.u32();
  if (type !== MUXED_ACCOUNT && type !== MUXED_CONTRACT) return undefined;
  const id = input.integer(2, false);
  const head = type === MUXED_ACCOUNT ? new XdrWriter().u32(ACCOUNT).u32(ED25519) : new XdrWriter().u32(CONTRACT);
  return { base: addon().addressToStrkey(head.raw(input.raw(KEY_BYTES)).finish()), id };
}

export function muxedStrkey({ base, id }: Muxed): string {
  const xdr = addressToXdr(base);
  const type = xdr.readUInt32BE(0) === ACCOUNT ? MUXED_ACCOUNT : MUXED_CONTRACT;
  return addon().addressToStrkey(new XdrWriter().u32(type).integer(id, 2).raw(xdr.subarray(-KEY_BYTES)).finish());
}

/** An account with each of a few ids. Networks before protocol 30 know no muxed contracts. */
export const muxedFormsOf = (base: string): string[] =>
  isAccount(base) ? MUXED_IDS.map((id) => muxedStrkey({ base, id })) : [];

/** As `addressOf`, but a muxed address gives the account or contract that it pays. */
export const baseAddressOf = (address: Participant | string): string => parseMuxed(address)?.base ?? addressOf(address);
