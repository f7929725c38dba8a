// Gaps that land on the moments at which something changes. Random gaps would hardly ever hit one.
import type { Random } from "fast-check";
import type { Advance, Position, Scene } from "./advance.js";
import type { Now } from "../chain/chain.js";
import { SuiteError } from "../errors.js";
import { days, type Gap, NO_GAP, SECONDS_PER_LEDGER } from "./gap.js";
import { coin } from "../values/random.js";
import { walkSlots } from "../values/slots.js";
import { requireFunction } from "../synchronous.js";
import { brief } from "../validate.js";

/** A ledger's number, or a timestamp as a bigint. */
export type Moment = number | bigint;

/** A number further off than this is an amount. */
const HORIZON = days(5 * 365);
/** A long case must not jump past the last ledger. */
const LAST_AIMED_LEDGER = 2 ** 31;
const JUMP_IN_ONE_STEP_OF = 3;
const DEFAULT_JUMP_IN_ONE_STEP_OF = 24;
const ONE_LEDGER: Gap = Object.freeze({ ledgers: 1, seconds: SECONDS_PER_LEDGER });

const secondsTo = (moment: Moment, now: Now): number =>
  typeof moment === "bigint" ? Number(moment - now.timestamp) : (moment - now.ledger) * SECONDS_PER_LEDGER;

/** Two groups: when entries expire, and the numbers that contracts have stored or the case's steps have given. */
function momentsSeen({ holdings, countsLedgers, log }: Scene): Moment[][] {
  const entries = holdings();
  const stored = entries.map(({ key, value }) => [key, value] as const);
  const given = log.flatMap((step) => [step, ...step.calls]).flatMap(({ args }) => Object.entries(args));
  const mentioned: Moment[] = [];
  walkSlots([...stored, ...given], {}, (slot) => {
    for (const value of [...slot.keyData, slot.value]) {
      if (typeof value === "number" || typeof value === "bigint") mentioned.push(value);
      // Amounts and timestamps are bigints too, so only its name can show that one counts ledgers.
      if (typeof value === "bigint" && countsLedgers(slot.name)) mentioned.push(Number(value));
    }
  });
  return [entries.map((entry) => entry.liveUntil), mentioned];
}

function requireMoments(result: unknown): Moment[] {
  const isMoment = (item: unknown): item is Moment => typeof item === "bigint" || Number.isSafeInteger(item);
  if (Array.isArray(result) && result.every(isMoment)) return result;
  throw new SuiteError(
    `the function given to advance.aimed returned ${brief(result)}, not a list of ledgers and timestamps`,
    null,
  );
}

function jump(groups: readonly (readonly Moment[])[], now: Now, random: Random): Gap | undefined {
  const isInReach = (seconds: number): boolean => seconds >= 0 && seconds <= HORIZON * SECONDS_PER_LEDGER;
  const ahead = groups
    .map((moments) => [...new Set(moments.map((moment) => secondsTo(moment, now)))].filter(isInReach))
    .filter((group) => group.length > 0);
  const group = ahead.length > 0 && ahead[random.nextInt(0, ahead.length - 1)];
  if (!group) return undefined;
  // A jump to a far moment passes over all the nearer ones.
  const target = coin(random)
    ? group.reduce((left, right) => Math.min(left, right))
    : (group[random.nextInt(0, group.length - 1)] as number);
  const seconds = Math.max(0, target + random.nextInt(-1, 1) * SECONDS_PER_LEDGER);
  return { ledgers: Math.ceil(seconds / SECONDS_PER_LEDGER), seconds };
}

function jumpAtTimes(oneIn: number, { random, scene }: Position, targets?: () => readonly Moment[]): Gap | undefined {
  if (random.nextInt(1, oneIn) !== 1 || scene.now.ledger >= LAST_AIMED_LEDGER) return undefined;
  return jump(targets ? [requireMoments(scene.read(targets))] : momentsSeen(scene), scene.now, random);
}

/** Jumps are rare in it, since each one ends whatever had a deadline, and finding its target costs several steps' time. */
export const DEFAULT_ADVANCE: Advance = {
  description: "default",
  gapAt: (position) =>
    jumpAtTimes(DEFAULT_JUMP_IN_ONE_STEP_OF, position) ?? (coin(position.random) ? ONE_LEDGER : NO_GAP),
};

export function aimed(targets?: () => readonly Moment[]): Advance {
  if (targets !== undefined) requireFunction(targets, "advance.aimed");
  return {
    description: targets ? "aimed(...)" : "aimed()",
    gapAt: (position) =>
      jumpAtTimes(JUMP_IN_ONE_STEP_OF, position, targets) ?? (position.random.nextInt(0, 3) > 0 ? ONE_LEDGER : NO_GAP),
  };
}
