// Tells which of two refused tries got further.
import type { Trial, TriedAssignment } from "./trial.js";

/** A different value alone changes the work of a call by less than this. */
const LEAST_GAIN = 1.004;
/** An error from a later check may still be a little cheaper to raise. */
const MOST_SETBACK = 0.97;

/** A call that ran out of resources did the most work, and is no nearer for it. */
const workOf = ({ effects }: Trial): number => (effects.error?.kind === "over_limit" ? 0 : effects.progress);

const depthOf = ({ depth = 0 }: Trial): number => depth;

/** The same for two tries that the same check may have refused. */
export const refusalKey = (trial: Trial): string => `${depthOf(trial)} ${trial.effects.error?.name ?? ""}`;

function newOperandsIn({ assignment }: TriedAssignment, other: TriedAssignment): unknown[] {
  return [...assignment].flatMap(([id, it]) =>
    "operand" in it && other.assignment.get(id) !== it ? [it.operand] : [],
  );
}

const comparisonCount = ({ trial }: TriedAssignment): number => trial.comparisons?.().length ?? 0;

const askedMore = (next: Trial, other: Trial): boolean =>
  refusalKey(next) !== refusalKey(other) || !next.questions || !other.questions || next.questions() > other.questions();

/** @param hasNewError Whether no earlier try of the search was refused as the next one was. */
export function gotFurther(next: TriedAssignment, other: TriedAssignment, hasNewError: boolean): boolean {
  if (depthOf(next.trial) !== depthOf(other.trial)) return depthOf(next.trial) > depthOf(other.trial);
  const work = workOf(next.trial);
  const otherWork = workOf(other.trial);
  if (work > otherWork * (hasNewError ? 1 : LEAST_GAIN) && (hasNewError || askedMore(next.trial, other.trial)))
    return true;
  // One more check is too little work to tell from noise. Counting comparisons can tell, at the cost of a traced call.
  const operands = newOperandsIn(next, other);
  // A run of checks may be paid for at once. Few addresses are proposed, so each is worth that cost.
  const mayHavePassed =
    work > otherWork
      ? operands.length > 0
      : work === otherWork && next.trial.questions && operands.some((it) => typeof it === "string");
  return Boolean(mayHavePassed) && comparisonCount(next) > comparisonCount(other);
}

/** Whether a try with a new error did nearly as much work, so that the error may be from a later check. */
export function mayBeFurther({ trial }: TriedAssignment, other: TriedAssignment): boolean {
  return depthOf(trial) === depthOf(other.trial) && workOf(trial) > workOf(other.trial) * MOST_SETBACK;
}
