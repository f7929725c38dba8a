// Which variables lie in a slot, going by the compiler's storage layout.
import { parseWordType } from "../abi/abi-type.js";
import { decodeWord } from "../abi/words.js";
import type { StorageLayout, StorageType, StorageVariable } from "../artifacts/artifact.js";
import { bytesOf, integerOf, keccakOf, WORD_DIGITS, wordOf } from "../hex.js";
import type { HashStep, SlotPath } from "../sandbox/replies.js";

/** A variable, or a part of one, that lies within one slot. */
export interface SlotVariable {
  /** The variable's name, and then each key, index or field on the way. */
  readonly key: readonly unknown[];
  /** How many parts at the end of the key are fields of structs. */
  readonly fields: number;
  /** In bytes, from the slot's least significant end. */
  readonly offset: number;
  read(word: string): unknown;
}

/** How far the search for a slot has come. */
interface SlotSearch {
  /** The slot's distance from the start of the value at hand. */
  readonly distance: bigint;
  /** The hashes that are still to be followed. */
  readonly steps: readonly HashStep[];
  readonly key: readonly unknown[];
  readonly fields?: number;
}

const SLOT_BYTES = 32n;
const LONGEST_KEY = 32;
const FURTHEST_ELEMENT = 2n ** 32n;

const slotsOf = (type: StorageType): bigint => (BigInt(type.numberOfBytes) + SLOT_BYTES - 1n) / SLOT_BYTES;

const isAddressLabel = (label: string): boolean => /^(address|contract )/.test(label);

/** @param hex The value's own bytes. Enums and types of the contract's own are read as integers. */
function readScalar(hex: string, label: string): unknown {
  if (isAddressLabel(label)) return `0x${hex.slice(-40)}`;
  if (label === "bool") return integerOf(hex) !== 0n;
  if (/^(bytes\d|function )/.test(label)) return bytesOf(hex);
  return /^int\d/.test(label) ? BigInt.asIntN(hex.length * 4, integerOf(hex)) : integerOf(hex);
}

function readMappingKey(hex: string, { label, encoding }: StorageType): unknown {
  if (encoding === "bytes") return label === "string" ? bytesOf(hex).toString() : bytesOf(hex);
  if (hex.length !== WORD_DIGITS) return undefined;
  const type = parseWordType(isAddressLabel(label) ? "address" : label);
  return type ? decodeWord(hex, type) : integerOf(hex);
}

/** Up to 31 bytes lie in the slot, with twice their length last. For more, it has twice the length, and one. */
function readShortBytes(word: string, label: string): unknown {
  const whole = integerOf(word);
  if (whole % 2n === 1n) return { length: whole / 2n };
  const bytes = bytesOf(word.slice(0, Number(whole % 256n)));
  return label === "string" ? bytes.toString() : bytes;
}

/** A key of a mapping whose type is not known. Few amounts are as large as an address. */
function guessKey(hex: string): unknown {
  if (hex.length !== WORD_DIGITS) return bytesOf(hex);
  const value = integerOf(hex);
  if (value < 2n ** 128n) return value;
  return value < 2n ** 160n ? `0x${hex.slice(-40)}` : bytesOf(hex);
}

/** For a slot that no layout explains: the slot that the contract began from, and the keys that it hashed. */
export function unnamedVariable({ root, steps }: SlotPath): SlotVariable {
  const key: unknown[] = [root < FURTHEST_ELEMENT ? `slot ${root}` : `slot 0x${wordOf(root)}`];
  for (const step of steps) {
    if (step.key === "") key.push(step.distance);
    else key.push(guessKey(step.key), ...(step.distance > 0n ? [`+${step.distance}`] : []));
  }
  return { key, fields: 0, offset: 0, read: integerOf };
}

export class SlotNames {
  /** The optimiser works out where a fixed slot's array begins, so no transaction is seen to hash it. */
  private readonly arrayStarts: { readonly slot: bigint; readonly start: bigint }[] = [];

