import type { Random } from "fast-check";
import type { Chosen } from "../search/chooser.js";
import { reasonOf } from "../verdict/judgement.js";
import type { StepRecord } from "../suite/log.js";
import { identityOf } from "../chain/participant.js";
import type { Playthrough } from "../search/playthrough.js";
import { randomFrom } from "../values/random.js";
import type { Suite } from "../suite/suite.js";
import type { Tally } from "../search/tally.js";
import type { Fingerprint, Trace, Tracer } from "../chain/tracer.js";
import { WAIT } from "../time/wait.js";
import {
  blockFeature,
  type Feature,
  featureOf,
  guardFeature,
  type KnownCosts,
  knownCost,
  knownFrom,
} from "./features.js";
import { functionKey } from "./feedback.js";
import { type Drawn, hintsFrom } from "./leads.js";
import { type ScriptedStep, valuesOf } from "./script.js";
import { readWatch } from "../search/readings.js";

/** A longer sequence is not kept. */
export const LONGEST_SCRIPT = 256;
const MOST_LEADS_OF_A_STEP = 12;
const READ_ONE_SAMPLE_IN = 3;

/** What a case must know to tell what is new. None of it changes which steps the case takes. */
export interface KnownFeedback {
  readonly known: KnownCosts;
  /** A step that looks like an earlier one is traced all the same, one time in so many. */
  readonly traceOneIn: number;
  /** Each lead is followed once in an epoch, since it may lead elsewhere in another state. */
  readonly epoch: number;
}

export interface TakenStep extends Drawn {
  readonly scripted: ScriptedStep;
}

/** Falls as a distance does, in steps of about a quarter. */
function magnitude(distance: number): number {
  return Math.ceil(4 * Math.log2(1 + Math.min(Math.abs(distance), Number.MAX_VALUE / 2)));
}

/** Watches one case, and notes in its tally the sequences that reached something new or reached it sooner. */
export class FeedbackCollector {
  /** The steps that succeeded. The others changed nothing but the time. */
  private readonly kept: TakenStep[] = [];
  /** The longest gap since the last step that succeeded. */
  private waited: { readonly seconds: number; readonly gap: ScriptedStep["gap"] } | undefined;
  private readonly reached = new Map<Feature, number>();
  private gains = new Map<Feature, number>();

  constructor(
    private readonly tracer: Tracer,
    private readonly knownFeedback: KnownFeedback,
    private readonly tally: Tally,
    private readonly random: Random,
    private readonly caseIndex = 0,
  ) {}

  /** Traces what set-up called. Every case begins with that, so there is no sequence to keep. */
  static traceSetUp(tracer: Tracer, tally: Tally): void {
    const knownFeedback = { known: knownFrom(new Map(), false), traceOneIn: 1, epoch: 0 };
    const collector = new FeedbackCollector(tracer, knownFeedback, tally, randomFrom());
    for (const [index, { path }] of tracer.close().entries())
      if (collector.isFirstSight(path)) collector.trace(index, 1);
    collector.report();
  }

  beginStep(): void {
    this.tracer.open();
  }

  /** @param approaches The features of the suite's milestones. */
  endStep(suite: Suite, play: Playthrough, chosen: Chosen, record: StepRecord, approaches: readonly Feature[]): void {
    const calls = this.tracer.close();
    const { role } = chosen;
    const taken = this.remember(chosen, record);
    if (taken) this.reach(featureOf(record.handler, reasonOf(record.outcome)));
    if (taken && record.outcome.kind === "success")
      for (const selection of chosen.step.draw?.selections ?? []) this.reach(featureOf(record.handler, selection));
    this.measureLimits(suite, play);
    for (const feature of approaches) this.reach(feature);
    const { called } = this.tally.feedback;
    for (const { codeHash, function: name } of record.calls) called.add(functionKey(codeHash, name));
    // The handler's own calls come before those of any invariant's probe.
    let ownCalls = record.calls.length;

    const { traceOneIn } = this.knownFeedback;
    // A step that is played again has had its chance.
    const isSampled = role === "new" && this.random.nextInt(1, traceOneIn) === 1;
    // Reads far outnumber the other calls, so a sample takes only one.
    const sampledRead = isSampled && calls.length > 0 ? this.random.nextInt(0, calls.length - 1) : undefined;
    const traces: Trace[] = [];
    for (const [index, call] of calls.entries()) {
      const isChosen = call.canWrite ? isSampled || role === "trial" : index === sampledRead;
      const isOwn = call.canWrite && ownCalls-- > 0;
      if (!this.looksNew(call) && !isChosen) continue;
      const trace = this.trace(index, isSampled ? traceOneIn : 1, taken);
      if (call.canWrite) traces.push(trace);
      if (isOwn) for (let at = 0; at < trace.blocks.length; at += 2) called.add(trace.blocks[at] as number);
    }
    // Reading comparisons costs as much as tracing them, and those of a step that showed nothing new seldom give a lead.
    const isPromising =
      traces.length > 0 &&
      (this.gains.size > 0 || role === "trial" || this.random.nextInt(1, READ_ONE_SAMPLE_IN) === 1);
    if (taken && isPromising && this.kept.length < LONGEST_SCRIPT) this.findLeads(taken, traces);
    this.report();
  }

