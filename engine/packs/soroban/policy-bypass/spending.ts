import type { Cap } from "./options.js";

export interface Spend {
  readonly ledger: number;
  readonly amount: bigint;
}

/** A spend that is exactly one window old has left it. */
export function spentWithin(spends: readonly Spend[], { ledgers }: Cap, now: number): bigint {
  return spends.reduce((total, { ledger, amount }) => (ledger > now - ledgers ? total + amount : total), 0n);
}

export const roomUnder = (spends: readonly Spend[], cap: Cap, now: number): bigint =>
  cap.amount - spentWithin(spends, cap, now);

export const least = (amounts: readonly bigint[]): bigint =>
  amounts.reduce((left, right) => (left < right ? left : right));
export const greatest = (amounts: readonly bigint[]): bigint =>
  amounts.reduce((left, right) => (left > right ? left : right));
