import { createHash } from "node:crypto";
import type { Breach } from "../verdict/judgement.js";
import type { Step } from "../search/step.js";
import type { Suite } from "../suite/suite.js";
import type { SimplestFailure, Pass } from "./pass.js";
import { removeAndRenumber, removeHandlers, removePairs, removeRuns } from "./remove-steps.js";
import { reorderSteps } from "./reorder-steps.js";
import { keyOf, type ShrinkingStep, withDraw } from "./shrinking-step.js";
import { removeMiddlemen, simplifyActors } from "./simplify-actors.js";
import {
  lowerEquals,
  lowerNumbers,
  lowerPairs,
  mergeAmounts,
  orderNumbers,
  scalePairs,
  shiftAmounts,
} from "./simplify-amounts.js";
import { compareSimplicity } from "./simplicity.js";
import { simplifyArguments } from "./simplify-arguments.js";
import { simplifyGaps } from "./simplify-gaps.js";
import { simplifyHandlers } from "./simplify-handlers.js";
import { type Candidate, trialsFor } from "./trial.js";

/** The second group's passes try pairs of steps, so they wait for the first group to stall. */
const PASSES: readonly (readonly Pass[])[] = [
  [removeHandlers, removeRuns, simplifyGaps, lowerNumbers, simplifyActors, simplifyArguments],
  [
    mergeAmounts,
    simplifyHandlers,
    removePairs,
    removeMiddlemen,
    removeAndRenumber,
    reorderSteps,
    orderNumbers,
    lowerEquals,
    scalePairs,
    lowerPairs,
    shiftAmounts,
  ],
];

/** Counted in steps and not in seconds, so that where it stops is the same on every machine. */
const MOST_STEPS_PLAYED = 200_000;
/** A concern's check makes many calls of its own, and a warning should not hold up the search for findings. */
const MOST_FOR_A_CONCERN = 5000;
const MOST_FOR_A_WARNING = 1000;

/** What shrinking must keep. */
export interface ShrinkGoal {
  /** If a candidate still shows it, this gives the steps that it took up to that. */
  readonly trial: (candidate: Candidate) => ShrinkingStep[] | undefined;
  readonly mostSteps: number;
}

export function findingGoal(suite: Suite, target: Breach): ShrinkGoal {
  const { warning, subject } = target.violation;
  const mostSteps = warning ? MOST_FOR_A_WARNING : subject === undefined ? MOST_STEPS_PLAYED : MOST_FOR_A_CONCERN;
  return { trial: trialsFor(suite, target), mostSteps };
}

export class Shrinker implements SimplestFailure {
  steps: readonly ShrinkingStep[];
  attempts = 0;
  /** Whether no edit is left that still fails. */
  complete = false;
  private stepsPlayed = 0;
  private readonly tried = new Set<string>();
  private readonly visited = new Set<string>();

  constructor(
    readonly suite: Suite,
    private readonly goal: ShrinkGoal,
    steps: readonly Step[],
  ) {
    this.steps = steps.map((step) => withDraw(step, step.draw));
  }

  /** Yields between attempts. The caller may stop at any of them, and `steps` is then the best so far. */
  *run(): Generator<void> {
    // The first trial learns what each step's arbitrary can vouch for.
    const replayed = this.steps.length > 0 ? this.goal.trial({ steps: this.steps }) : undefined;
    if (!replayed) return;
    this.steps = replayed;
    this.visited.add(digest(replayed));
    for (let group = 0; group < PASSES.length;) {
      const before = this.steps;
      for (const pass of PASSES[group] ?? []) {
        const edits = pass(this);
        for (let next = edits.next(); !next.done; next = edits.next(this.consider(next.value))) {
          if (this.stepsPlayed > this.goal.mostSteps) return;
          yield;
        }
      }
      group = this.steps === before ? group + 1 : 0;
    }
    this.complete = true;
  }

  private consider(candidate: Candidate): boolean {
    // Even a candidate that is not played costs its making.
    this.stepsPlayed++;
    const key = digest(candidate.steps);
    if (candidate.steps.length === 0 || !addNew(this.tried, `${key} ${candidate.redraw}`)) return false;
    this.attempts++;
    this.stepsPlayed += candidate.steps.length;
    const taken = this.goal.trial(candidate);
    if (!taken) return false;
    // Pulling amounts into range can undo an edit, or worse.
    const order = compareSimplicity(taken, this.steps, this.suite);
    if (order > 0 || (order === 0 && !candidate.fromArbitrary)) return false;
    if (!addNew(this.visited, digest(taken)) && order === 0) return false;
    this.steps = taken;
    return true;
  }
}

const digest = (steps: readonly Step[]): string => createHash("sha1").update(keyOf(steps)).digest("base64");

function addNew(set: Set<string>, key: string): boolean {
  const isNew = !set.has(key);
  set.add(key);
  return isNew;
}
