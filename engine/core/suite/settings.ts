import ms from "ms";
import * as z from "zod";
import { type Advance, isAdvance } from "../time/advance.js";
import { DEFAULT_ADVANCE } from "../time/aimed.js";

export const LONGEST_CASE = 100_000;

/** Text such as "500ms", "30s", "5m" or "2h". */
export type Duration = string;

/** How the search runs. */
export interface SearchOptions {
  /** How many steps a case has: a range, or exactly so many. The default is 1 to 30. */
  readonly steps?: readonly [min: number, max: number] | number;
  /** The default is 256, or as many as fit when only `time` is given. */
  readonly cases?: number;
  readonly time?: Duration;
  /** By default every run draws a fresh one. */
  readonly seed?: number;
  /** How long one call of a handler, invariant or watch may take. The default is 10 s. */
  readonly timeout?: Duration;
  /** False draws every case afresh, and measures no coverage. */
  readonly guide?: boolean;
}

export type PanicPolicy = "violation" | "reject";

export interface CoreOptions extends SearchOptions {
  /** The default is one ledger or none, and now and then a jump to a TTL or a deadline. */
  readonly advance?: Advance;
  /** "reject" makes a trap an ordinary refusal, for contracts that validate with `panic!`. */
  readonly panics?: PanicPolicy;
  /** "reject" makes a call that is past the network's limits no violation, for arguments that are arbitrary. */
  readonly overLimit?: PanicPolicy;
}

/** The part of the settings that can cross to another process. */
export interface Budget {
  readonly cases: number;
  /** How many cases are played however short the time is. */
  readonly leastCases: number;
  readonly milliseconds: number;
  readonly seed: number | undefined;
  readonly timeoutMilliseconds: number;
}

export interface Settings {
  readonly steps: readonly [number, number];
  readonly advance: Advance;
  readonly panics: PanicPolicy;
  readonly overLimit: PanicPolicy;
  readonly guide: boolean;
  readonly budget: Budget;
}

/** A bare number is refused: it could be seconds or milliseconds. */
export function toMilliseconds(text: Duration): number {
  return /[a-z]$/i.test(text) ? ms(text as ms.StringValue) : NaN;
}

const DURATION = 'expected a duration with its unit, such as "30s" or "5m"';
const duration = z.string(DURATION).refine((text) => toMilliseconds(text) > 0, DURATION);
const STEPS = `expected a number of steps from 1 to ${LONGEST_CASE}, or a range of them with the lesser first`;
const length = z.int(STEPS).min(1, STEPS).max(LONGEST_CASE, STEPS);
const SEED = "expected a whole number from 0 to 2^53 - 1";
export const positiveCount = z.int("expected a whole number").min(1, "expected 1 or more");
export const panicPolicy = z.enum(["violation", "reject"]);

export const searchOptionFields = {
  steps: z.union([length, z.tuple([length, length]).refine(([min, max]) => min <= max, STEPS)], STEPS).optional(),
  cases: positiveCount.optional(),
  time: duration.optional(),
  seed: z.int(SEED).min(0, SEED).optional(),
  timeout: duration.optional(),
  guide: z.boolean().optional(),
};

export const coreOptionFields = {
  ...searchOptionFields,
  advance: z.custom<Advance>(isAdvance, "expected one of `advance`, such as advance.fixed(1)").optional(),
  panics: panicPolicy.optional(),
  overLimit: panicPolicy.optional(),
};

export function timeoutOf(options: SearchOptions): number {
  return toMilliseconds(options.timeout ?? "10s");
}

/** @param sequences How many the suite has. A run that left some out would say "held" of what it never tried. */
export function resolveSettings(configured: CoreOptions, flags: SearchOptions, sequences = 0): Settings {
  const steps = flags.steps ?? configured.steps ?? [1, 30];
  // Either flag replaces the suite's whole budget, or a repeat command could stop short of its cases.
  const { cases, time } = flags.cases === undefined && flags.time === undefined ? configured : flags;
  return {
    steps: typeof steps === "number" ? [steps, steps] : steps,
    advance: configured.advance ?? DEFAULT_ADVANCE,
    panics: configured.panics ?? "violation",
    overLimit: configured.overLimit ?? "violation",
    guide: flags.guide ?? configured.guide ?? true,
    budget: {
      cases: Math.max(sequences, cases ?? (time === undefined ? sequences + 256 : Infinity)),
      leastCases: Math.max(1, sequences),
      milliseconds: time === undefined ? Infinity : toMilliseconds(time),
      seed: flags.seed ?? configured.seed,
      timeoutMilliseconds: timeoutOf(flags.timeout === undefined ? configured : flags),
    },
  };
}
