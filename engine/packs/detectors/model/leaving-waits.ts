// How long someone who is leaving might have to wait.
import { days, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import type { Holdings } from "./leaving-holdings.js";

export const LONGEST_WAIT = days(5 * 365);
/** Longer than most queues, and then longer than most lock-ups. */
const USUAL_WAITS = [days(31), days(400)];

/** In ledgers, the shortest first: to just after the first and the last moment in the person's records, and the usual. */
export function waitsFor(holdings: Holdings): number[] {
  const { port, members } = holdings.checked;
  const { ledger, timestamp } = port.now;
  const cells = [...members.values()].flatMap((member) => holdings.rowsIn(member)).flatMap((row) => row.cells);
  const stored = cells
    .flatMap(({ name, value }) => {
      const meaning = meaningOf(name, "number");
      if (!isWhole(value) || (meaning !== undefined && meaning !== "time" && meaning !== "ledger")) return [];
      if (typeof value === "number") return meaning ? [value - ledger + 1] : [];
      return [Math.ceil(Number(value - timestamp) / SECONDS_PER_LEDGER) + 1];
    })
    .filter((ledgers) => ledgers > 1 && ledgers <= LONGEST_WAIT)
    .sort((left, right) => left - right);
  const moments = [...stored.slice(0, 1), ...stored.slice(-1)];
  const usual = USUAL_WAITS.filter((ledgers) => moments.every((moment) => moment < ledgers));
  return [...new Set([...moments, ...usual])];
}
