import type { Replay, StepReport } from "../protocol/report.js";
import { counted, printable } from "../wording/text.js";
import { type Colors, indent } from "./text.js";

/** A step that is refused may be the fix, or may only mean that the sequence no longer gets as far as the bug. */
const refusedSteps = ({ status, unconfirmed, log }: Replay): StepReport[] =>
  status === "fixed" || unconfirmed ? log.steps.filter(({ outcome }) => outcome.message !== undefined) : [];

export const statusWord = ({
  status,
  unconfirmed,
  accepted,
}: Replay): Replay["status"] | "unconfirmed" | "accepted" => {
  if (unconfirmed) return "unconfirmed";
  return status === "passed" && accepted ? "accepted" : status;
};

export function replayLine(replay: Replay, colors: Colors): string {
  const { file, status, warnings = [] } = replay;
  const isClean = (status === "fixed" || status === "passed") && warnings.length === 0;
  const paint = status === "violated" ? colors.red : isClean ? colors.green : colors.yellow;
  const [refused] = status === "fixed" ? refusedSteps(replay) : [];
  const caveats = [
    ...(refused ? [`if step ${refused.index} is meant to be refused`] : []),
    ...(warnings.length > 0 ? [`with ${counted(warnings.length, "warning")}`] : []),
  ];
  return [paint(statusWord(replay).padEnd(8)), printable(file), ...caveats.map(colors.yellow)].join("  ");
}

/** Why a file is stale. */
export function problemLines({ file, problems, unconfirmed }: Replay): string[] {
  return [...problems, ...(unconfirmed ? [unconfirmed] : [])].map(({ line, column, message }) =>
    printable(`${file}:${line}:${column}: ${message}`),
  );
}

/** What a run says of a saved file. */
export function savedText(replay: Replay, colors: Colors): string {
  const remarks = [
    ...(replay.differences ?? []),
    ...refusedSteps(replay).map(({ index, outcome }) => `step ${index} is refused: ${outcome.message ?? ""}`),
  ].map(printable);
  return [...indent([replayLine(replay, colors), ...indent([...problemLines(replay), ...remarks])]), ""].join("\n");
}
