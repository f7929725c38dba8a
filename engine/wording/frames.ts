// What happened inside one call.
import type { FrameReport } from "../protocol/report.js";
import { valueText } from "./values.js";

export type FramePart = { readonly log: unknown } | { readonly call: FrameReport; readonly index: number };

export function inOrder({ logs, calls }: FrameReport): FramePart[] {
  const placed = [
    ...calls.map((call, index) => ({ place: call.logs_before ?? 0, part: { call, index } })),
    ...logs.map((log, at) => ({ place: at, part: { log } })),
  ];
  // The sort is stable, so a call stays before the log that has its number.
  return placed.sort((left, right) => left.place - right.place).map(({ part }) => part);
}

/** Without the host's words for how an error travels. */
export const frameErrorText = (error: string): string =>
  error
    .replace(/escalating error to VM trap from failed host function call: (\w+)$/, "$1 failed")
    .replace(/: failing with contract error$|(?<=: )VM call trapped: /, "");

/** `log!` gives its text alone, or in a list before its values. */
export function logText(log: unknown): string {
  const [text, ...values] = Array.isArray(log) ? (log as unknown[]) : [log];
  return [typeof text === "string" ? text : valueText(text), values.map(valueText).join(", ")].join(" ").trimEnd();
}
