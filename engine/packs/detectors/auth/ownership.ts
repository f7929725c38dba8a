// Learns whose a stored value is, from who had to sign when the contract's other functions changed it.
import type { Effects } from "../../../contract/index.js";
import type { Slot, SlotChange } from "../../../infer/state/index.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

export interface Ownership {
  readonly owner: string;
  /** The earlier calls of other functions that changed the value, or else its record. All were signed. */
  readonly signedCalls: readonly ExecutedCall[];
}

const executedCalls = new WeakMap<Effects, ExecutedCall>();

/** The case's earlier calls to any contract of the set. Their flows are only those that the chain reported. */
export function earlierCalls({ checked, history }: JudgedStep): ExecutedCall[] {
  return history.callsToSet.map((effects) => {
    const call = executedCalls.get(effects) ?? checked.calleeOf(effects).executed(effects, []);
    executedCalls.set(effects, call);
    return call;
  });
}

/** The outermost part of the slot's path that an id or an address leads to. A lone setting is its own record. */
function recordOf(slot: Slot): Slot {
  let record = slot;
  for (let part: Slot | undefined = slot; part; part = part.parent)
    if (part.isListItem || part.keyData.length > 0) record = part;
  return record;
}

export const isSameSlot = (left: SlotChange, right: SlotChange): boolean =>
  left.write.contract === right.write.contract && left.slot.path === right.slot.path;

/** One record may be spread over entries that have the same id, such as `Owner(7)` and `Price(7)`. */
function isSameRecord(left: SlotChange, right: SlotChange): boolean {
  if (left.write.contract !== right.write.contract) return false;
  const keyOf = ({ slot }: SlotChange): string => {
    const record = recordOf(slot);
    const hasLabelAndId = !record.parent && record.label !== undefined && record.keyData.length > 0;
    return hasLabelAndId ? record.path.slice(`/${record.label}`.length) : record.path;
  };
  return keyOf(left) === keyOf(right);
}

/** Undefined if the value is nobody's, or another function has changed it with no signature. */
export function ownershipOf(change: SlotChange, step: JudgedStep): Ownership | undefined {
  const { checked, call } = step;
  const { people, records } = checked;
  const otherCalls = earlierCalls(step).filter(
    (earlier) => earlier.function !== call.function || earlier.effects.contract !== checked.address,
  );
  const callsThatChanged = (isRelated: typeof isSameSlot): ExecutedCall[] =>
    otherCalls.filter((earlier) => earlier.changes.some((other) => isRelated(other, change)));
  const writers = callsThatChanged(isSameSlot);
  const signedCalls = writers.length > 0 ? writers : callsThatChanged(isSameRecord);
  if (signedCalls.some(({ signers }) => signers.length === 0)) return undefined;

  const signers = signedCalls.flatMap((earlier) => earlier.signers);
  const keyHolders = change.slot.filedUnder.filter(people.isPerson);
  const owner = keyHolders.find((holder) => signers.includes(holder)) ?? keyHolders.at(0);
  if (owner !== undefined)
    return { owner, signedCalls: signedCalls.filter((earlier) => earlier.signers.includes(owner)) };
  // A value that many have signed for, such as a total, belongs to none of them.
  const holders = [change.before, ...records.holdersOf(change)];
  const isParty = (signer: string): boolean => holders.includes(signer);
  const [first] = signers;
  if (first === undefined || !(signers.every(isParty) || signers.every((signer) => signer === first))) return undefined;
  const contract = checked.calleeOf(change.write).contract;
  const isStored = isParty(first) || records.slotsOf(contract).some(({ value }) => value === first);
  return isStored ? { owner: first, signedCalls } : undefined;
}
