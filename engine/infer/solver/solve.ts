// The one search for a call that a contract accepts. It changes one parameter at a time, goes on from any try that got
// further, and backtracks when that leads nowhere. It takes no seed and reads no clock, so every run finds the same.
import type { Compared } from "../../contract/index.js";
import { randomFrom } from "../../core/values/random.js";
import { scalarKey } from "../values/compare.js";
import { type Assignment, LIKELIEST, type Parameter, reassigned, selectionOf } from "./parameter.js";
import { jointChanges, singleChanges } from "./proposals.js";
import { gotFurther, mayBeFurther, refusalKey } from "./progress.js";
import { isAccepted, type Trial, type TriedAssignment } from "./trial.js";

/** A function, where one choice decides which others there are, as a union's case does. */
export type ParameterList = readonly Parameter[] | ((assignment: Assignment) => readonly Parameter[]);

export interface SolveOptions {
  /** For the search, after the first try. Simplifying what it finds may take as many again. */
  readonly mostTries: number;
  /** What to try first. */
  readonly start?: Assignment;
  /** Makes `mostTries` count from the last try that got to a new refusal, so that a search which stalls ends soon. */
  readonly isRenewed?: boolean;
  /** How many of each parameter's likeliest candidates simplifying tries. By default, all. */
  readonly simplestRanks?: number;
  /** Whether to spend a traced try, at each refusal, on finding what each number is compared with. */
  readonly seeksBounds?: boolean;
}

/** The try that was accepted, or else the one that ended the search or got furthest. */
export interface Solution<T extends Trial> extends TriedAssignment<T> {
  readonly isAccepted: boolean;
}

function assignmentKey(assignment: Assignment): string {
  const parts = [...assignment].map(([id, it]) => JSON.stringify([id, "rank" in it ? it.rank : scalarKey(it.operand)]));
  return parts.sort().join();
}

/** How many proposals a try gets at once if it only may be further. Most such tries broke an earlier check. */
const PATIENCE = 16;

/** A refused try that the search goes on from. */
interface Branch {
  readonly proposals: Iterator<Assignment>;
  /** What a proposal must get further than. */
  readonly toBeat: TriedAssignment;
  /** How many more proposals it gets before the other branches have had theirs. */
  patience: number;
}

const isLast = (trial: Trial): boolean => trial.endsSearch === true || isAccepted(trial);

function withComparisonsKept<T extends Trial>(trial: T): T {
  const { comparisons } = trial;
  let kept: readonly Compared[] | undefined;
  return comparisons ? { ...trial, comparisons: () => (kept ??= comparisons()) } : trial;
}

class Solver<T extends Trial> {
  private readonly tried = new Set<string>();

  constructor(
    private readonly parameters: ParameterList,
    private readonly attempt: (assignment: Assignment) => T,
    private readonly mostTries: number,
    private readonly seeksBounds: boolean,
  ) {}

  search(start: Assignment, isRenewed: boolean): TriedAssignment<T> {
    let best = this.try(start);
    if (isLast(best.trial)) return best;
    const refusals = new Set([refusalKey(best.trial)]);
    const random = randomFrom();
    const branches = [this.branchFrom(best)];
    let changedJointly: TriedAssignment<T> | undefined;
    let limit = this.mostTries;

    while (this.tried.size <= limit) {
      if (branches.length === 0 && changedJointly !== best) {
        changedJointly = best;
        branches.push({ ...this.branchFrom(best), proposals: jointChanges(best, 2 * this.mostTries, random) });
      }
      const branch = branches.pop();
      if (!branch) break;
      const assignment = this.nextOf(branch);
      if (!assignment) continue;
      branch.patience--;
      if (branch.patience > 0) branches.push(branch);
      else branches.unshift({ ...branch, patience: Infinity });

      const next = this.try(assignment);
      if (isLast(next.trial)) return next;
      const hasNewError = !refusals.has(refusalKey(next.trial));
      refusals.add(refusalKey(next.trial));
      if (gotFurther(next, best, hasNewError)) {
        best = next;
        if (isRenewed && hasNewError) limit = this.tried.size + this.mostTries;
      }
      if (gotFurther(next, branch.toBeat, hasNewError)) branches.push(this.branchFrom(next));
      else if (hasNewError && mayBeFurther(next, branch.toBeat))
        branches.push({ ...this.branchFrom(next), toBeat: branch.toBeat, patience: PATIENCE });
    }
    return best;
  }

  /** Gives each parameter its likeliest candidate that is still accepted, since the search may change one needlessly. */
  simplify(accepted: TriedAssignment<T>, ranks: number): TriedAssignment<T> {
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
    for (let rank = 0; rank < Math.min(ranks, mostCandidates); rank++) {
      for (const parameter of simplest.parameters) tryRank(parameter, rank);
    }
    return simplest;
  }

  private branchFrom(tried: TriedAssignment): Branch {
    const tryOne = this.seeksBounds ? (assignment: Assignment): TriedAssignment => this.look(assignment) : undefined;
    return { proposals: singleChanges(tried, tryOne), toBeat: tried, patience: Infinity };
  }

  private nextOf({ proposals }: Branch): Assignment | undefined {
    for (let proposal = proposals.next(); !proposal.done; proposal = proposals.next()) {
      if (!this.wasTried(proposal.value)) return proposal.value;
    }
    return undefined;
  }

  private wasTried(assignment: Assignment): boolean {
    return this.tried.has(assignmentKey(assignment));
  }

  private try(assignment: Assignment): TriedAssignment<T> {
    this.tried.add(assignmentKey(assignment));
    return this.look(assignment);
  }

  private look(assignment: Assignment): TriedAssignment<T> {
    const trial = withComparisonsKept(this.attempt(assignment));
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
  { mostTries, start = LIKELIEST, isRenewed = false, simplestRanks = Infinity, seeksBounds = false }: SolveOptions,
): Solution<T> {
  const solver = new Solver(parameters, attempt, mostTries, seeksBounds);
  const found = solver.search(start, isRenewed);
  const isSolved = isAccepted(found.trial);
  const solution = isSolved && !found.trial.endsSearch ? solver.simplify(found, simplestRanks) : found;
  return { ...solution, isAccepted: isSolved };
}
