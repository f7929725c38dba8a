// Tries one mutant: first on the cases that are known to infect it, and then in a short search of its own.
import type { Difference, MutantResult } from "../../protocol/mutation.js";
import type { Finding, Violation } from "../../protocol/report.js";
import { SuiteError } from "../errors.js";
import { confirm } from "../search/investigation.js";
import { Playthrough } from "../search/playthrough.js";
import type { Step } from "../search/step.js";
import { findingGoal, Shrinker } from "../shrink/shrinker.js";
import { withDraw } from "../shrink/shrinking-step.js";
import type { Outcome } from "../suite/log.js";
import type { Invariant } from "../suite/suite.js";
import { type Breach, isSameViolation } from "../verdict/judgement.js";
import { aimedCases, type Assignment, type KeptCase } from "./case-plans.js";
import { type MutationCase, stepsOf } from "./case-steps.js";
import { type Contrast, contrastOf, logOf, type Sides, simplest } from "./contrast.js";

export interface TrialTerms extends Assignment {
  readonly mutant: string;
  readonly seed: number;
  /** How many steps may be judged before it counts as not killed. */
  readonly effort: number;
  /** What the original code is known to violate. */
  readonly known: readonly Violation[];
  /** Whether to describe a further violation by the original. */
  readonly reportsViolations: boolean;
}

export interface TrialResult extends Pick<MutantResult, "status" | "reason" | "differences" | "log"> {
  readonly killers: readonly Pick<Violation, "kind" | "source">[];
  /** By the original code. */
  readonly violations: readonly Finding[];
}

/** For a mutant that counts neither for the suite nor against it. */
export const unscored = (status: TrialResult["status"], reason: string): TrialResult => ({
  status,
  reason,
  killers: [],
  violations: [],
});

/** A few more cases follow the first kill, so that an invariant is not taken for idle because another was quicker. */
const LEAST_CASES = 3;
/** So many cases must all fail before a mutant is said to fail everywhere. */
const CASES_TO_FAIL = 6;
/** Where the way to a mutant is long, its own search still gets a case for each so many steps of effort. */
const EFFORT_TO_AN_AIMED_CASE = 16;
/** Each takes thousands of times as long as another step. */
const MOST_STEPS_OVER_LIMIT = 3;

const isKept = (it: MutationCase): it is KeptCase => "step" in it;

export class MutantTrial {
  private readonly killers = new Map<string, TrialResult["killers"][number]>();
  private readonly known: Violation[];
  private readonly violations: Finding[] = [];
  private contrast: Contrast | undefined;
  private spent = 0;
  private cases = 0;
  private stepsOverLimit = 0;
  /** Whether some call has gone through the mutant without failing for that. */
  private hasWorked: boolean;

  /** @param atStart How the state that set-up left differs, for a mutant that only set-up reaches. */
  constructor(
    private readonly sides: Sides,
    private readonly terms: TrialTerms,
    private readonly atStart?: readonly Difference[],
  ) {
    this.known = [...terms.known];
    this.hasWorked = terms.wasPassed || atStart !== undefined;
  }

  *run(): Generator<void, TrialResult> {
    const { kept, scripts, mutant, seed, effort } = this.terms;
    for (const it of kept) {
      if (this.isDecided || (this.spent >= effort / 2 && this.cases >= CASES_TO_FAIL)) break;
      yield* this.play(it);
    }
    const leastCases = this.cases + Math.floor(effort / EFFORT_TO_AN_AIMED_CASE);
    for (const it of aimedCases(mutant, scripts, seed, this.sides.mutant().sequences.length)) {
      if (this.isDecided || !this.hasWorked || (this.spent >= effort && this.cases >= leastCases)) break;
      yield* this.play(it);
    }
    return {
      ...(yield* this.conclude()),
      killers: this.hasWorked ? [...this.killers.values()] : [],
      violations: this.violations,
    };
  }

  private get isDecided(): boolean {
    if (this.stepsOverLimit >= MOST_STEPS_OVER_LIMIT) return true;
    return this.hasWorked ? this.killers.size > 0 && this.cases >= LEAST_CASES : this.cases >= CASES_TO_FAIL;
  }

