// The numbers in stored values and arguments that may be times, for aiming the gaps between steps.
import type { StoredItem } from "../../contract/index.js";
import type { Moment } from "../../core/time/aimed.js";
import { says } from "../words/says.js";
import { type IsAddress, walkSlots } from "./slot.js";

/** It gives every number, as the caller keeps only those that lie a little ahead of the present. */
export function momentsIn(items: readonly StoredItem[], isAddress: IsAddress): Moment[] {
  const moments: Moment[] = [];
  walkSlots(items, { isAddress }, (slot) => {
    for (const value of [...slot.keyData, slot.value]) {
      if (typeof value === "number" || typeof value === "bigint") moments.push(value);
      // Amounts and timestamps are bigints too, so only its name can show that one counts ledgers.
      if (typeof value === "bigint" && says(slot.name, "may count ledgers")) moments.push(Number(value));
    }
  });
  return moments;
}
