// Where a contract failed, in words. None of it is printable yet.
import type { HandlerReport, SourceLocation, Trap, TrapCount } from "../protocol/report.js";
import { clipped } from "./text.js";

const LONGEST_IN_A_TABLE = 80;
/** A handler that deploys contracts can be refused by a new one in each call. */
const MOST_ROWS = 8;

const lineText = ({ file, line }: SourceLocation): string => `${file}:${line}`;

/** `assert_eq!` gives each side a line. */
const oneLine = (message: string): string => message.replace(/\s*\n\s*/g, "; ");

export const trapText = ({ location, message }: Trap, longest?: number): string =>
  lineText(location) + (message === undefined ? "" : `: ${clipped(oneLine(message), longest)}`);

export interface RefusalRow {
  readonly count: number;
  readonly text: string;
}

function whereText({ site, places }: TrapCount, isAlone: boolean): string {
  if (places) return ` at ${places.map((it) => trapText(it, LONGEST_IN_A_TABLE)).join(", or ")}`;
  return isAlone ? "" : ` at site ${site}`;
}

/** A row for each reason, and for each place at which it was a trap. The rarest of very many share the last. */
export function refusalRows({ refusals }: HandlerReport): RefusalRow[] {
  const all = refusals.flatMap(({ reason, count, traps = [] }) => {
    const unplaced = traps.reduce((rest, trap) => rest - trap.count, count);
    const rows = traps.map((trap) => ({ count: trap.count, text: reason + whereText(trap, trap.count === count) }));
    return unplaced > 0 ? [...rows, { count: unplaced, text: reason }] : rows;
  });
  if (all.length <= MOST_ROWS) return all;
  const rarest = all.toSorted((left, right) => right.count - left.count).slice(MOST_ROWS - 1);
  const count = rarest.reduce((sum, row) => sum + row.count, 0);
  return [...all.filter((row) => !rarest.includes(row)), { count, text: `for ${rarest.length} other reasons` }];
}
