import { fileURLToPath } from "node:url";
import { columns } from "../engine/cli/text.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((left, right) => left - right);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function printTable(header: readonly string[], rows: readonly (readonly string[])[]): void {
  console.log(`\n${columns([header, ...rows], [1, 2, 3]).join("\n")}`);
}
