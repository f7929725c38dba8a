// Who and what a deployed contract's storage names.
import { isRecord } from "../../../core/values/plain-data.js";
import { isStrkey } from "../address.js";
import type { LedgerEntry } from "../ledger-entries.js";

/** A longer list is of users, and not of roles. */
const LONGEST_ROSTER = 8;

export interface Residents {
  /** Those under a key that is only a name, such as an admin or a token. */
  readonly appointed: Set<string>;
  readonly others: Set<string>;
}

const isName = (key: unknown): boolean => [key].flat().every((part) => typeof part === "string" && !isStrkey(part));

export function residentsOf(entries: readonly LedgerEntry[]): Residents {
  const residents = { appointed: new Set<string>(), others: new Set<string>() };
  const visit = (value: unknown, isSetting: boolean): void => {
    if (isStrkey(value)) residents[isSetting ? "appointed" : "others"].add(value);
    else if (Array.isArray(value)) for (const item of value) visit(item, isSetting && value.length <= LONGEST_ROSTER);
    else if (isRecord(value)) for (const field of Object.values(value)) visit(field, isSetting);
    else if (value instanceof Map) {
      for (const [key, item] of value) {
        visit(key, false);
        visit(item, isSetting && isName(key));
      }
    }
  };
  for (const { kind, key, value } of entries) visit(kind === "instance" ? value : new Map([[key, value]]), true);
  return residents;
}
