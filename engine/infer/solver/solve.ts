// The one search for a call that a contract accepts. It is a best-first search: it changes one parameter at a time, and
// goes on from whichever try got further. It takes no seed and reads no clock, so every run finds the same solution.
import { randomFrom } from "../../core/values/random.js";
import { scalarKey } from "../values/compare.js";
import { type Assignment, LIKELIEST, type Parameter, reassigned, selectionOf } from "./parameter.js";
import { jointChanges, singleChanges } from "./proposals.js";
import { gotFurther, isAccepted, type Trial, type TriedAssignment } from "./trial.js";

/** A function, where one choice decides which others there are, as a union's case does. */
export type ParameterList = readonly Parameter[] | ((assignment: Assignment) => readonly Parameter[]);

export interface SolveOptions {
  /** For the search, after the first try. Simplifying what it finds may take as many again. */
  readonly mostTries: number;
  /** What to try first. */
  readonly start?: Assignment;
}

/** The try that was accepted, or else the one that ended the search or got furthest. */
export interface Solution<T extends Trial> extends TriedAssignment<T> {
  readonly isAccepted: boolean;
}

function assignmentKey(assignment: Assignment): string {
  const parts = [...assignment].map(([id, it]) => JSON.stringify([id, "rank" in it ? it.rank : scalarKey(it.operand)]));
  return parts.sort().join();
}

const errorKey = ({ depth = 0, effects }: Trial): string => `${depth} ${effects.error?.name ?? ""}`;

const isLast = (trial: Trial): boolean => trial.endsSearch === true || isAccepted(trial);

class Solver<T extends Trial> {
  private readonly tried = new Set<string>();

  constructor(
    private readonly parameters: ParameterList,
    private readonly attempt: (assignment: Assignment) => T,
    private readonly mostTries: number,
  ) {}

  search(start: Assignment): TriedAssignment<T> {
    let best = this.try(start);
    if (isLast(best.trial)) return best;
    const errors = new Set([errorKey(best.trial)]);
    const random = randomFrom();
    // When the proposals from one try run out, the search goes back to the try that led to it.
    const trail = [{ from: best, proposals: singleChanges(best) }];
    let changedJointly: TriedAssignment<T> | undefined;

    while (this.tried.size <= this.mostTries) {
      const top = trail.at(-1);
      if (!top) {
        if (changedJointly === best) break;
        changedJointly = best;
        trail.push({ from: best, proposals: jointChanges(best, 2 * this.mostTries, random) });
        continue;
      }
      const proposal = top.proposals.next();
      if (proposal.done) {
        trail.pop();
        continue;
      }
      if (this.wasTried(proposal.value)) continue;

      const next = this.try(proposal.value);
      if (isLast(next.trial)) return next;
      const hasNewError = !errors.has(errorKey(next.trial));
      errors.add(errorKey(next.trial));
      if (gotFurther(next.trial, best.trial, hasNewError)) best = next;
      if (gotFurther(next.trial, top.from.trial, hasNewError))
        trail.push({ from: next, proposals: singleChanges(next) });
    }
    return best;
  }

  /** Gives each parameter its likeliest candidate that is still accepted, since the search may change one needlessly. */
  simplify(accepted: TriedAssignment<T>): TriedAssignment<T> {
    const limit = this.tried.size + this.mostTries;
    let simplest = accepted;
    const tryRank = (parameter: Parameter, rank: number): void => {
      const selection = selectionOf(parameter, simplest.assignment);
      if (rank >= ("rank" in selection ? selection.rank : parameter.candidates.length)) return;
      const simpler = reassigned(simplest.assignment, parameter, { rank });
      if (this.tried.size >= limit || this.wasTried(simpler)) return;
      const next = this.try(simpler);
      if (isAccepted(next.trial)) simplest = next;
    };
    const mostCandidates = Math.max(0, ...accepted.parameters.map(({ candidates }) => candidates.length));
    for (let rank = 0; rank < mostCandidates; rank++) {
      for (const parameter of simplest.parameters) tryRank(parameter, rank);
    }
    return simplest;
  }

  private wasTried(assignment: Assignment): boolean {
    return this.tried.has(assignmentKey(assignment));
  }

  private try(assignment: Assignment): TriedAssignment<T> {
    this.tried.add(assignmentKey(assignment));
    const trial = this.attempt(assignment);
    const parameters = typeof this.parameters === "function" ? this.parameters(assignment) : this.parameters;
    return { assignment, parameters, trial };
  }
}

/**
 * Seeks an assignment that the contract accepts. No assignment is tried twice.
 * @param attempt Makes the call, and leaves the state as it was. The solution need not be the last try that was made.
 */
export function solve<T extends Trial>(
  parameters: ParameterList,
  attempt: (assignment: Assignment) => T,
  { mostTries, start = LIKELIEST }: SolveOptions,
): Solution<T> {
  const solver = new Solver(parameters, attempt, mostTries);
  const found = solver.search(start);
  const isSolved = isAccepted(found.trial);
  const solution = isSolved && !found.trial.endsSearch ? solver.simplify(found) : found;
  return { ...solution, isAccepted: isSolved };
}
