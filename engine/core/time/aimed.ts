// Gaps that land on the moments at which something changes. Random gaps would hardly ever hit one.
import type { Random } from "fast-check";
import type { Advance, Position, Scene } from "./advance.js";
import type { Now } from "../chain/chain.js";
import { SuiteError } from "../errors.js";
import { days, type Gap, NO_GAP, SECONDS_PER_LEDGER } from "./gap.js";
import { coin } from "../values/random.js";
import { MomentSet, type MomentsAhead } from "./moment-set.js";
import { momentsSeen } from "./moments-seen.js";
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

/** Moments that are in reach, each as the seconds from now to it. */
type Targets = MomentsAhead;

const NO_CHANGES: ReadonlyMap<number, number> = new Map();

function inSeconds(ahead: MomentsAhead, present: number, seconds: number): Targets {
  const secondsTo = (moment: number): number => (moment - present) * seconds;
  return { count: ahead.count, nearest: secondsTo(ahead.nearest), at: (index) => secondsTo(ahead.at(index)) };
}

const ledgersAhead = (set: MomentSet, changes: typeof NO_CHANGES, { ledger }: Now): Targets =>
  inSeconds(set.between(ledger, ledger + HORIZON, changes), ledger, SECONDS_PER_LEDGER);

function timestampsAhead(set: MomentSet, changes: typeof NO_CHANGES, now: Now): Targets {
  const present = Number(now.timestamp);
  return inSeconds(set.between(present, present + HORIZON * SECONDS_PER_LEDGER, changes), present, 1);
}

const together = (first: Targets, second: Targets): Targets => ({
  count: first.count + second.count,
  nearest: Math.min(first.nearest, second.nearest),
  at: (index) => (index < first.count ? first.at(index) : second.at(index - first.count)),
});

/** Two groups: when entries expire, and the numbers that contracts have stored or the case's steps have given. */
function targetsSeen(scene: Scene): Targets[] {
  const { now } = scene;
  const { expiries, ledgers, timestamps } = momentsSeen(scene);
  return [
    ledgersAhead(expiries.set, expiries.changes, now),
    together(ledgersAhead(ledgers.set, ledgers.changes, now), timestampsAhead(timestamps.set, timestamps.changes, now)),
  ];
}

function targetsGiven(moments: readonly Moment[], now: Now): Targets {
  const ledgers = new MomentSet(moments.filter((it) => typeof it === "number"));
  const timestamps = new MomentSet(moments.filter((it) => typeof it === "bigint").map(Number));
  return together(ledgersAhead(ledgers, NO_CHANGES, now), timestampsAhead(timestamps, NO_CHANGES, now));
}

function requireMoments(result: unknown): Moment[] {
  const isMoment = (item: unknown): item is Moment => typeof item === "bigint" || Number.isSafeInteger(item);
  if (Array.isArray(result) && result.every(isMoment)) return result;
  throw new SuiteError(
    `the function given to advance.aimed returned ${brief(result)}, not a list of ledgers and timestamps`,
    null,
  );
}

function jump(groups: readonly Targets[], random: Random): Gap | undefined {
  const ahead = groups.filter(({ count }) => count > 0);
  const group = ahead.length > 0 && ahead[random.nextInt(0, ahead.length - 1)];
  if (!group) return undefined;
  // A jump to a far moment passes over all the nearer ones.
  const target = coin(random) ? group.nearest : group.at(random.nextInt(0, group.count - 1));
  const seconds = Math.max(0, target + random.nextInt(-1, 1) * SECONDS_PER_LEDGER);
  return { ledgers: Math.ceil(seconds / SECONDS_PER_LEDGER), seconds };
}

function jumpAtTimes(oneIn: number, { random, scene }: Position, targets?: () => readonly Moment[]): Gap | undefined {
  if (random.nextInt(1, oneIn) !== 1 || scene.now.ledger >= LAST_AIMED_LEDGER) return undefined;
  return jump(targets ? [targetsGiven(requireMoments(scene.read(targets)), scene.now)] : targetsSeen(scene), random);
}

/** Jumps are rare in it, since each one ends whatever had a deadline. */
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
