import picocolors from "picocolors";
import stringWidth from "string-width";

export type Colors = ReturnType<typeof picocolors.createColors>;

/** Node leaves `isTTY` undefined off a terminal, whatever its types say. */
interface Stream {
  readonly isTTY?: boolean;
}

/** Whether a stream may be given colour and redrawn lines. */
export function isFancy(stream: Stream, allowed: boolean): boolean {
  return allowed && stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb";
}

export function colorsFor(stream: Stream, allowed: boolean): Colors {
  return picocolors.createColors(isFancy(stream, allowed));
}

/** A cell past this width pushes the rest of its own row along, and does not widen every row. */
const WIDEST_ALIGNED_CELL = 64;

/** Lines up rows of cells. A column that is empty throughout takes no room. */
export function columns(rows: readonly (readonly string[])[], rightAligned: readonly number[] = []): string[] {
  const widths: number[] = [];
  const measured = rows.map((row) => row.map((cell) => ({ cell, width: stringWidth(cell) })));
  for (const row of measured) {
    row.forEach(({ width }, at) => (widths[at] = Math.max(widths[at] ?? 0, width > WIDEST_ALIGNED_CELL ? 1 : width)));
  }
  const pad = ({ cell, width }: { cell: string; width: number }, at: number): string[] => {
    const padding = " ".repeat(Math.max(0, (widths[at] ?? 0) - width));
    return widths[at] ? [rightAligned.includes(at) ? padding + cell : cell + padding] : [];
  };
  return measured.map((row) => row.flatMap(pad).join("  ").trimEnd());
}

export const indent = (lines: readonly string[]): string[] => lines.map((line) => line && `  ${line}`);

/** Nothing, if there are no rows. */
export function table(
  header: readonly string[],
  rows: readonly (readonly string[])[],
  rightAligned: readonly number[],
  colors: Colors,
): string[] {
  if (rows.length === 0) return [];
  const head = header.length > 0 ? [header.map((cell) => cell && colors.dim(cell))] : [];
  return [...indent(columns([...head, ...rows], rightAligned)), ""];
}
