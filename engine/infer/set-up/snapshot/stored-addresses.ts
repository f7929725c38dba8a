// Who and what a deployed contract's storage names.
import type { AddressRules } from "../../../contract/port.js";
import type { StoredEntry } from "../../../contract/storage.js";
import { isRecord } from "../../../core/values/plain-data.js";

/** A longer list is of users, and not of those with a role. */
const LONGEST_ROSTER = 8;

export interface StoredAddresses {
  /** Those under a key that is only a name, such as an admin or a token. */
  readonly inSettings: Set<string>;
  readonly others: Set<string>;
}

export function storedAddressesOf(entries: readonly StoredEntry[], { isAddress }: AddressRules): StoredAddresses {
  const found = { inSettings: new Set<string>(), others: new Set<string>() };
  const isName = (key: unknown): boolean => [key].flat().every((part) => typeof part === "string" && !isAddress(part));

  function visit(value: unknown, isSetting: boolean): void {
    if (isAddress(value)) found[isSetting ? "inSettings" : "others"].add(value);
    else if (Array.isArray(value)) for (const item of value) visit(item, isSetting && value.length <= LONGEST_ROSTER);
    else if (isRecord(value)) for (const field of Object.values(value)) visit(field, isSetting);
    else if (value instanceof Map) for (const [key, item] of value) visitItem(key, item, isSetting);
  }

  function visitItem(key: unknown, value: unknown, isSetting: boolean): void {
    visit(key, false);
    visit(value, isSetting && isName(key));
  }

  for (const [key, value] of entries.flatMap(({ items }) => items)) visitItem(key, value, true);
  return found;
}
