import type { Finding, StepReport } from "../../protocol/report.js";
import { SequenceAssumptions } from "../chain/assumptions.js";
import { callThatFailedWith } from "../chain/failed-calls.js";
import { describeStep } from "../verdict/evidence.js";
import type { Breach } from "../verdict/judgement.js";
import type { StepRecord } from "../suite/log.js";
import type { Fields } from "../values/plain-data.js";
import { type Offer, Playthrough, type Standing } from "./playthrough.js";
import { PrintLog } from "./prints.js";
import { checkAndListReads } from "./read-recorder.js";
import type { Step } from "./step.js";
import type { Invariant, Suite } from "../suite/suite.js";
import { fieldsToJson } from "../values/to-json.js";
import { conditionOf, exploitsOf, readWatch } from "./readings.js";

/** A sequence played in full detail, for a report. */
export class Recording {
  readonly play: Playthrough;
  private readonly steps: StepReport[] = [];
  readonly assumptions = new SequenceAssumptions();
  private readonly startingWatches: Fields;

  private constructor(
    private readonly suite: Suite,
    private readonly prints: PrintLog,
  ) {
    this.play = new Playthrough(suite);
    this.startingWatches = fieldsToJson(this.readWatches());
  }

  static of<T>(suite: Suite, play: (recording: Recording) => T): T {
    const prints = new PrintLog(suite.stage.chain);
    suite.stage.chain.tracing = true;
    try {
      return prints.listen(() => play(new Recording(suite, prints)));
    } finally {
      suite.stage.chain.tracing = false;
    }
  }

  get soFar(): Pick<Finding, "log" | "starting_watches"> {
    const steps = this.steps.map((step) => ({ ...step, prints: this.prints.ofStep(step.index, step.calls.length) }));
    return { log: { steps, prints: this.prints.beforeSteps }, starting_watches: this.startingWatches };
  }

  /** Takes a step whose gap has passed. */
  take(step: Step, offer: Offer): StepRecord {
    const record = this.assumptions.duringStep(() => this.prints.duringStep(() => this.play.perform(step, offer)));
    const described = describeStep(record, step.handler, this.readWatches(), this.suite.stage.chain);
    this.steps.push({ ...described, index: this.steps.length });
    return record;
  }

  check(invariant: Invariant): { readonly breach: Breach; readonly finding: Finding } | Standing {
    const result = this.assumptions.duringCheck(invariant, () => this.play.check(invariant));
    if (typeof result === "string") return result;
    // Listing the reads is slow, so it waits for a failure.
    const { result: again, reads } = this.prints.ignore(() =>
      checkAndListReads(this.play, invariant, this.suite.stage),
    );
    const breach = typeof again === "string" ? result : again;
    const trap = callThatFailedWith(breach.error)?.explain?.().trap;
    const grounds = this.groundsOf(invariant, reads);
    const condition = grounds.exploits ? undefined : conditionOf(this.play, invariant);
    return { breach, finding: { ...this.findingOf(breach), trap, ...grounds, ...(condition && { condition }) } };
  }

  /** The steps so far, in the form of a finding, with what the invariant of that name reads though it holds. */
  describeFix(source: string): Finding {
    const invariant = this.suite.invariants.find(({ name }) => name === source);
    const kind = invariant ? "invariant" : "unexpected_outcome";
    const finding = this.findingOf({ violation: { kind, source, message: "The bug is fixed." } });
    if (!invariant) return finding;
    const { reads } = checkAndListReads(this.play, invariant, this.suite.stage);
    return { ...finding, ...this.groundsOf(invariant, reads) };
  }

  /** For a violation by the step just taken. */
  findingOf({ violation, amount }: Pick<Breach, "violation" | "amount">): Finding {
    const last = this.steps.at(-1);
    const shrinking = { attempts: 0, complete: true };
    return this.assumptions.qualify({
      violation,
      failing_step: last?.index ?? null,
      ...this.soFar,
      location: last?.location,
      trap: last?.outcome.trap,
      reads: [],
      ...(amount !== undefined && { amount: String(amount) }),
      found_in: null,
      shrinking,
    });
  }

  /** For an invariant that has just been checked. */
  private groundsOf(
    invariant: Invariant,
    reads: Finding["reads"],
  ): Pick<Finding, "reads" | "exploits" | "location" | "rests_on"> {
    const exploits = exploitsOf(this.play, invariant);
    return { reads, ...(exploits && { exploits }), location: invariant.location, rests_on: invariant.source };
  }

  private readWatches(): Fields {
    return Object.fromEntries(this.suite.watches.map((watch) => [watch.name, readWatch(this.play, watch)]));
  }
}
