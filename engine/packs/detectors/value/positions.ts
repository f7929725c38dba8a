// What a call added to one person's holdings, whether those are records or share tokens.
import { meaningOf } from "../../../infer/words/meaning.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";

/** By the kind of record, or by the token. Two people's records of one kind have the same key. */
export type PositionChanges = ReadonlyMap<string, bigint>;

export function positionChanges(call: ExecutedCall, person: string, { records }: CheckedContract): PositionChanges {
  const recorded = [...call.changes, ...call.uncheckedChanges].filter(
    (change) =>
      typeof (change.after ?? change.before) === "bigint" &&
      meaningOf(change.slot.name, "number") !== "time" &&
      records.holdersOf(change).includes(person),
  );
  return new Map([
    ...recorded.map(({ write, slot, delta }) => [write.contract + slot.pattern, delta] as const),
    ...call.receipts.filter(({ holder }) => holder === person).map(({ token, change }) => [token, change] as const),
  ]);
}

/** Only what rose. */
export const creditsOf = (call: ExecutedCall, person: string, checked: CheckedContract): PositionChanges =>
  new Map([...positionChanges(call, person, checked)].filter(([, change]) => change > 0n));
