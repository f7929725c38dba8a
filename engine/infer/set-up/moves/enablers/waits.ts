// Letting time pass, for a call that read the clock.
import { SECONDS_PER_LEDGER } from "../../../../core/time/gap.js";
import type { Attempt } from "../attempt.js";
import type { MoveRunner } from "../move-runner.js";
import type { Enabler } from "./enabler.js";

const DAY = 86_400;
const LONGEST_WAIT = 400 * DAY;
const MOST_AIMED = 2;

function waitOf(seconds: number): Enabler {
  const ledgers = Math.ceil(seconds / SECONDS_PER_LEDGER);
  return { id: `wait ${seconds}`, moves: [], gap: { ledgers, seconds: Math.max(seconds, SECONDS_PER_LEDGER) } };
}

/** For a call that compares the time with nothing that can be seen. */
export const USUAL_WAITS: readonly Enabler[] = [DAY, 35 * DAY].map(waitOf);

/** Until just after the moments that the time or the ledger's number was last compared with. */
export function aimedWaits({ draft }: MoveRunner, { operands, move }: Attempt): Enabler[] {
  const { timestamp, ledger } = draft.ledger.port.now;
  const clocks = [
    { now: timestamp + BigInt(move.gap?.seconds ?? 0), unit: 1 },
    { now: BigInt(ledger + (move.gap?.ledgers ?? 0)), unit: SECONDS_PER_LEDGER },
  ];
  const waits = operands.comparisons.toReversed().flatMap(({ left, right }) =>
    clocks.flatMap(({ now, unit }) => {
      const other = left === now ? right : right === now && left;
      return typeof other === "bigint" && other >= now ? (Number(other - now) + 1) * unit : [];
    }),
  );
  return [...new Set(waits)]
    .filter((it) => it <= LONGEST_WAIT)
    .slice(0, MOST_AIMED)
    .map(waitOf);
}
