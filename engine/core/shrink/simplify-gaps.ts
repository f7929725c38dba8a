import { addGaps, type Gap, NO_GAP } from "../time/gap.js";
import { type SimplestFailure, type Edits, minimise } from "./pass.js";
import type { Candidate } from "./trial.js";

function withGaps(best: SimplestFailure, gaps: Readonly<Record<number, Gap>>): Candidate {
  return { steps: best.steps.map((step, index) => ({ ...step, gap: gaps[index] ?? step.gap })) };
}

/** Gathers waiting into as few gaps as it can, and makes each as short as it can. */
export function* simplifyGaps(best: SimplestFailure): Edits {
  if (yield { steps: best.steps.map((step) => ({ ...step, gap: NO_GAP })) }) return;
  for (let index = 0; index < best.steps.length; index++) {
    const [gap = NO_GAP, next] = best.steps.slice(index, index + 2).map((step) => step.gap);
    if ((gap.ledgers === 0 && gap.seconds === 0) || (yield withGaps(best, { [index]: NO_GAP }))) continue;
    if (next && (yield withGaps(best, { [index]: NO_GAP, [index + 1]: addGaps(gap, next) }))) continue;
    if (next && next.ledgers < gap.ledgers && (yield withGaps(best, { [index]: next, [index + 1]: gap }))) continue;
    // Ledgers and seconds shrink in proportion, so that the gap stays one that the suite's network could have.
    const unit = gap.ledgers || gap.seconds;
    const part = (whole: number, units: bigint): number => Math.round((whole * Number(units)) / unit);
    yield* minimise(best, BigInt(unit), (units) =>
      withGaps(best, { [index]: { ledgers: part(gap.ledgers, units), seconds: part(gap.seconds, units) } }),
    );
  }
}
