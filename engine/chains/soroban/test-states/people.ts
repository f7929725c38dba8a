// Who a test's admins and users are. Most are generated addresses, which look like contracts that do not exist.
import { meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { isRecord } from "../../../core/values/plain-data.js";
import {
  addressesIn,
  addressIn,
  fieldIn,
  type JsonItem,
  listIn,
  stringIn,
  symbolIn,
  tagOf,
  walkValue,
} from "./json-values.js";
import type { TestContract } from "./stored-contracts.js";

/** A longer list is of users, and not of those with a role. */
const LONGEST_ROSTER = 8;

export interface People {
  /** Each list has those who did most first. */
  readonly admins: readonly string[];
  readonly users: readonly string[];
}

/** Whether its key is only a name, or one of the numbers that some contracts use for names. */
function isSetting({ key, val }: JsonItem): boolean {
  const isName =
    (listIn(key) ?? [key]).every((part) => symbolIn(part) !== undefined) || (isRecord(key) && "u32" in key);
  return isName && (listIn(val)?.length ?? 0) <= LONGEST_ROSTER;
}

/** The addresses in a contract's settings, each with the nearest name. A map's keys are holders, and are left out. */
export function settingsOf({ items }: TestContract): { address: string; name: string }[] {
  const found: { address: string; name: string }[] = [];
  for (const item of items.filter(isSetting)) {
    const holders = new Set<unknown>();
    walkValue(item.val, (part, field) => {
      if (isRecord(part) && Array.isArray(part.map)) for (const { key } of part.map as JsonItem[]) holders.add(key);
      const address = holders.has(part) ? undefined : addressIn(part);
      if (address !== undefined) found.push({ address, name: field ?? tagOf(item.key) ?? "" });
    });
  }
  return found;
}

/** A Stellar Asset Contract's name is its code and its issuer. */
function issuerOf({ hash, items }: TestContract): string | undefined {
  const metadata = hash === undefined ? items.find(({ key }) => tagOf(key) === "METADATA") : undefined;
  return stringIn(fieldIn(metadata?.val, "name"))?.split(":")[1];
}

/** @param tested The contracts in which a role counts. */
export function peopleIn(all: readonly TestContract[], tested: readonly TestContract[]): People {
  const contracts = new Set(all.map(({ address }) => address));
  const activity = new Map<string, number>();
  const count = (address: string, weight: number): void => {
    if (!contracts.has(address)) activity.set(address, (activity.get(address) ?? 0) + weight);
  };
  const signed = tested.flatMap((contract) => contract.calls);
  for (const { signer } of signed) count(signer, 2);
  for (const contract of all) {
    const weight = tested.includes(contract) ? 1 : 0.1;
    for (const { key, val } of contract.items) for (const it of [key, val].flatMap(addressesIn)) count(it, weight);
  }

  const hasSigned = (address: string): boolean => signed.some(({ signer }) => signer === address);
  const settings = tested.flatMap(settingsOf);
  const absent = settings.filter(
    ({ address, name }) => !hasSigned(address) && ["contract", "asset"].includes(meaningOf(name, "address") ?? ""),
  );
  // A role may be filed under a key with its name in it.
  const appointed = tested
    .flatMap(({ items }) => items)
    .filter(({ key }) => says(tagOf(key) ?? "", "admin", "role"))
    .flatMap(({ key, val }) => [key, val].flatMap(addressesIn));
  const privileged = new Set([...settings.map(({ address }) => address), ...appointed]);
  const people = [...activity]
    .filter(([address]) => !absent.some((it) => it.address === address))
    .sort(([, left], [, right]) => right - left)
    .map(([address]) => address);
  // What an issuer pays comes from nowhere, so the checks would take it for a user who pays nothing.
  const issuers = all.flatMap((it) => issuerOf(it) ?? []);
  const isNamedAdmin = (address: string): number =>
    Number(settings.some((it) => it.address === address && meaningOf(it.name, "address") === "admin"));
  return {
    admins: people.filter((it) => privileged.has(it)).sort((left, right) => isNamedAdmin(right) - isNamedAdmin(left)),
    users: people.filter((it) => !privileged.has(it) && !issuers.includes(it)),
  };
}
