import type { Finding, StepReport } from "../protocol/report.js";
import { describeStep } from "./evidence.js";
import { invariantIdentity, judgeOutcome } from "./judgement.js";
import type { Fields } from "./plain-data.js";
import { Playthrough } from "./playthrough.js";
import { checkAndListReads } from "./read-recorder.js";
import type { Discovery, Lessons } from "./rounds.js";
import { playCase } from "./search.js";
import { Shrinker } from "./shrink/shrinker.js";
import type { Step } from "./step.js";
import type { Suite } from "./suite.js";
import { emptyTally, type Peak, type Sighting, type Tally } from "./tally.js";
import { fieldsToJson } from "./to-json.js";

export interface Conclusion {
  readonly finding: Finding;
  /** "unrepeatable" means that the suite is nondeterministic. */
  readonly status: "confirmed" | "unrepeatable" | "interrupted";
}

/** What is known of a violation before, or without, its replay. */
export function bareFinding({ violation, at }: Sighting): Finding {
  return {
    violation,
    failing_step: null,
    log: { steps: [] },
    reads: [],
    starting_watches: {},
    found_in: at ? { case: at.case, steps: at.step + 1 } : null,
    shrinking: { attempts: 0, complete: !at },
  };
}

/** Plays a case again as far as one step. Nothing but numbers came from the worker that played it first. */
export function stepsOfCase(suite: Suite, seed: number, at: Peak["at"], lessons: Lessons, tally: Tally): Step[] {
  const steps: Step[] = [];
  for (const step of playCase(suite, seed, at.case, lessons, tally)) if (steps.push(step) > at.step) break;
  return steps;
}

function recoverSteps(suite: Suite, seed: number, { sighting, lessons }: Discovery): Step[] | undefined {
  if (!sighting.at) return [];
  const tally = emptyTally();
  const steps = stepsOfCase(suite, seed, sighting.at, lessons, tally);
  return tally.sightings.get(sighting.identity)?.at?.step === sighting.at.step ? steps : undefined;
}

/** Replays from the start in full detail. It gives nothing unless the violation comes at the last step, and only then. */
export function confirm(suite: Suite, sighting: Sighting, steps: readonly Step[]): Finding | undefined {
  suite.stage.chain.tracing = true;
  try {
    return replayInDetail(suite, sighting, steps);
  } finally {
    suite.stage.chain.tracing = false;
  }
}

function replayInDetail(suite: Suite, sighting: Sighting, steps: readonly Step[]): Finding | undefined {
  const { stage } = suite;
  const invariant = suite.invariants.find((it) => invariantIdentity(it) === sighting.identity);
  const play = new Playthrough(suite);
  const readWatches = (): Fields => Object.fromEntries(suite.watches.map((watch) => [watch.name, play.watch(watch)]));
  const finding = { ...bareFinding(sighting), starting_watches: fieldsToJson(readWatches()) };
  const described: StepReport[] = [];
  for (const step of [undefined, ...steps]) {
    let result;
    if (step) {
      play.wait(step.gap);
      const offer = play.offer(step.handler, step.actor, step.entropy);
      // The arguments are given, so it does not matter whether drawing others would have come up empty.
      if (offer.kind === "skipped" && offer.reason === "when") return undefined;
      const record = play.perform(step, offer);
      described.push({ ...describeStep(record, step.handler, readWatches()), index: described.length });
      result = judgeOutcome(step.handler, record.outcome);
    }
    if (invariant) ({ result, reads: finding.reads } = checkAndListReads(play, invariant, stage));
    if (typeof result !== "object" || result.identity !== sighting.identity) continue;
    if (described.length < steps.length) return undefined;
    return {
      ...finding,
      violation: result.violation,
      failing_step: step ? steps.length - 1 : null,
      log: { steps: described },
      location: invariant ? invariant.location : described.at(-1)?.location,
      rests_on: invariant?.source,
    };
  }
  return undefined;
}

/** Takes one violation from its sighting to its finding. */
export class Investigation {
  private readonly shrinker: Shrinker | undefined;

  constructor(
    private readonly suite: Suite,
    seed: number,
    private readonly discovery: Discovery,
  ) {
    const steps = recoverSteps(suite, seed, discovery);
    this.shrinker = steps && new Shrinker(suite, discovery.sighting, steps);
  }

  /** May be left unfinished. */
  *shrink(): Generator<void> {
    if (this.shrinker) yield* this.shrinker.run();
  }

  conclude(): Conclusion {
    const { suite, shrinker } = this;
    const { sighting } = this.discovery;
    const finding = shrinker && confirm(suite, sighting, shrinker.steps);
    if (!finding) return { finding: bareFinding(sighting), status: "unrepeatable" };
    const shrinking = { attempts: shrinker.attempts, complete: shrinker.complete || !sighting.at };
    return { finding: { ...finding, shrinking }, status: "confirmed" };
  }
}
