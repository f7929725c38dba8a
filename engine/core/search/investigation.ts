import type { Finding } from "../../protocol/report.js";
import { type Breach, isBreachOf } from "../verdict/judgement.js";
import { assess, type Assessment } from "../impact/assess.js";
import { Recording } from "./recording.js";
import type { Discovery, Lessons } from "./rounds.js";
import { playCase } from "./search.js";
import { findingGoal, Shrinker } from "../shrink/shrinker.js";
import type { Step } from "./step.js";
import type { Suite } from "../suite/suite.js";
import { emptyTally, type Peak, type Sighting, type Tally } from "./tally.js";

export interface Conclusion {
  readonly finding: Finding;
  /** "unrepeatable" means that the suite is nondeterministic. */
  readonly status: "confirmed" | "unrepeatable" | "interrupted";
}

/** What is known of a violation before, or without, its replay. */
export function bareFinding({ violation, at, effort }: Sighting): Finding {
  return {
    violation,
    failing_step: null,
    log: { steps: [] },
    reads: [],
    starting_watches: {},
    found_in: at ? { case: at.case, steps: at.step + 1, effort } : null,
    shrinking: { attempts: 0, complete: !at },
  };
}

/** Plays a case again as far as one step. Nothing but numbers came from the worker that played it first. */
export function stepsOfCase(suite: Suite, seed: number, at: Peak["at"], lessons: Lessons, tally: Tally): Step[] {
  const steps: Step[] = [];
  for (const step of playCase(suite, seed, at.case, lessons, tally)) {
    steps.push(step);
    if (steps.length > at.step) break;
  }
  return steps;
}

/** The steps up to where the case first shows it, which is sooner than it was seen if the search passed over a probe. */
function recoverSteps(
  suite: Suite,
  seed: number,
  { sighting, lessons }: Discovery,
): { steps: Step[]; breach: Breach } | undefined {
  const { at, identity } = sighting;
  if (!at) return { steps: [], breach: sighting };
  const tally = emptyTally();
  const steps: Step[] = [];
  for (const step of playCase(suite, seed, at.case, lessons, tally, { wanted: sighting })) {
    steps.push(step);
    const breach = tally.sightings.get(identity);
    if (breach) return { steps, breach };
    if (steps.length > at.step) break;
  }
  return undefined;
}

/** Replays from the start in full detail. It gives nothing unless the violation comes at the last step, and only then. */
export function confirm(suite: Suite, sighting: Sighting, steps: readonly Step[]): Finding | undefined {
  const invariant = suite.invariants.find((it) => isBreachOf(sighting, it));
  return Recording.of(suite, (recording) => {
    for (const [taken, step] of [undefined, ...steps].entries()) {
      let result;
      if (step) {
        recording.play.wait(step.gap);
        const offer = recording.play.offer(step.handler, step.actor, step.entropy);
        // The arguments are given, so it does not matter whether drawing others would have come up empty.
        if (offer.kind === "skipped" && offer.reason === "when") return undefined;
        const breach = recording.play.checkOutcome(step.handler, recording.take(step, offer).outcome);
        result = breach && { breach, finding: recording.findingOf(breach) };
      }
      if (invariant) result = recording.check(invariant);
      if (typeof result !== "object" || result.breach.identity !== sighting.identity) continue;
      return taken < steps.length ? undefined : { ...result.finding, found_in: bareFinding(sighting).found_in };
    }
    return undefined;
  });
}

/** Takes one violation from its sighting to its finding. */
export class Investigation {
  private readonly shrinker: Shrinker | undefined;
  private assessment: Assessment = {};

  constructor(
    private readonly suite: Suite,
    seed: number,
    private readonly discovery: Discovery,
  ) {
    const recovered = recoverSteps(suite, seed, discovery);
    this.shrinker = recovered && new Shrinker(suite, findingGoal(suite, recovered.breach), recovered.steps);
  }

  /** May be left unfinished. */
  *shrink(): Generator<void> {
    if (!this.shrinker) return;
    yield* this.shrinker.run();
    this.assessment = yield* assess(this.suite, this.discovery.sighting, this.shrinker.steps);
  }

  conclude(): Conclusion {
    const { suite, shrinker } = this;
    const { sighting } = this.discovery;
    const finding = shrinker && confirm(suite, sighting, shrinker.steps);
    if (!finding) return { finding: bareFinding(sighting), status: "unrepeatable" };
    const shrinking = { attempts: shrinker.attempts, complete: shrinker.complete || !sighting.at };
    return { finding: { ...finding, ...this.assessment, shrinking }, status: "confirmed" };
  }
}
