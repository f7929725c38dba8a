import type { Random } from "fast-check";
import * as z from "zod";
import { aimed } from "./aimed.js";
import type { Chain, Now } from "../chain/chain.js";
import { SuiteError } from "../errors.js";
import { days, type Gap, type GapLike, ledgerCount, NO_GAP, SECONDS_PER_LEDGER, toGap } from "./gap.js";
import type { LoggedStep } from "../suite/log.js";
import { fraction, pick } from "../values/random.js";
import { validate } from "../validate.js";

/** The case so far. */
export interface Scene {
  readonly now: Now;
  readonly log: readonly LoggedStep[];
  /** What the starting state holds. Each call gives the same list, and the log has what has changed since. */
  readonly startingHoldings: Chain["holdings"];
  readonly countsLedgers: Chain["countsLedgers"];
  /** Runs code that may read contracts and ghosts. */
  readonly read: (code: () => unknown) => unknown;
}

/** Where in its case a step is. */
export interface Position {
  readonly scene: Scene;
  readonly index: number;
  readonly length: number;
  readonly random: Random;
}

/** Chooses the gap before each step. */
export interface Advance {
  readonly description: string;
  gapAt(position: Position): Gap;
}

/** So many steps, each after the same gap. */
export type Phase = readonly [steps: number, gap: GapLike];

const describe = ({ ledgers, seconds }: Gap): string =>
  seconds === ledgers * SECONDS_PER_LEDGER ? `${ledgers}` : `${ledgers}, ${seconds}`;

const still: Advance = { description: "still", gapAt: () => NO_GAP };

function fixed(ledgers: number, seconds?: number): Advance {
  const gap = toGap({ ledgers, seconds }, "advance.fixed");
  return { description: `fixed(${describe(gap)})`, gapAt: () => gap };
}

function random(min: number, max: number): Advance {
  validate(z.object({ min: ledgerCount, max: ledgerCount }), { min, max }, "advance.random");
  if (min > max) throw new SuiteError(`advance.random: the least gap, ${min}, is more than the greatest, ${max}`);
  const drawLedgers = (source: Random): number => {
    const style = source.nextInt(0, 7);
    if (style < 2) return style === 0 ? min : max;
    // Drawn evenly, a gap of up to two days would almost never be one of a few minutes.
    const span = style < 5 ? Math.floor((max - min + 1) ** fraction(source)) - 1 : max - min;
    return source.nextInt(min, min + span);
  };
  return {
    description: `random(${min}, ${max})`,
    gapAt(position) {
      const ledgers = drawLedgers(position.random);
      return { ledgers, seconds: ledgers * SECONDS_PER_LEDGER };
    },
  };
}

function profile(...phases: readonly Phase[]): Advance {
  const pair = z.tuple([z.int().min(1), z.unknown()], "expected [steps, gap]");
  validate(z.array(pair).min(1, "expected at least one [steps, gap]"), phases, "advance.profile");
  const parsed = phases.map(([steps, gap]) => ({ steps, gap: toGap(gap, "advance.profile") }));
  const period = parsed.reduce((total, phase) => total + phase.steps, 0);
  return {
    description: `profile(${parsed.map(({ steps, gap }) => `[${steps}, ${describe(gap)}]`).join(", ")})`,
    gapAt({ index, length }) {
      // A short case gets every phase in proportion. Otherwise no case might be long enough to meet the last one.
      const scale = Math.min(1, length / period);
      const fromEnd = length < period ? length - 1 - index : period - 1 - (index % period);
      let reach = 0;
      return parsed.findLast(({ steps }) => fromEnd < (reach += Math.ceil(steps * scale)))?.gap ?? NO_GAP;
    },
  };
}

function dailyThenSilence(activeDays: number, silentDays: number): Advance {
  const fields = z.object({ activeDays: z.int().min(1), silentDays: z.number().positive() });
  validate(fields, { activeDays, silentDays }, "advance.dailyThenSilence");
  const description = `dailyThenSilence(${activeDays}, ${silentDays})`;
  return { ...profile([activeDays, days(1)], [1, days(silentDays)]), description };
}

export const isAdvance = (value: unknown): value is Advance =>
  typeof (value as Advance | undefined)?.gapAt === "function";

function oneOf(...ways: readonly (Advance | GapLike)[]): Advance {
  if (ways.length === 0) throw new SuiteError("advance.oneOf: expected at least one gap or way to advance");
  const advances = ways.map((way) => {
    if (isAdvance(way)) return way;
    const gap = toGap(way, "advance.oneOf");
    return fixed(gap.ledgers, gap.seconds);
  });
  return {
    description: `oneOf(${advances.map(({ description }) => description).join(", ")})`,
    gapAt: (position) => pick(advances, position.random).gapAt(position),
  };
}

/** How time passes between steps. */
export const advance = Object.freeze({
  /** Every step is in the same ledger. */
  still,
  /** The same gap before every step. The seconds default to five a ledger. */
  fixed,
  /** From `min` to `max` ledgers, favouring both ends and short gaps. */
  random,
  /** Phases of `[steps, gap]` in order, again and again. A case shorter than them all gets each in proportion. */
  profile,
  /** A step a day for so many days, then one after a long silence. */
  dailyThenSilence,
  /**
   * Mostly a ledger or none, and at times a jump to within a ledger of a TTL, or of a time or ledger number in an
   * argument or in storage. Given a function, it jumps only to the ledgers and timestamps which that returns.
   */
  aimed,
  /** For each step, any of these gaps or ways to advance. */
  oneOf,
});
