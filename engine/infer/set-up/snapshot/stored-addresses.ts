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

  const items = entries.flatMap((entry) => entry.items);
  // Older contracts number their settings, which are of mixed kinds. Where every number has an address, it is an id.
  const numbered = items.filter(([key]) => typeof key === "number");
  const numbersAreNames = numbered.some(([, value]) => !isAddress(value));
  for (const [key, value] of items) {
    if (typeof key === "number" && isAddress(value)) visit(value, numbersAreNames);
    else visitItem(key, value, true);
  }
  return found;
}
