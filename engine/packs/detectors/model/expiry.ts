// For the rules on temporary entries. A chain whose storage never expires has no such entry, and so no such bug.
import type { SlotChange } from "../../../infer/state/index.js";
import type { CheckedContract } from "./checked-contract.js";

/** How many ledgers must pass until none of the entries that hold these changes is left. */
export function ledgersUntilLapse({ port }: CheckedContract, changes: readonly SlotChange[]): number {
  const lastLedger = Math.max(...changes.map(({ write }) => write.lastLedger ?? 0));
  return lastLedger + 1 - port.now.ledger;
}

/** The most ledgers by which an entry can be extended. */
export const longestExtension = ({ port }: CheckedContract): number => (port.lifetimes?.longest ?? 0) - 1;

/** Within a probe, keeps the entries that hold these changes alive for so many ledgers. */
export function extendEntries({ port }: CheckedContract, changes: readonly SlotChange[], ledgers: number): void {
  const ids = changes.map(({ write }) => write.id);
  port.lifetimes?.extend(ids, ledgers);
}
