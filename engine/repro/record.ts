// How near a play of a repro came to what the file records.
import { OUTCOME_KINDS, type StepReport } from "../protocol/report.js";
import { isWait } from "../wording/text.js";
import type { Played } from "./play.js";
import type { Repro } from "./syntax.js";

/** The invariants and handlers that the file says were, or must be, violated. */
export const recordedSources = ({ found, expected }: Repro): string[] =>
  [...found, ...expected].map(({ text }) => text);

export function showsRecord(repro: Repro, { problems, findings, warnings, accepted = [] }: Played): boolean {
  const shown = [...findings, ...warnings, ...accepted].map(({ violation }) => violation.source);
  return problems.length === 0 && recordedSources(repro).every((source) => shown.includes(source));
}

/** The calls that were taken. A saved file has a comment after each that did not succeed, which begins with how it ended. */
function takenSteps({ lines, comments }: Repro, { log }: Played): { step: StepReport; recorded: string }[] {
  const remarks = new Map(comments.map(({ start, text }) => [start.line, /\w+/.exec(text)?.[0]]));
  const calls = lines.filter((line) => line.kind === "call");
  return log.steps
    .filter((step) => !isWait(step))
    .map((step, at) => {
      const written = calls[at]?.outcome?.kind.text ?? remarks.get(calls[at]?.end.line ?? 0);
      return { step, recorded: OUTCOME_KINDS.find((kind) => kind === written) ?? "success" };
    });
}

export const stepsEndingAsRecorded = (repro: Repro, played: Played): number =>
  takenSteps(repro, played).filter(({ step, recorded }) => step.outcome.kind === recorded).length;

/**
 * The steps that went through when the file was written, are now refused, and lead up to the one that showed the
 * violation. That one is then tried on another state, so it shows nothing of the bug.
 */
export function refusedOnTheWay(repro: Repro, played: Played): StepReport[] {
  const last = played.log.steps.at(-1);
  return takenSteps(repro, played).flatMap(({ step, recorded }) =>
    recorded === "success" && step.outcome.error && step !== last ? step : [],
  );
}

/**
 * A new refusal that may come from a set-up which the code has outgrown, and not from a fix: one that began in another
 * contract, such as a stand-in or a token, or a want of signatures on the way to the last step.
 * @param names By address.
 */
export function signOfMisfit(
  repro: Repro,
  played: Played,
  names: Readonly<Record<string, string>>,
): string | undefined {
  const taken = takenSteps(repro, played);
  const suspect = taken.find(({ step: { outcome, calls }, recorded }, at) => {
    if (recorded !== "success" || !outcome.error) return false;
    const isFromAnother = outcome.error.contract !== names[calls.at(-1)?.contract ?? ""];
    return isFromAnother || (outcome.kind === "unauthorized" && at < taken.length - 1);
  });
  const { kind, error } = suspect?.step.outcome ?? {};
  if (!error) return undefined;
  const how = kind === "unauthorized" ? "lacks a signature" : `is refused with ${error.name}`;
  return `${error.contract}.${error.function} now ${how}`;
}
