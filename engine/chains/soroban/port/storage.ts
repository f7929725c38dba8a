// Soroban's ledger entries, as the storage of contracts.
import type { EntryWrite, StoredEntry, StoredItem } from "../../../contract/storage.js";
import { isRecord } from "../../../core/values/plain-data.js";
import type { EntryKey, StorageChange } from "../call-types.js";
import type { LedgerEntry } from "../ledger-entries.js";
import type { RawEntry } from "../sandbox/addon.js";
import { contractDataValue, isSetting, readEntryKey } from "../sandbox/ledger-key.js";
import { XdrReader } from "../sandbox/xdr.js";

/** Not code, an account or a trustline, nor a signature's nonce, which is the only key that decodes as a record. */
export const isContractData = ({ kind, key }: EntryKey): boolean =>
  kind === "instance" || ((kind === "persistent" || kind === "temporary") && !isRecord(key));

function itemsOf({ kind, key }: EntryKey, value: unknown): StoredItem[] {
  if (kind !== "instance") return [[key, value]];
  const { storage } = value as { storage: Map<unknown, unknown> };
  // Older contracts number the variants of their keys, so such a number is a name and not an id.
  return [...storage].map(([itemKey, item]) => [typeof itemKey === "number" ? `Key ${itemKey}` : itemKey, item]);
}

export const storedEntryOf = (entry: EntryKey & Pick<LedgerEntry, "value">): StoredEntry => ({
  contract: entry.owner ?? "",
  id: entry.id,
  isBundle: entry.kind === "instance",
  items: itemsOf(entry, entry.value),
});

/** Undefined for what is no contract's storage, or has lapsed by this ledger. */
export function storedEntryIn({ key, entry, liveUntil = 0 }: RawEntry, ledger: number): StoredEntry | undefined {
  if (!entry || isSetting(key)) return undefined;
  const parts = readEntryKey(new XdrReader(key));
  if (!isContractData(parts) || (parts.kind === "temporary" && liveUntil < ledger)) return undefined;
  return storedEntryOf({ ...parts, value: contractDataValue(key, entry) });
}

/** Each side is decoded when it is read. */
export class SorobanWrite implements EntryWrite {
  readonly contract: string;
  readonly id: string;
  readonly isBundle: boolean;
  readonly isTemporary: boolean;

  constructor(private readonly change: StorageChange) {
    this.contract = change.owner ?? "";
    this.id = change.id;
    this.isBundle = change.kind === "instance";
    this.isTemporary = change.kind === "temporary";
  }

  get before(): StoredItem[] | undefined {
    return this.change.before && itemsOf(this.change, this.change.before.value);
  }

  get after(): StoredItem[] | undefined {
    return this.change.after && itemsOf(this.change, this.change.after.value);
  }

  get lastLedger(): number | undefined {
    return this.isTemporary ? this.change.after?.liveUntil : undefined;
  }
}
