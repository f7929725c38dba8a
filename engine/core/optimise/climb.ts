import type { Optimum } from "../../protocol/report.js";
import { SuiteError } from "../errors.js";
import { confirm, stepsOfCase } from "../search/investigation.js";
import { invariantBreach } from "../verdict/judgement.js";
import { Playthrough } from "../search/playthrough.js";
import { randomFrom } from "../values/random.js";
import { findingGoal, Shrinker } from "../shrink/shrinker.js";
import { type ShrinkingStep, withDraw } from "../shrink/shrinking-step.js";
import { Trials } from "../shrink/trial.js";
import type { Gauge, Invariant, Suite } from "../suite/suite.js";
import { emptyTally, type Peak, type Sighting } from "../search/tally.js";
import { toJson } from "../values/to-json.js";
import { mutate, type Mutator } from "./mutations.js";
import { readGauge } from "../search/readings.js";

const SAMPLED_GAPS = 256;

interface ScoredSequence {
  readonly value: number | bigint;
  readonly steps: readonly ShrinkingStep[];
  /** How many of them it takes to reach the value. */
  readonly needed: number;
}

/** Takes the best sequence that the search met, edits it for as long as that pays, and shrinks the result. */
export class Climb {
  private best: ScoredSequence;
  private readonly objective: Gauge;
  private readonly trials: Trials<ScoredSequence["value"] | undefined>;
  private shrinker: Shrinker | undefined;

  /** @param effort How many steps the climb may play. */
  constructor(
    private readonly suite: Suite,
    private readonly seed: number,
    private readonly peak: Peak,
    private readonly effort: number,
  ) {
    this.objective = suite.objectives.find(({ name }) => name === peak.name) as Gauge;
    this.trials = new Trials(
      suite,
      (play) => play.latest && readGauge(play, this.objective),
      () => false,
    );
    const steps = stepsOfCase(suite, seed, peak.at, peak.lessons, emptyTally()).map((step) =>
      withDraw(step, step.draw),
    );
    this.best = { value: peak.value, steps, needed: steps.length };
  }

  /** May be left unfinished. */
  *run(): Generator<void> {
    const { suite } = this;
    const random = randomFrom(this.seed, -1, this.objective.id);
    // Drawn ahead, since beginning a sequence would cost the trials their place.
    const [, longest] = suite.settings.steps;
    const start = new Playthrough(suite);
    const gaps = Array.from({ length: SAMPLED_GAPS }, () =>
      start.gapAt(random.nextInt(0, longest - 1), longest, random),
    );
    const mutator: Mutator = { suite, random, gaps };
    for (let played = 0; played < this.effort;) {
      const steps = mutate(this.best.steps, mutator);
      played += steps.length + 1;
      const height = this.heightOf(steps);
      // An equal value is taken too, since the way up may lead over level ground.
      if (height && height.value >= this.best.value) this.best = height;
      yield;
    }
    const { goal, sighting, steps } = this.asViolation();
    this.shrinker = new Shrinker(goal, findingGoal(goal, sighting), steps);
    yield* this.shrinker.run();
  }

  conclude(): Optimum {
    const { goal, sighting, steps } = this.asViolation();
    const { name, label, location } = this.objective;
    const finding = confirm(goal, sighting, this.shrinker?.steps ?? steps);
    if (!finding) throw new SuiteError(`${label} is nondeterministic: its best value did not come again`, location);
    const { log, reads, starting_watches } = finding;
    return {
      name,
      location,
      value: toJson(this.best.value),
      log,
      reads,
      starting_watches,
      complete: this.shrinker?.complete ?? false,
    };
  }

  private heightOf(planned: readonly ShrinkingStep[]): ScoredSequence | undefined {
    const taken = this.trials.run({ steps: planned, redraw: true });
    const steps = taken.map(({ step }) => step);
    let height: ScoredSequence | undefined;
    for (const [at, { verdict: value }] of taken.entries()) {
      if (value !== undefined && (!height || value > height.value)) height = { value, steps, needed: at + 1 };
    }
    return height;
  }

  /** Reaching the best value, as the breach of an invariant, so that shrinking keeps it. */
  private asViolation(): { goal: Suite; sighting: Sighting; steps: readonly ShrinkingStep[] } {
    const { objective, best } = this;
    const isBelow: Invariant["check"] = (observation) => {
      const value = observation.step && (objective.read(observation) as ScoredSequence["value"] | undefined);
      return value === undefined || value < best.value;
    };
    const invariant = { ...objective, check: isBelow, selected: true };
    const sighting = { ...invariantBreach(invariant, { returned: false }), at: this.peak.at, effort: 0 };
    return { goal: { ...this.suite, invariants: [invariant] }, sighting, steps: best.steps.slice(0, best.needed) };
  }
}
