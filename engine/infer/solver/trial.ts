// What the solver is told about each try.
import type { Compared, Effects } from "../../contract/index.js";
import type { Assignment, Parameter } from "./parameter.js";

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
  /** What the refused call compared, in order. It is asked for seldom, and at most once, so it may make the call again. */
  readonly comparisons?: () => readonly Compared[];
  /** How many things it asked of the chain. Where this is given, more work alone is no progress: longer arguments cost more. */
  readonly questions?: () => number;
  /** What other evidence of the refusal suggests, the likeliest first. It is asked for as seldom. */
  readonly suggestions?: () => readonly Assignment[];
}

/** A try that was made, from which others can be proposed. */
export interface TriedAssignment<T extends Trial = Trial> {
  readonly assignment: Assignment;
  readonly parameters: readonly Parameter[];
  readonly trial: T;
}

export const isAccepted = (trial: Trial): boolean => trial.isAccepted ?? trial.effects.error === undefined;
