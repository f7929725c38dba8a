// The solver, for one call whose parameters are its arguments.
import type { NamedForm } from "../../contract/interface.js";
import type { Fields } from "../../core/values/plain-data.js";
import { type ArgumentSources, chooseArguments, type ChosenArguments } from "../values/choose-arguments.js";
import { type Assignment, LIKELIEST } from "./parameter.js";
import { type Solution, solve, type SolveOptions } from "./solve.js";
import type { Trial } from "./trial.js";

/** Undefined, with no call made, if some argument cannot be made up. */
export function solveArguments<T extends Trial>(
  inputs: readonly NamedForm[],
  sources: ArgumentSources,
  attempt: (args: Fields) => T,
  options: SolveOptions,
): (Solution<T> & { readonly args: Fields }) | undefined {
  const known = new WeakMap<Assignment, ChosenArguments>();
  function argumentsOf(assignment: Assignment): ChosenArguments {
    const chosen = known.get(assignment) ?? chooseArguments(inputs, assignment, sources);
    known.set(assignment, chosen);
    return chosen;
  }

  if (!argumentsOf(options.start ?? LIKELIEST).isComplete) return undefined;
  const solution = solve(
    (assignment) => argumentsOf(assignment).parameters,
    (assignment): T => {
      const { args, sent } = argumentsOf(assignment);
      return { sent, ...attempt(args) };
    },
    options,
  );
  return { ...solution, args: argumentsOf(solution.assignment).args };
}
