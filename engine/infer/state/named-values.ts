// The scalars that a call gave out or that are in storage, each under a path that like records share.
import type { Effects, StoredEntry, StoredItem } from "../../contract/index.js";
import type { ContractEvent } from "../../core/chain/call.js";
import { spell } from "../../core/values/spell.js";
import { type IsAddress, type Slot, walkSlots } from "../../core/values/slots.js";

/** Of one value, event or entry. */
const MOST_VALUES = 400;

export interface NamedValue {
  /** Such as `return`, `event.Opened.id` or `stored.Order.amount`. It has no id or address, so it fits every order. */
  readonly path: string;
  /** The nearest field's. A part of a key that has none is an "id". */
  readonly name: string;
  readonly value: unknown;
}

/** The scalars in a value, its maps' keys included. */
export function namedValuesIn(value: unknown, path: string, isAddress: IsAddress, name = ""): NamedValue[] {
  const nameOf = (slot: Slot): string => (slot.parent ? (slot.label ?? nameOf(slot.parent)) : name);
  const pathOf = (slot: Slot): string =>
    slot.parent ? `${pathOf(slot.parent)}.${slot.isListItem ? spell(slot.key) : nameOf(slot)}` : path;
  const found: NamedValue[] = [];
  walkSlots([[[], value]], { isAddress }, (slot) => {
    if (found.length >= MOST_VALUES) return;
    if (slot.keyData.length > 0) {
      const data = [slot.key].flat().slice(slot.label === undefined ? 0 : 1);
      found.push(...namedValuesIn(data, `${pathOf(slot)} key`, isAddress, "id"));
    }
    if (slot.isScalar) found.push({ path: pathOf(slot), name: nameOf(slot), value: slot.value });
  });
  return found;
}

const storedIn = (items: readonly StoredItem[] | undefined, isAddress: IsAddress): NamedValue[] =>
  namedValuesIn(new Map(items), "stored", isAddress);

export const storedValues = (entries: readonly StoredEntry[], isAddress: IsAddress): NamedValue[] =>
  entries.flatMap(({ items }) => storedIn(items, isAddress));

function emittedIn({ name, fields, topics, data }: ContractEvent, isAddress: IsAddress): NamedValue[] {
  const isDeclared = Object.keys(fields).length > 0;
  return namedValuesIn(isDeclared ? fields : [topics.slice(1), data], `event.${name}`, isAddress);
}

/** What a call returned, then what the contract that was called emitted, and then what it newly stored. */
export function outputsOf(effects: Effects, isAddress: IsAddress): NamedValue[] {
  const isOwn = ({ contract }: { readonly contract: string }): boolean => contract === effects.contract;
  const identity = ({ path, value }: NamedValue): string => `${path} ${spell(value)}`;
  const stored = effects.writes.filter(isOwn).flatMap(({ before, after }) => {
    const old = new Set(storedIn(before, isAddress).map(identity));
    return storedIn(after, isAddress).filter((value) => !old.has(identity(value)));
  });
  return [
    ...namedValuesIn(effects.returned, "return", isAddress),
    ...effects.events.filter(isOwn).flatMap((event) => emittedIn(event, isAddress)),
    ...stored,
  ];
}
