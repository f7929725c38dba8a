import * as z from "zod";
import { validate } from "../validate.js";

export const SECONDS_PER_LEDGER = 5;

/** The time that passes before a step. */
export interface Gap {
  readonly ledgers: number;
  readonly seconds: number;
}

/** A number of ledgers at five seconds each, or both figures. */
export type GapLike = number | { readonly ledgers: number; readonly seconds?: number };

export const NO_GAP: Gap = Object.freeze({ ledgers: 0, seconds: 0 });

export const ledgerCount = z.int("expected a whole number of ledgers").min(0).max(0xffff_ffff);
const gapFields = z.strictObject({ ledgers: ledgerCount, seconds: z.int().min(0).optional() });

export function toGap(gap: GapLike, what: string): Gap {
  const { ledgers, seconds } = validate(gapFields, typeof gap === "object" ? gap : { ledgers: gap }, what);
  return Object.freeze({ ledgers, seconds: seconds ?? ledgers * SECONDS_PER_LEDGER });
}

export function addGaps(first: Gap, second: Gap): Gap {
  return first === NO_GAP
    ? second
    : { ledgers: first.ledgers + second.ledgers, seconds: first.seconds + second.seconds };
}

/** The number of ledgers that close in so many minutes. */
export function minutes(count: number): number {
  return Math.round((count * 60) / SECONDS_PER_LEDGER);
}

/** The number of ledgers that close in so many hours. */
export function hours(count: number): number {
  return minutes(count * 60);
}

/** The number of ledgers that close in so many days. */
export function days(count: number): number {
  return hours(count * 24);
}
