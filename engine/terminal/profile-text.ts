import { total } from "../core/values/arithmetic.js";
import type { ProfileRow, Report } from "../protocol/report.js";
import { grouped, printable } from "../wording/text.js";
import { type Colors, table } from "./text.js";

/** A smaller part is added up with the others of its pack. */
const LEAST_SHARE = 0.005;

const secondsOf = (rows: readonly ProfileRow[]): number => total(rows.map(({ seconds }) => seconds));

/** Each pack's row is followed by its parts. */
export function profileLines({ timing: { profile = [] } }: Report, colors: Colors): string[] {
  const whole = secondsOf(profile);
  const line = (name: string, seconds: number, runs?: number): string[] => [
    name,
    seconds.toFixed(2),
    `${((100 * seconds) / whole).toFixed(1)}%`,
    runs === undefined ? "" : grouped(runs),
  ];
  const groups = [...new Set(profile.map((row) => row.pack ?? row))].map((group) => {
    if (typeof group !== "string")
      return { seconds: group.seconds, lines: [line(printable(group.part), group.seconds, group.runs)] };
    const parts = profile.filter(({ pack }) => pack === group);
    const small = parts.filter(({ seconds }) => seconds < whole * LEAST_SHARE);
    const shown = small.length > 1 ? parts.filter((part) => !small.includes(part)) : parts;
    const lines = [
      line(`pack ${printable(group)}`, secondsOf(parts)),
      ...shown.map(({ part, seconds, runs }) => line(`  ${printable(part)}`, seconds, runs)),
      ...(shown === parts ? [] : [line(`  ${small.length} smaller parts`, secondsOf(small))]),
    ];
    return { seconds: secondsOf(parts), lines };
  });
  const rows = groups.sort((left, right) => right.seconds - left.seconds).flatMap(({ lines }) => lines);
  return table(["time spent in", "seconds", "share", "runs"], rows, [1, 2, 3], colors);
}
