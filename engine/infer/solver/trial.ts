// What the solver is told about each try, and how it tells which of two got further.
import type { Effects } from "../../contract/effects.js";
import type { Assignment, Parameter } from "./parameter.js";

/** Two values that a contract compared. */
export interface OperandPair {
  readonly left: unknown;
  readonly right: unknown;
  readonly isEquality: boolean;
}

/** What came of one try. A caller may add fields of its own, and gets them back with the solution. */
export interface Trial {
  /** Those of the call that is sought, or of the call before it that was refused. */
  readonly effects: Pick<Effects, "error" | "progress">;
  /** By default, whether the call had no error. */
  readonly isAccepted?: boolean;
  /** Makes this try the solution as it stands, accepted or not, with no further try. */
  readonly endsSearch?: boolean;
  /** For a try of several calls: a figure that grows with each that succeeded. It counts for more than `progress`. */
  readonly depth?: number;
  /** By parameter's id: its value as the contract met it. The solver looks for these among the comparisons. */
  readonly sent?: ReadonlyMap<string, unknown>;
  /** What the refused call compared, in order. It is asked for only where a try got further, so it may call again. */
  readonly comparisons?: () => readonly OperandPair[];
}

/** A try that was made, from which others can be proposed. */
export interface TriedAssignment<T extends Trial = Trial> {
  readonly assignment: Assignment;
  readonly parameters: readonly Parameter[];
  readonly trial: T;
}

/** A different value alone changes the work of a call by less than this. */
const LEAST_GAIN = 1.004;
/** A new error may come from a later check, and yet be a little cheaper to raise. */
const MOST_SETBACK = 0.97;

export const isAccepted = (trial: Trial): boolean => trial.isAccepted ?? trial.effects.error === undefined;

/** A call that ran out of resources did the most work, and is no nearer for it. */
const progressOf = ({ effects }: Trial): number => (effects.error?.kind === "over_limit" ? 0 : effects.progress);

/** @param hasNewError Whether no earlier try of the search was refused as this one was. */
export function gotFurther(trial: Trial, other: Trial, hasNewError: boolean): boolean {
  const depth = trial.depth ?? 0;
  const otherDepth = other.depth ?? 0;
  if (depth !== otherDepth) return depth > otherDepth;
  return progressOf(trial) > progressOf(other) * (hasNewError ? MOST_SETBACK : LEAST_GAIN);
}
