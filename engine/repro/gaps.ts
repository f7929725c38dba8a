// What follows `wait`.
import { type Gap, SECONDS_PER_LEDGER } from "../core/time/gap.js";
import { type Cursor, Mistake, problemAt } from "./cursor.js";

const SECONDS_IN = { d: 86_400, h: 3600, m: 60, s: 1 };
const UNIT = /^(?:(ledgers?|blocks?)|(d)(?:ays?)?|(h)(?:ours?)?|(m)(?:in|inutes?)?|(s)(?:ec|econds?)?)$/;
const MOST_LEDGERS = 0xffff_ffff;

/** @param noun What the chain calls one of its ledgers. */
export function printGap({ ledgers, seconds }: Gap, noun = "ledger"): string {
  const [unit, size] = Object.entries(SECONDS_IN).find(([, length]) => seconds > 0 && seconds % length === 0) ?? [
    "s",
    1,
  ];
  const count = `${ledgers} ${noun}${ledgers === 1 ? "" : "s"}`;
  const duration = `${seconds / size}${unit}`;
  if (seconds !== ledgers * SECONDS_PER_LEDGER) return `${count} ${duration}`;
  return size >= SECONDS_IN.h ? duration : count;
}

export function parseGap(cursor: Cursor): Gap {
  const { start } = cursor.peek();
  const totals: { ledgers?: number; seconds?: number } = {};
  do {
    if (cursor.peek().kind !== "number") cursor.fail("a time such as 90d, or 200 ledgers");
    const token = cursor.take();
    const text =
      /[a-z]$/.test(token.text) || cursor.peek().kind !== "word" ? token.text : token.text + cursor.take().text;
    const parts = [...text.replaceAll("_", "").matchAll(/(\d+(?:\.\d+)?)([a-z]*)|[^]/g)];
    for (const [, count, unit = ""] of parts) {
      const name = UNIT.exec(unit)?.slice(1).find(Boolean);
      if (count === undefined || name === undefined) {
        throw new Mistake(
          problemAt(
            { start: token.start, end: cursor.last.end },
            "a wait is a number with its unit: s, m, h, d or ledgers",
          ),
        );
      }
      if (/^(ledger|block)/.test(name)) totals.ledgers = (totals.ledgers ?? 0) + Number(count);
      else
        totals.seconds =
          (totals.seconds ?? 0) + Math.round(Number(count) * SECONDS_IN[name as keyof typeof SECONDS_IN] * 1e3) / 1e3;
    }
    cursor.takeIf(",");
  } while (!cursor.isAtLineEnd);
  const ledgers = totals.ledgers ?? Math.ceil((totals.seconds ?? 0) / SECONDS_PER_LEDGER);
  const seconds = totals.seconds ?? ledgers * SECONDS_PER_LEDGER;
  const span = { start, end: cursor.last.end };
  if (!Number.isInteger(ledgers) || !Number.isInteger(seconds))
    throw new Mistake(problemAt(span, "a wait is whole ledgers and whole seconds"));
  if (ledgers > MOST_LEDGERS || !Number.isSafeInteger(seconds))
    throw new Mistake(problemAt(span, `a wait is at most ${MOST_LEDGERS} ledgers`));
  return { ledgers, seconds };
}
