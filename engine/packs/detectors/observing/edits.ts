// What a call did to a contract's storage, one scalar at a time. No spec describes storage, so it is read by its form.
import { isStrkey, spell, type StorageChange } from "../../../chains/soroban/index.js";
import { isSame, isWhole } from "./values.js";

export interface Slot {
  readonly path: string;
  /** The path with its addresses left out, which like records share. */
  readonly form: string;
  /** The addresses that it is filed under, or that lie in the same record. */
  readonly about: readonly string[];
  /** Whether a number, bytes or a place in a list leads to it. */
  readonly isNumbered: boolean;
  /** The numbers in its entry's key. */
  readonly ids: readonly (number | bigint)[];
}

export interface Edit extends Slot {
  readonly before: unknown;
  readonly after: unknown;
  /** Zero unless it is a number. One that is absent counts as zero. */
  readonly change: bigint;
  readonly entry: StorageChange;
}

type Slots = Map<string, Slot & { readonly value: unknown }>;

/** A short list is taken for a tuple or a variant, whose items belong together. */
const LONGEST_TUPLE = 4;
const ROOT: Slot = { path: "", form: "", about: [], isNumbered: false, ids: [] };

function partsOf(key: unknown): unknown[] {
  if (key instanceof Map) return [...(key as Map<unknown, unknown>).values()].flatMap(partsOf);
  return Array.isArray(key) ? key.flatMap(partsOf) : [key];
}

function under(slot: Slot, key: unknown): Slot {
  const parts = partsOf(key);
  const texts = parts.map((part) => (typeof part === "string" ? part : spell(part)));
  const ids = parts.filter(isWhole);
  // Only the first symbol of a key is a variant's name. A later one is a value, such as a ticker.
  const isData = (part: unknown, at: number): boolean => !isStrkey(part) && (typeof part !== "string" || at > 0);
  return {
    path: `${slot.path}/${texts.join(" ")}`,
    form: `${slot.form}/${texts.map((text) => (isStrkey(text) ? "_" : text)).join(" ")}`,
    about: [...slot.about, ...parts.filter(isStrkey)],
    isNumbered: slot.isNumbered || parts.some(isData),
    ids: slot.path === "" ? ids : slot.ids,
  };
}

function collect(value: unknown, slot: Slot, into: Slots): Slots {
  const withPeers = (peers: readonly unknown[]): Slot => ({
    ...slot,
    about: [...slot.about, ...peers.filter(isStrkey)],
  });
  if (value instanceof Map) {
    const pairs = [...(value as Map<unknown, unknown>)];
    const record = pairs.every(([key]) => typeof key === "string" && !isStrkey(key))
      ? withPeers(pairs.map(([, item]) => item))
      : slot;
    for (const [key, item] of pairs) collect(item, under(record, key), into);
  } else if (Array.isArray(value)) {
    const isTuple = value.length <= LONGEST_TUPLE && !value.every(isStrkey);
    value.forEach((item, at) =>
      collect(item, { ...under(isTuple ? withPeers(value) : slot, at), ids: slot.ids }, into),
    );
  } else if (value !== undefined) into.set(slot.path, { ...slot, value });
  return into;
}

/** Each item of an instance counts as an entry of its own. */
export function slotsOf({ kind, key }: Pick<StorageChange, "kind" | "key">, value: unknown): Slots {
  const slots: Slots = new Map();
  if (value === undefined) return slots;
  const items = kind === "instance" ? (value as { storage: Map<unknown, unknown> }).storage : [[key, value]];
  for (const [itemKey, item] of items) {
    // Older contracts number the variants of their keys.
    const isVariant = kind === "instance" && typeof itemKey === "number";
    collect(item, under(ROOT, isVariant ? `Key ${itemKey}` : itemKey), slots);
  }
  return slots;
}

const numberIn = (value: unknown): bigint => (isWhole(value) ? BigInt(value) : 0n);

export function editsOf(entry: StorageChange): Edit[] {
  const was = slotsOf(entry, entry.before?.value);
  const is = slotsOf(entry, entry.after?.value);
  return [...new Map([...was, ...is]).values()].flatMap((slot) => {
    const before = was.get(slot.path)?.value;
    const after = is.get(slot.path)?.value;
    // Writing a zero where there was nothing records nothing.
    const isIdle = isSame(before, after) || [before, after].every((it) => it === undefined || it === 0n);
    return isIdle ? [] : { ...slot, before, after, change: numberIn(after) - numberIn(before), entry };
  });
}

export const slotText = ({ path }: Slot): string => path.slice(1).replaceAll("/", ".");
