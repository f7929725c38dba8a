import type { EntryKey } from "../../../core/chain/call.js";
import { spell } from "../../../core/values/spell.js";
import { isSetting, readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";

/** Undefined for a setting of the network. */
export function keyOf(base64: string): EntryKey | undefined {
  const key = Buffer.from(base64, "base64");
  return isSetting(key) ? undefined : readEntryKey(new XdrReader(key));
}

export function describeKey(base64: string): string {
  const { kind = "setting", owner, key } = keyOf(base64) ?? {};
  const hasKey = key !== undefined && kind !== "instance";
  return `the ${kind} entry${hasKey ? ` ${spell(key)}` : ""}${owner === undefined ? "" : ` of ${owner}`}`;
}
