import type { EntryKey } from "../call-types.js";
import { addressToXdr, readAddress } from "../address.js";
import { decodeValue } from "../spec/decode.js";
import { TAG } from "../spec/entries.js";
import { addon } from "./addon.js";
import { XdrReader, XdrWriter } from "./xdr.js";

const ACCOUNT = 0;
const TRUSTLINE = 1;
const CONTRACT_DATA = 6;
const CONTRACT_CODE = 7;
const CONFIG_SETTING = 8;
const NONCE_TAG = 21;
const ACCOUNT_ID_BYTES = 36;
const TEMPORARY = 0;
const PERSISTENT = 1;

const readAccountId = (input: XdrReader): string =>
  addon().addressToStrkey(new XdrWriter().u32(0).raw(input.raw(ACCOUNT_ID_BYTES)).finish());

function readParts(input: XdrReader): Omit<EntryKey, "id"> {
  const type = input.u32();
  if (type === CONTRACT_CODE) return { kind: "code", owner: undefined, key: Buffer.from(input.raw(32)) };
  if (type === ACCOUNT) return { kind: "account", owner: readAccountId(input), key: undefined };
  if (type === TRUSTLINE) {
    const owner = readAccountId(input);
    const code = input.raw(input.u32() === 1 ? 4 : 12);
    input.offset += ACCOUNT_ID_BYTES;
    return { kind: "trustline", owner, key: code.toString().replaceAll("\0", "") };
  }
  const owner = readAddress(input);
  const isInstance = input.buffer.readUInt32BE(input.offset) === TAG.instanceKey;
  const key = decodeValue(input);
  const durability = input.u32();
  return { kind: isInstance ? "instance" : durability === TEMPORARY ? "temporary" : "persistent", owner, key };
}

/** Reads a LedgerKey. */
export function readEntryKey(input: XdrReader): EntryKey {
  const start = input.offset;
  const { kind, owner, key } = readParts(input);
  return { kind, owner, key, id: input.buffer.toString("base64", start, input.offset) };
}

export const STATE_ARCHIVAL = 10;
/** The ids of the settings that hold limits, cost parameters and TTLs. */
export const SETTINGS_USED = [0, 1, 2, 4, 6, 7, 8, 9, STATE_ARCHIVAL, 15];

export const settingKey = (id: number): Buffer => new XdrWriter().u32(CONFIG_SETTING).u32(id).finish();

export const isSetting = (key: Buffer): boolean => key.readUInt32BE(0) === CONFIG_SETTING;

export const accountKey = (account: string): Buffer =>
  new XdrWriter().u32(ACCOUNT).raw(addressToXdr(account).subarray(4)).finish();

export const trustlineKey = (account: string, asset: Uint8Array): Buffer =>
  new XdrWriter().u32(TRUSTLINE).raw(addressToXdr(account).subarray(4)).raw(asset).finish();

export const instanceKey = (contract: string): Buffer =>
  new XdrWriter().u32(CONTRACT_DATA).raw(addressToXdr(contract)).u32(TAG.instanceKey).u32(PERSISTENT).finish();

export const codeKey = (hash: Uint8Array): Buffer => new XdrWriter().u32(CONTRACT_CODE).raw(hash).finish();

/** The LedgerEntry that holds an ScVal under a contract's key. Its zeros are a ledger and two empty extensions. */
export const contractDataEntry = (key: Buffer, value: Uint8Array): Buffer =>
  new XdrWriter().u32(0).u32(CONTRACT_DATA).u32(0).raw(key.subarray(4)).raw(value).u32(0).finish();

/** The value in such an entry. A ledger and an extension come before it, beside the key's own bytes. */
export const contractDataValue = (key: Buffer, entry: Buffer): unknown =>
  decodeValue(new XdrReader(entry, key.length + 8));

/** The address whose nonce a key holds. */
export function nonceOwner(key: Buffer): string | undefined {
  const input = new XdrReader(key);
  const owner = input.u32() === CONTRACT_DATA ? readAddress(input) : undefined;
  return owner && input.u32() === NONCE_TAG ? owner : undefined;
}

/** The ledger in which an entry last changed. @param entry In base64. */
export const lastModified = (entry: string): number => Buffer.from(entry, "base64").readUInt32BE(0);