  private *conclude(): Generator<void, Omit<TrialResult, "killers" | "violations">> {
    if (!this.hasWorked) return { status: "traps", reason: "every call that reaches it fails" };
    if (this.killers.size > 0) return { status: "killed" };
    if (this.atStart) return { status: "survived", differences: [...this.atStart], log: { steps: [] } };
    if (!this.contrast)
      return { status: "no_difference", reason: "what it changed came to nothing in any call that was tried" };
    const { steps, differences } = yield* simplest(this.sides, this.contrast);
    return { status: "survived", differences: [...differences], log: logOf(this.sides, steps) };
  }

  private *play(played: MutationCase): Generator<void> {
    const steps: Step[] = [];
    const breaches = new Map<string, { readonly breach: Breach; readonly length: number }>();
    const note = (breach: Breach): void => {
      if (!breach.violation.warning && !breaches.has(breach.identity))
        breaches.set(breach.identity, { breach, length: steps.length });
    };
    this.cases++;
    this.spent++;
    try {
      yield* this.judge(played, steps, note);
    } catch (error) {
      // Such as a step of the suite's own sequence whose `when` has become false. A run would end with that error.
      if (!(error instanceof SuiteError)) throw error;
      this.killers.set(error.message, { kind: "handler_error", source: steps.at(-1)?.handler.name ?? "set-up" });
      this.hasWorked = true;
      return;
    }
    for (const { breach, length } of breaches.values()) yield* this.weigh(breach, steps.slice(0, length));
    if (this.killers.size > 0 || this.atStart) return;
    const isInChecks = isKept(played) ? !played.isInCall : this.terms.kept.every(({ isInCall }) => !isInCall);
    this.contrast ??= contrastOf(this.sides, steps, isInChecks);
  }

  private *judge(played: MutationCase, steps: Step[], note: (breach: Breach) => void): Generator<void> {
    const suite = this.sides.mutant();
    const infectedAt = isKept(played) ? played.step : 0;
    const isKnown = ({ name }: Invariant, subject: string): boolean =>
      steps.length <= infectedAt || this.known.some((it) => it.source === name && it.subject === subject);
    const play = new Playthrough(suite, isKnown);
    const check = (): Breach[] =>
      suite.invariants.flatMap((invariant) => {
        const result = invariant.selected && !this.hasKilled(invariant) ? play.check(invariant) : "undecided";
        return typeof result === "string" ? [] : result;
      });
    if (this.atStart && this.cases === 1) check().forEach(note);
    for (const { step, offer } of stepsOf(suite, play, this.terms.seed, played)) {
      steps.push(step);
      const { outcome } = play.perform(step, offer);
      const breaches = [play.checkOutcome(step.handler, outcome) ?? [], check()].flat();
      breaches.forEach(note);
      if (isKept(played) && steps.length === infectedAt + 1) this.hasWorked ||= works(played, outcome, breaches);
      this.spent += steps.length > infectedAt ? 1 : 1 / 2;
      if (outcome.kind === "over_limit" && ++this.stepsOverLimit >= MOST_STEPS_OVER_LIMIT) return;
      yield;
    }
  }

  private hasKilled({ name }: Invariant): boolean {
    return this.hasWorked && this.killers.has(JSON.stringify(["invariant", name]));
  }

  /** A violation kills only if the original does not show it on the same steps. */
  private *weigh(breach: Breach, steps: readonly Step[]): Generator<void> {
    const { kind, source } = breach.violation;
    const key = JSON.stringify([kind, source]);
    if (this.killers.has(key) || this.known.some((violation) => isSameViolation({ violation }, breach))) return;
    const suite = this.sides.original();
    const goal = findingGoal(suite, breach);
    const onOriginal = steps.length > 0 && goal.trial({ steps: steps.map((step) => withDraw(step, step.draw)) });
    if (!onOriginal) return void this.killers.set(key, { kind, source });
    this.known.push(breach.violation);
    if (!this.terms.reportsViolations) return;
    const shrinker = new Shrinker(suite, goal, onOriginal);
    yield* shrinker.run();
    const finding = confirm(suite, { ...breach, at: undefined, effort: 0 }, shrinker.steps);
    if (finding) this.violations.push(finding);
  }
}

/** Whether the step at which a case first infects the mutant went through, as far as the original's did. */
function works({ isInCall, succeeded }: KeptCase, outcome: Outcome, breaches: readonly Breach[]): boolean {
  if (!isInCall) return outcome.kind !== "handler_error" && breaches.every(({ error }) => !error);
  return outcome.kind === "success" || (!succeeded && outcome.kind !== "over_limit");
}
