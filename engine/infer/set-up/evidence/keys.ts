// Keys of storage, as what links a refusal to the call that would prevent it: one looked for what the other writes.
import { isDeepStrictEqual } from "node:util";
import type { Effects } from "../../../contract/effects.js";
import type { StoredItem } from "../../../contract/storage.js";
import { spell } from "../../../core/values/spell.js";
import { scalarKey } from "../../values/index.js";
import type { WorldPort } from "../../../contract/port.js";

/** Longer text is data, such as an address, and no variant's name. */
const LONGEST_LABEL = 32;
const ENTRIES_READ = 64;

export interface StorageKey {
  readonly contract: string;
  /** The same for all the keys of one table of one contract, such as its balances. */
  readonly table: string;
  /** The ids and addresses that pick one entry of the table. */
  readonly data: readonly unknown[];
  readonly id: string;
}

export function scalarsIn(value: unknown): unknown[] {
  return value instanceof Map || Array.isArray(value) ? [...value.values()].flatMap(scalarsIn) : [value];
}

export function storageKeyOf(contract: string, key: unknown): StorageKey {
  const [head, ...rest] = scalarsIn(key);
  const isLabel = typeof head === "string" && head.length <= LONGEST_LABEL && !(key instanceof Map);
  // Older contracts number the variants of their keys, and their instance is read with names such as this.
  const numbered = typeof key === "number" ? `Key ${key}` : undefined;
  const label = numbered ?? (isLabel ? head : undefined);
  const data = label === undefined ? [head, ...rest] : rest;
  const table = `${contract} ${label ?? `(${data.length})`}`;
  return { contract, table, data, id: [table, ...data.map(scalarKey)].join(" ") };
}

/** Those that are there now. */
export function keysOfTable(port: WorldPort, address: string, table: string): StorageKey[] {
  const contract = port.contractAt(address);
  const items = contract ? port.entriesOf(contract, ENTRIES_READ).flatMap((entry) => entry.items) : [];
  return items.map(([key]) => storageKeyOf(address, key)).filter((it) => it.table === table);
}

/** As a message shows it. */
export const keyText = ({ table, data }: StorageKey, nameOf: (value: unknown) => string | undefined): string =>
  table.slice(table.indexOf(" ") + 1).replace(/^\(\d+\)$/, "") +
  (data.length > 0 ? `(${data.map((it) => nameOf(it) ?? spell(it)).join(", ")})` : "");

export interface KeyWrite {
  readonly key: StorageKey;
  readonly isNew: boolean;
  readonly isRemoved: boolean;
  readonly value: unknown;
}

/** Each item that a call added, changed or removed. */
export function writesOf({ writes }: Effects): KeyWrite[] {
  return writes.flatMap(({ contract, before = [], after = [] }) => {
    const byId = (items: readonly StoredItem[]): Map<string, { key: StorageKey; value: unknown }> =>
      new Map(items.map(([it, value]) => ({ key: storageKeyOf(contract, it), value })).map((it) => [it.key.id, it]));
    const old = byId(before);
    const now = byId(after);
    const changed = [...now].filter(([id, { value }]) => !old.has(id) || !isDeepStrictEqual(old.get(id)?.value, value));
    return [
      ...changed.map(([id, item]) => ({ ...item, isNew: !old.has(id), isRemoved: false })),
      ...[...old]
        .filter(([id]) => !now.has(id))
        .map(([, { key }]) => ({ key, isNew: false, isRemoved: true, value: undefined })),
    ];
  });
}
