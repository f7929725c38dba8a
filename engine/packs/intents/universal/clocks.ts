// The ways in which a number can be a deadline.
import { type Gap, type Now, SECONDS_PER_LEDGER } from "../../../core/index.js";
import type { Slot } from "./layout.js";
import { says } from "../../../infer/words/says.js";

export type Unit = "seconds" | "ledgers";

export interface Moment {
  readonly unit: Unit;
  readonly at: bigint;
}

export interface Clock {
  readonly unit: Unit;
  /** Whether it counts from the call. */
  readonly isRelative: boolean;
  /** How many thousandths of the unit the number counts in. */
  readonly tick: bigint;
}

const clock = (unit: Unit, isRelative: boolean, tick = 1000n): Clock => ({ unit, isRelative, tick });

export const CLOCKS = {
  timestamp: clock("seconds", false),
  ledger: clock("ledgers", false),
  seconds: clock("seconds", true),
  ledgers: clock("ledgers", true),
  minutes: clock("seconds", true, 60_000n),
  hours: clock("seconds", true, 3_600_000n),
  days: clock("seconds", true, 86_400_000n),
  "timestamp in milliseconds": clock("seconds", false, 1n),
} as const;
export type ClockName = keyof typeof CLOCKS;

/** The likeliest first, going by the slot's name and width. Only trying them tells. */
export function clocksFor({ name, form }: Slot): ClockName[] {
  const isNarrow = form.kind === "integer" && form.max < 2n ** 32n;
  const named = (["minutes", "hours", "days"] as const).filter((unit) => says(name, `in ${unit}`));
  const inLedgers = says(name, "in ledgers") || (isNarrow && !says(name, "in seconds"));
  const isRelative = says(name, "relative time");
  const unlikeliness = (it: ClockName): number =>
    Number((CLOCKS[it].unit === "ledgers") !== inLedgers) + Number(CLOCKS[it].isRelative !== isRelative) * 1.5;
  const usual = (["timestamp", "ledger", "seconds", "ledgers"] as const).toSorted(
    (a, b) => unlikeliness(a) - unlikeliness(b),
  );
  const fine = "timestamp in milliseconds";
  return says(name, "in milliseconds")
    ? [fine, ...usual]
    : [...named, ...usual, ...(isNarrow ? [] : ([fine] as const))];
}

const reading = (unit: Unit, now: Now): bigint => (unit === "seconds" ? now.timestamp : BigInt(now.ledger));

export const inUnits = (seconds: number, unit: Unit): number =>
  unit === "seconds" ? seconds : Math.ceil(seconds / SECONDS_PER_LEDGER);

/** The number for a deadline so many of the clock's units from now. */
export function write({ unit, isRelative, tick }: Clock, due: number, now: Now): bigint {
  const thousandths = ((isRelative ? 0n : reading(unit, now)) + BigInt(due)) * 1000n;
  return (thousandths + tick - 1n) / tick;
}

export const read = ({ unit, isRelative, tick }: Clock, value: bigint, now: Now): Moment => ({
  unit,
  at: (isRelative ? reading(unit, now) : 0n) + (value * tick) / 1000n,
});

/** How far past the moment it is. It is negative before then. */
export const overdue = ({ unit, at }: Moment, now: Now): number => Number(reading(unit, now) - at);

export const gapOf = (count: number, unit: Unit): Gap =>
  unit === "seconds"
    ? { ledgers: inUnits(count, "ledgers"), seconds: count }
    : { ledgers: count, seconds: count * SECONDS_PER_LEDGER };

/** The wait until so many of its units past a moment. */
export const gapUntil = (moment: Moment, offset: number, now: Now): Gap =>
  gapOf(Math.max(0, offset - overdue(moment, now)), moment.unit);

export const spanText = (count: number, unit: Unit): string =>
  `${count.toLocaleString("en-US")} ${count === 1 ? unit.slice(0, -1) : unit}`;

/** Where an order has several deadlines: 0 for its deposit, 1 for its fill, and more for its refund. */
export function rankOf({ name }: Slot, deadlines: readonly Slot[]): number {
  if (says(name, "opening")) return 0;
  if (says(name, "fill")) return 1;
  const isLater = says(name, "taking back") || (says(name, "expiry") && deadlines.some((it) => says(it.name, "fill")));
  return (isLater ? 2 : 1) + Number(says(name, "public"));
}
