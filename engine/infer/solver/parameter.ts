// What the solver may change, and what it has chosen.
import type { Topic } from "../words/says.js";

/** One thing that the solver may change: an argument, the length of a list, who calls, or how long to wait. */
export interface Parameter<T = unknown> {
  /** No other in the same search has it, unless the two must change together. */
  readonly id: string;
  /** An error that shares a word with it points to this parameter. */
  readonly name: string;
  /** The likeliest first. */
  readonly candidates: readonly T[];
  /** An error whose name is about one of these points to it too. */
  readonly blamedBy?: readonly Topic[];
  /** The ids of the parameters whose likeliest candidates follow from it. A change to it undoes their own. */
  readonly governs?: readonly string[];
  /** Makes a candidate of a value that the contract compared this parameter with. Undefined if it does not fit. */
  readonly fromOperand?: (operand: unknown) => T | undefined;
}

/** A place among a parameter's candidates, or a value that the contract showed. */
export type ParameterChoice = { readonly rank: number } | { readonly operand: unknown };

/**
 * By parameter's id. One that is absent has its likeliest candidate. It holds ranks and not values, so it stays
 * meaningful when the candidates are made again, as they are once set-up has learned what an address is for.
 */
export type Assignment = ReadonlyMap<string, ParameterChoice>;

export const LIKELIEST: Assignment = new Map();

export const selectionOf = ({ id }: Parameter, assignment: Assignment): ParameterChoice =>
  assignment.get(id) ?? { rank: 0 };

export function valueOf<T>(parameter: Parameter<T>, assignment: Assignment): T {
  const { candidates, fromOperand } = parameter;
  const selection = selectionOf(parameter, assignment);
  if ("rank" in selection) return candidates[selection.rank % candidates.length] as T;
  return fromOperand?.(selection.operand) ?? (candidates[0] as T);
}

/** With each of these parameters given a value that evidence suggests. */
export const withOperands = (assignment: Assignment, operands: Iterable<readonly [string, unknown]>): Assignment =>
  new Map([...assignment, ...[...operands].map(([id, operand]) => [id, { operand }] as const)]);

export function reassigned(
  assignment: Assignment,
  { id, governs = [] }: Parameter,
  selection: ParameterChoice,
): Assignment {
  // What was chosen for single items of a list would hide the new choice.
  const changed = new Map([...assignment].filter(([other]) => ![id, ...governs].includes(other.replace(/@\d+$/, ""))));
  if ("rank" in selection && selection.rank === 0) changed.delete(id);
  else changed.set(id, selection);
  return changed;
}
