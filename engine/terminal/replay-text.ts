import type { Replay } from "../protocol/report.js";
import { printable } from "../wording/text.js";
import { type Colors, indent } from "./text.js";

export function replayLine({ file, status }: Replay, colors: Colors): string {
  const paint = { violated: colors.red, stale: colors.yellow, fixed: colors.green, passed: colors.green }[status];
  return `${paint(status.padEnd(8))}  ${printable(file)}`;
}

export function problemLines({ file, problems }: Replay): string[] {
  return problems.map(({ line, column, message }) => printable(`${file}:${line}:${column}: ${message}`));
}

/** What a run says of a saved file. */
export function savedText(replay: Replay, colors: Colors): string {
  // A step that is refused may be the fix, or may only mean that the sequence no longer gets as far as the bug.
  const refused =
    replay.status === "fixed" ? replay.log.steps.filter(({ outcome }) => outcome.message !== undefined) : [];
  const remarks = refused.map(({ index, outcome }) => printable(`step ${index} is refused: ${outcome.message ?? ""}`));
  return [...indent([replayLine(replay, colors), ...indent([...problemLines(replay), ...remarks])]), ""].join("\n");
}