  /** For a known step, in place of `endStep`. It shows nothing new, and is only the way to what follows. */
  passOver(taken: TakenStep): void {
    this.kept.push(taken);
  }

  /** The step is given the longest gap since the last that was kept, in case that is what it needed. */
  private remember({ step, gapChoices, given }: Chosen, { outcome }: StepRecord): TakenStep | undefined {
    const { seconds } = step.gap;
    if (!this.waited || seconds >= this.waited.seconds) this.waited = { seconds, gap: valuesOf(gapChoices) };
    const { bias } = step.entropy;
    const choices = step.draw?.choices ?? [];
    if (step.handler === WAIT || bias === undefined) return undefined;
    const handler = step.handler.name;
    const actor = identityOf(step.actor).name;
    const scripted = { handler, actor, bias, gap: this.waited.gap, args: valuesOf(choices), ...(given && { given }) };
    const taken = { choices, bias, scripted };
    // No choices can stand for the gap of a start's step, so one that waited is kept however it ended.
    if (outcome.kind === "success" || (given && seconds > 0)) {
      this.waited = undefined;
      this.kept.push(taken);
    }
    return taken;
  }

  /** Nearer is cheaper, on each side of a watch's limit. */
  private measureLimits({ watches }: Suite, play: Playthrough): void {
    for (const watch of watches) {
      const { limit, name } = watch;
      const value = limit === undefined ? undefined : readWatch(play, watch);
      if (typeof value !== "bigint" && !Number.isFinite(value)) continue;
      const isExact = typeof value === "bigint" && typeof limit === "bigint";
      const distance = isExact ? Number(value - limit) : Number(value) - Number(limit);
      this.reach(featureOf("limit", name, Number(distance > 0)), magnitude(distance) * LONGEST_SCRIPT);
    }
  }

  private looksNew({ path, shapes }: Fingerprint): boolean {
    let isNew = this.isFirstSight(path);
    for (const shape of shapes) {
      isNew ||= this.costOf(shape) === Infinity;
      this.reach(shape);
    }
    return isNew;
  }

  /** For what need only be met once. It costs nothing, so no sequence is kept for it. */
  private isFirstSight(feature: Feature): boolean {
    if (this.costOf(feature) < Infinity) return false;
    this.reached.set(feature, 0);
    this.gains.set(feature, 0);
    return true;
  }

  /** @param weight How many steps this one stands for. */
  private trace(call: number, weight: number, last?: TakenStep): Trace {
    const trace = this.tracer.trace(call);
    const { blocks, guards } = trace;
    this.tally.traces++;
    for (let at = 0; at < blocks.length; at += 2) {
      this.reach(blockFeature(blocks[at] as number, blocks[at + 1] as number), 0, weight);
    }
    for (let at = 0; at < guards.length; at += 2) {
      const guard = guardFeature(guards[at] as number, guards[at + 1] as number);
      if (!this.tally.feedback.guards.has(guard))
        this.tally.feedback.guards.set(guard, last ? this.stepsTo(last).map(({ scripted }) => scripted) : []);
    }
    return trace;
  }

  private stepsTo(last: TakenStep): readonly TakenStep[] {
    return this.kept.at(-1) === last ? this.kept : [...this.kept, last];
  }

  private findLeads(last: TakenStep, traces: readonly Trace[]): void {
    const steps = this.stepsTo(last);
    const script = steps.map(({ scripted }) => scripted);
    const comparisons = traces.flatMap((trace) => trace.comparisons());
    const { hints, met } = hintsFrom(comparisons, steps);
    // A compiler may test two conditions with no branch between them, so that no block shows that they held.
    if (met.length > 0) this.reach(featureOf("met", ...met));
    // With one of two conditions met, the other is a new question.
    const context = featureOf(last.scripted.handler, this.knownFeedback.epoch, ...met);
    let room = MOST_LEADS_OF_A_STEP;
    for (const { key: parts, rank, step, args } of hints.sort((left, right) => left.rank - right.rank)) {
      const key = featureOf(context, ...parts);
      if (!this.isFirstSight(key)) continue;
      const edited = script.with(step, { ...(script[step] as ScriptedStep), args });
      this.tally.feedback.leads.push({ key, rank, script: edited, edited: step });
      if (--room === 0) return;
    }
  }

  private costOf(feature: Feature): number {
    return this.reached.get(feature) ?? knownCost(this.knownFeedback.known, feature);
  }

  /** A feature costs the steps that it takes to reach, and any surcharge. */
  private reach(feature: Feature, surcharge = 0, weight = 1): void {
    const { hits } = this.tally.feedback;
    if (!this.reached.has(feature)) hits.set(feature, (hits.get(feature) ?? 0) + weight);
    const cost = surcharge + this.kept.length;
    const least = this.costOf(feature);
    this.reached.set(feature, Math.min(cost, least));
    if (cost < least) this.gains.set(feature, cost);
  }

  private report(): void {
    if (this.gains.size === 0) return;
    const script = this.kept.length <= LONGEST_SCRIPT ? this.kept.map(({ scripted }) => scripted) : [];
    this.tally.feedback.candidates.push({ script, costs: this.gains, case: this.caseIndex });
    this.gains = new Map();
  }
}