  constructor(private readonly layout: StorageLayout) {
    for (const variable of layout.storage) {
      const slot = BigInt(variable.slot);
      this.noteArray(variable, slot);
      for (const member of this.typeOf(variable.type)?.members ?? [])
        this.noteArray(member, slot + BigInt(member.slot));
    }
  }

  /** Empty if the layout has nothing there. */
  variablesAt({ root, steps }: SlotPath): SlotVariable[] {
    const array = this.arrayStarts.find(({ start }) => root >= start && root - start < FURTHEST_ELEMENT);
    const search = array
      ? { distance: array.slot, steps: [{ key: "", distance: root - array.start }, ...steps], key: [] }
      : { distance: root, steps, key: [] };
    return this.inMembers(this.layout.storage, search);
  }

  private typeOf(id: string | undefined): StorageType | undefined {
    const { types } = this.layout;
    return types && id !== undefined && Object.hasOwn(types, id) ? types[id] : undefined;
  }

  private noteArray({ type }: StorageVariable, slot: bigint): void {
    const encoding = this.typeOf(type)?.encoding;
    if (encoding === "dynamic_array" || encoding === "bytes")
      this.arrayStarts.push({ slot, start: integerOf(keccakOf(bytesOf(wordOf(slot)))) });
  }

  private inMembers(members: readonly StorageVariable[], search: SlotSearch): SlotVariable[] {
    const { distance, steps, key } = search;
    const fields = key.length === 0 ? 0 : (search.fields ?? 0) + 1;
    return members.flatMap(({ label, slot, offset, type }) => {
      const inner = { distance: distance - BigInt(slot), steps, key: [...key, label], fields };
      return this.inValue(this.typeOf(type), offset, inner);
    });
  }

  private inElements(base: StorageType | undefined, { distance, steps, key }: SlotSearch): SlotVariable[] {
    const size = BigInt(base?.numberOfBytes ?? 0);
    if (!base || size <= 0n) return [];
    if (size >= SLOT_BYTES) {
      const slots = slotsOf(base);
      return this.inValue(base, 0, { distance: distance % slots, steps, key: [...key, distance / slots] });
    }
    const perSlot = SLOT_BYTES / size;
    return Array.from({ length: Number(perSlot) }, (_, place) => {
      const search = { distance: 0n, steps, key: [...key, distance * perSlot + BigInt(place)] };
      return this.inValue(base, place * Number(size), search);
    }).flat();
  }

  private inValue(type: StorageType | undefined, offset: number, search: SlotSearch): SlotVariable[] {
    const { distance, steps, key, fields = 0 } = search;
    if (!type || distance < 0n || distance >= slotsOf(type) || key.length > LONGEST_KEY) return [];
    if (type.encoding !== "inplace") return this.inHashed(type, search);
    if (type.members) return this.inMembers(type.members, search);
    if (type.base !== undefined) return this.inElements(this.typeOf(type.base), search);
    const end = WORD_DIGITS - offset * 2;
    const start = end - Number(type.numberOfBytes) * 2;
    if (steps.length > 0 || start < 0 || end > WORD_DIGITS) return [];
    return [{ key, fields, offset, read: (word) => readScalar(word.slice(start, end), type.label) }];
  }

  /** In a mapping, a dynamic array, a string or bytes. */
  private inHashed(type: StorageType, { steps: [step, ...steps], key, fields = 0 }: SlotSearch): SlotVariable[] {
    if (type.encoding === "mapping") {
      const keyType = this.typeOf(type.key);
      const part = step && keyType && readMappingKey(step.key, keyType);
      if (!step || part === undefined) return [];
      return this.inValue(this.typeOf(type.value), 0, { distance: step.distance, steps, key: [...key, part] });
    }
    if (step && step.key !== "") return [];
    if (type.encoding === "dynamic_array") {
      if (!step) return [{ key: [...key, "length"], fields: 0, offset: 0, read: integerOf }];
      return this.inElements(this.typeOf(type.base), { distance: step.distance, steps, key });
    }
    if (!step) return [{ key, fields, offset: 0, read: (word) => readShortBytes(word, type.label) }];
    return steps.length === 0 ? [{ key: [...key, step.distance], fields: 0, offset: 0, read: bytesOf }] : [];
  }
}
