import { fileURLToPath } from "node:url";
import { columns } from "../engine/terminal/text.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

/** The least, the median and the most. */
export const spreadOf = (values: readonly number[]): string[] =>
  [Math.min(...values), median(values), Math.max(...values)].map((it) => it.toFixed(0));

/** The median of some ratios, and their range. */
export const ratioText = (ratios: readonly number[]): string =>
  `${median(ratios).toFixed(2)}× (${Math.min(...ratios).toFixed(2)}–${Math.max(...ratios).toFixed(2)})`;

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  console.log(`\n${columns([header, ...rows], [1, 2, 3]).join("\n")}`);
}
