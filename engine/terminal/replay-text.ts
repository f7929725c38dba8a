import type { Replay, StepReport } from "../protocol/report.js";
import { printable } from "../wording/text.js";
import { type Colors, indent } from "./text.js";

/** A step that is refused may be the fix, or may only mean that the sequence no longer gets as far as the bug. */
const refusedSteps = ({ status, log }: Replay): StepReport[] =>
  status === "fixed" ? log.steps.filter(({ outcome }) => outcome.message !== undefined) : [];

export function replayLine(replay: Replay, colors: Colors): string {
  const { file, status } = replay;
  const paint = { violated: colors.red, stale: colors.yellow, fixed: colors.green, passed: colors.green }[status];
  const [refused] = refusedSteps(replay);
  const caveat = refused ? colors.yellow(`  if step ${refused.index} is meant to be refused`) : "";
  return `${paint(status.padEnd(8))}  ${printable(file)}${caveat}`;
}

export function problemLines({ file, problems }: Replay): string[] {
  return problems.map(({ line, column, message }) => printable(`${file}:${line}:${column}: ${message}`));
}

/** What a run says of a saved file. */
export function savedText(replay: Replay, colors: Colors): string {
  const remarks = refusedSteps(replay).map(({ index, outcome }) =>
    printable(`step ${index} is refused: ${outcome.message ?? ""}`),
  );
  return [...indent([replayLine(replay, colors), ...indent([...problemLines(replay), ...remarks])]), ""].join("\n");
}
