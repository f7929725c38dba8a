// The ways in which a number can be a deadline.
import { type Gap, type Now, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import type { BridgeUnderTest } from "../bridge.js";
import type { ArgumentField } from "../interface/layout.js";

export type TimeUnit = "seconds" | "ledgers";

export interface Deadline {
  readonly unit: TimeUnit;
  readonly at: bigint;
}

export interface Clock {
  readonly unit: TimeUnit;
  /** Whether it counts from the call. */
  readonly isRelative: boolean;
  /** How many thousandths of the unit the number counts in. */
  readonly tick: bigint;
}

const clock = (unit: TimeUnit, isRelative: boolean, tick = 1000n): Clock => ({ unit, isRelative, tick });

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

/** The likeliest first, going by the field's name and width. Only trying them tells. */
export function clocksFor({ name, form }: ArgumentField): ClockName[] {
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
  if (says(name, "in milliseconds")) return [fine, ...usual];
  // A timestamp in milliseconds does not fit in 32 bits.
  return isNarrow ? [...named, ...usual] : [...named, ...usual, fine];
}

const presentIn = (unit: TimeUnit, now: Now): bigint => (unit === "seconds" ? now.timestamp : BigInt(now.ledger));

export const inUnits = (seconds: number, unit: TimeUnit): number =>
  unit === "seconds" ? seconds : Math.ceil(seconds / SECONDS_PER_LEDGER);

/** The number for a deadline so many of the clock's units from now. */
export function writeDeadline({ unit, isRelative, tick }: Clock, due: number, now: Now): bigint {
  const thousandths = ((isRelative ? 0n : presentIn(unit, now)) + BigInt(due)) * 1000n;
  return (thousandths + tick - 1n) / tick;
}

export const readDeadline = ({ unit, isRelative, tick }: Clock, value: bigint, now: Now): Deadline => ({
  unit,
  at: (isRelative ? presentIn(unit, now) : 0n) + (value * tick) / 1000n,
});

/** How far past the deadline it is. It is negative before then. */
export const overdue = ({ unit, at }: Deadline, now: Now): number => Number(presentIn(unit, now) - at);

export const gapOf = (count: number, unit: TimeUnit): Gap =>
  unit === "seconds"
    ? { ledgers: inUnits(count, "ledgers"), seconds: count }
    : { ledgers: count, seconds: count * SECONDS_PER_LEDGER };

/** The wait until so many of its units past a deadline. */
export const gapUntil = (deadline: Deadline, offset: number, now: Now): Gap =>
  gapOf(Math.max(0, offset - overdue(deadline, now)), deadline.unit);

export const unitText = (unit: TimeUnit, { port }: BridgeUnderTest): string =>
  unit === "seconds" ? "second" : (port.blockNoun ?? "ledger");

export const spanText = (count: number, unit: TimeUnit, bridge: BridgeUnderTest): string =>
  `${count.toLocaleString("en-US")} ${unitText(unit, bridge)}${count === 1 ? "" : "s"}`;
