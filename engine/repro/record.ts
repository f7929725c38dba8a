// How near a play of a repro came to what the file records.
import { OUTCOME_KINDS } from "../protocol/report.js";
import { isWait } from "../wording/text.js";
import type { Played } from "./play.js";
import type { Repro } from "./syntax.js";

/** The invariants and handlers that the file says were, or must be, violated. */
export const recordedSources = ({ found, expected }: Repro): string[] =>
  [...found, ...expected].map(({ text }) => text);

export function showsRecord(repro: Repro, { problems, findings, warnings }: Played): boolean {
  const shown = [...findings, ...warnings].map(({ violation }) => violation.source);
  return problems.length === 0 && recordedSources(repro).every((source) => shown.includes(source));
}

/** A saved file has a comment after each step that did not succeed, which begins with how it ended. */
export function stepsEndingAsRecorded({ lines, comments }: Repro, { log }: Played): number {
  const remarks = new Map(comments.map(({ start, text }) => [start.line, /\w+/.exec(text)?.[0]]));
  const taken = log.steps.filter((step) => !isWait(step));
  const calls = lines.filter((line) => line.kind === "call");
  return calls.filter(({ outcome, end }, at) => {
    const written = outcome?.kind.text ?? remarks.get(end.line);
    return taken[at]?.outcome.kind === (OUTCOME_KINDS.find((kind) => kind === written) ?? "success");
  }).length;
}
