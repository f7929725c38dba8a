import type { Confirmation } from "./disappearance.js";
import { parseRepro } from "./parse.js";
import { printBasis } from "./print.js";

/** A repro's text with a `confirmed on` line, in place of any earlier one. Every other character stays. */
export function withConfirmation(source: string, basis: Confirmation): string {
  const line = `confirmed on ${printBasis(basis)}`;
  const { confirmedOn } = parseRepro(source);
  if (confirmedOn) return source.slice(0, confirmedOn.start.offset) + line + source.slice(confirmedOn.end.offset);
  const [lineEnd = "\n"] = /\r\n?|\n/.exec(source) ?? [];
  return /[\r\n]$/.test(source) ? source + line + lineEnd : source + lineEnd + line;
}
