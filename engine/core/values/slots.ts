// The one walker of stored values. No interface describes storage, so a value is read by its structure.
import { isRecord } from "./plain-data.js";
import { spell } from "./spell.js";

export type IsAddress = (value: unknown) => value is string;

type KeyAndValue = readonly [key: unknown, value: unknown];

/** A short list is taken for a tuple or a variant, whose items belong together. */
const LONGEST_TUPLE = 4;
/** Longer text in a key is data, such as a URL, and no field's or variant's name. */
const LONGEST_NAME = 32;

export const isWhole = (value: unknown): value is bigint | number =>
  typeof value === "bigint" || Number.isSafeInteger(value);

const isContainer = (value: unknown): boolean => value instanceof Map || Array.isArray(value) || isRecord(value);

function scalarsIn(key: unknown, into: unknown[] = []): unknown[] {
  if (key instanceof Map || Array.isArray(key)) for (const part of key.values()) scalarsIn(part, into);
  else into.push(key);
  return into;
}

const joined = (earlier: readonly string[], more: readonly string[]): readonly string[] =>
  more.length === 0 ? earlier : [...earlier, ...more];

/** One place in a stored value: an item of an entry, a field of a record, or an item of a map or a list. */
export class Slot {
  /** The scalars of its own key, or its position in a list. */
  readonly keyParts: readonly unknown[];
  /** The field's or variant's name that heads its own key, if one does. */
  readonly label: string | undefined;
  /** The addresses in the keys that lead to it. */
  readonly filedUnder: readonly string[];
  /** Those, and the addresses that lie in a record or a tuple with it. */
  readonly about: readonly string[];
  /** The item of an entry that it is, or is a part of. */
  readonly root: Slot;
  #path: string | undefined;

  /** @param neighbours The addresses in the record or tuple that it is a field of. */
  constructor(
    readonly parent: Slot | undefined,
    readonly key: unknown,
    readonly value: unknown,
    readonly isListItem: boolean,
    neighbours: readonly string[],
    private readonly isAddress: IsAddress,
  ) {
    this.keyParts = scalarsIn(key);
    const head: unknown = Array.isArray(key) ? key[0] : key;
    this.label = typeof head === "string" && head.length <= LONGEST_NAME && !isAddress(head) ? head : undefined;
    const addresses = this.keyParts.filter(isAddress);
    this.filedUnder = joined(parent?.filedUnder ?? [], addresses);
    this.about = joined(joined(parent?.about ?? [], neighbours), addresses);
    this.root = parent?.root ?? this;
  }

  /** Whether it holds one value that has no parts. */
  get isScalar(): boolean {
    return this.value !== undefined && !isContainer(this.value);
  }

  /** The nearest label. */
  get name(): string {
    return this.label ?? this.parent?.name ?? "";
  }

  /** What its own key holds besides the label: ids, addresses and the like. */
  get keyData(): readonly unknown[] {
    if (this.isListItem) return [];
    return this.label === undefined ? this.keyParts : this.keyParts.slice(1);
  }

  /** Such as `/Stream 7n/amount`. It tells the slot from every other of its contract. */
  get path(): string {
    return (this.#path ??= `${this.parent?.path ?? ""}/${this.keyParts.map(textOf).join(" ")}`);
  }

  /** The path with its addresses left out, which like records share. */
  get pattern(): string {
    const texts = this.keyParts.map((part) => (this.isAddress(part) ? "_" : textOf(part)));
    return `${this.parent?.pattern ?? ""}/${texts.join(" ")}`;
  }

  /** The path as a message shows it. */
  get text(): string {
    return this.path.slice(1).replaceAll("/", ".");
  }

  /** Whether a number, bytes or a place in a list leads to it. Text that follows a label counts too, as a ticker does. */
  get isNumbered(): boolean {
    const isData = (part: unknown, at: number): boolean =>
      !this.isAddress(part) && (typeof part !== "string" || at > 0);
    return this.keyParts.some(isData) || (this.parent?.isNumbered ?? false);
  }

  /** The numbers in the key of its entry's item. */
  get ids(): bigint[] {
    return this.root.keyParts.filter(isWhole).map(BigInt);
  }
}

const textOf = (part: unknown): string => (typeof part === "string" ? part : spell(part));

const NO_ADDRESSES = (() => false) as unknown as IsAddress;

export interface WalkOptions {
  /** Without it, no slot is about anyone. */
  readonly isAddress?: IsAddress;
  /** Of a longer list, only so many items are visited, from its two ends. */
  readonly mostListItems?: number;
}

/** Visits every slot in these items, each before its parts. */
export function walkSlots(items: Iterable<KeyAndValue>, options: WalkOptions, visit: (slot: Slot) => void): void {
  const { isAddress = NO_ADDRESSES, mostListItems = Infinity } = options;

  function enterList(parent: Slot, list: readonly unknown[]): void {
    const isTuple = list.length <= LONGEST_TUPLE && !list.every(isAddress);
    const neighbours = isTuple ? list.filter(isAddress) : [];
    list.forEach((item, at) => {
      const isAtAnEnd = at < mostListItems / 2 || list.length - at <= mostListItems / 2;
      if (isAtAnEnd) enter(new Slot(parent, at, item, true, neighbours, isAddress));
    });
  }

  function enterMap(parent: Slot, pairs: readonly KeyAndValue[]): void {
    const isFields = pairs.every(([key]) => typeof key === "string" && !isAddress(key));
    const neighbours = isFields ? pairs.map(([, item]) => item).filter(isAddress) : [];
    for (const [key, item] of pairs) enter(new Slot(parent, key, item, false, neighbours, isAddress));
  }

  function enter(slot: Slot): void {
    visit(slot);
    const { value } = slot;
    if (Array.isArray(value)) enterList(slot, value);
    else if (value instanceof Map) enterMap(slot, [...(value as Map<unknown, unknown>)]);
    else if (isRecord(value)) enterMap(slot, Object.entries(value));
  }

  for (const [key, value] of items) enter(new Slot(undefined, key, value, false, [], isAddress));
}

/** The slots that hold a scalar. */
export function scalarSlots(items: Iterable<KeyAndValue>, isAddress: IsAddress): Slot[] {
  const slots: Slot[] = [];
  walkSlots(items, { isAddress }, (slot) => {
    if (slot.isScalar) slots.push(slot);
  });
  return slots;
}
