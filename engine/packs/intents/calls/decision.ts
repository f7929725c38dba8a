// The choices that make up an honest call. They outlast one search, since a later function may change an earlier one's.
import type { Parameter } from "../../../infer/solver/index.js";

/** A parameter of the solver's, with what is chosen for it now. */
export interface Decision<T = unknown> extends Pick<Parameter<T>, "name" | "blamedBy"> {
  /** The likeliest first. */
  candidates: readonly T[];
  chosen: T;
  fromOperand?: Parameter<T>["fromOperand"];
}

export function decisionOf<T>(
  name: string,
  candidates: readonly T[],
  clues: Pick<Parameter<T>, "blamedBy" | "fromOperand"> = {},
): Decision<T> {
  return { name, candidates, chosen: candidates[0] as T, ...clues };
}

/** Leaves the solver no other choice. */
export function pin<T>(decision: Decision<T>, value: T): void {
  decision.candidates = [value];
  decision.chosen = value;
  decision.fromOperand = undefined;
}
