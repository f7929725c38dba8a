import type { EntryKey } from "../../core/call.js";
import { readAddress } from "../address.js";
import { decodeValue } from "../spec/decode.js";
import { TAG } from "../spec/entries.js";
import { addon } from "./addon.js";
import { type XdrReader, XdrWriter } from "./xdr.js";

const [ACCOUNT, TRUSTLINE, CONTRACT_CODE] = [0, 1, 7];
const [ACCOUNT_ID_BYTES, TEMPORARY] = [36, 0];

const readAccountId = (input: XdrReader): string =>
  addon().addressToStrkey(new XdrWriter().u32(0).raw(input.raw(ACCOUNT_ID_BYTES)).finish());

function readParts(input: XdrReader): Omit<EntryKey, "id"> {
  const type = input.u32();
  if (type === CONTRACT_CODE) return { kind: "code", owner: undefined, key: Buffer.from(input.raw(32)) };
  if (type === ACCOUNT) return { kind: "account", owner: readAccountId(input), key: undefined };
  if (type === TRUSTLINE) {
    const [owner, code] = [readAccountId(input), input.raw(input.u32() === 1 ? 4 : 12)];
    input.offset += ACCOUNT_ID_BYTES;
    return { kind: "trustline", owner, key: code.toString().replaceAll("\0", "") };
  }
  const owner = readAddress(input);
  const isInstance = input.buffer.readUInt32BE(input.offset) === TAG.instanceKey;
  const [key, durability] = [decodeValue(input), input.u32()];
  return { kind: isInstance ? "instance" : durability === TEMPORARY ? "temporary" : "persistent", owner, key };
}

/** Reads a LedgerKey. */
export function readEntryKey(input: XdrReader): EntryKey {
  const start = input.offset;
  return { ...readParts(input), id: input.buffer.toString("base64", start, input.offset) };
}
