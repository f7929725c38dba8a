// What a call did to storage, one scalar at a time.
import type { EntryWrite, StoredItem } from "../../contract/index.js";
import { type IsAddress, isWhole, type Slot, walkSlots } from "../../core/values/slots.js";

export interface SlotChange {
  /** As the call left it, or as it was if the call removed it. */
  readonly slot: Slot;
  readonly before: unknown;
  readonly after: unknown;
  /** Zero unless it is a number. One that is absent counts as zero. */
  readonly delta: bigint;
  readonly write: EntryWrite;
}

export const isSameScalar = (left: unknown, right: unknown): boolean =>
  left === right || (left instanceof Uint8Array && right instanceof Uint8Array && Buffer.compare(left, right) === 0);

const numberIn = (value: unknown): bigint => (isWhole(value) ? BigInt(value) : 0n);

const isBlank = (value: unknown): boolean => value === undefined || value === 0n;

/** An entry, or a key of a map, that holds nothing says something by being there. It counts as a flag. */
const isMarker = ({ value, parent, label, isListItem }: Slot): boolean =>
  value === undefined && !isListItem && (!parent || label === undefined);

function scalarsByPath(
  items: readonly StoredItem[] | undefined,
  isAddress: IsAddress,
): Map<string, { slot: Slot; value: unknown }> {
  const scalars = new Map<string, { slot: Slot; value: unknown }>();
  walkSlots(items ?? [], { isAddress }, (slot) => {
    if (slot.isScalar || isMarker(slot)) scalars.set(slot.path, { slot, value: slot.value ?? true });
  });
  return scalars;
}

/** Each scalar that is not as it was. To write a zero where there was nothing, or to remove one, is no change. */
export function changesIn(write: EntryWrite, isAddress: IsAddress): SlotChange[] {
  const earlier = scalarsByPath(write.before, isAddress);
  const later = scalarsByPath(write.after, isAddress);
  const changes: SlotChange[] = [];
  for (const [path, { slot }] of new Map([...earlier, ...later])) {
    const before = earlier.get(path)?.value;
    const after = later.get(path)?.value;
    if (isSameScalar(before, after) || (isBlank(before) && isBlank(after))) continue;
    changes.push({ slot, before, after, delta: numberIn(after) - numberIn(before), write });
  }
  return changes;
}
