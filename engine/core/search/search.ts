import { total } from "../values/arithmetic.js";
import type { ChainCall } from "../chain/call.js";
import type { Feature } from "../guide/features.js";
import { milestoneFeatures } from "../guide/milestones.js";
import { Chooser, type KnownPart } from "./chooser.js";
import { addValue } from "../values/distribution.js";
import { type KnownFeedback, FeedbackCollector } from "../guide/feedback-collector.js";
import { type Breach, invariantIdentity, isBreachOf, meets, reasonOf } from "../verdict/judgement.js";
import { trappedCallOf, type StepRecord, tookEffect } from "../suite/log.js";
import type { KeptStates } from "./kept-states.js";
import { KnownSteps } from "./known-steps.js";
import { type IsKnown, Playthrough } from "./playthrough.js";
import { ProbeBudget } from "./probe-budget.js";
import { randomFrom } from "../values/random.js";
import type { Batch, Lessons } from "./rounds.js";
import { SequencePlayer } from "./sequence.js";
import { planFromStarts } from "./start.js";
import { countingIndirectCalls, looksForIndirectCalls } from "./indirect-calls.js";
import { beginTranscript, isCostlyCase, transcribe } from "../slips/transcript.js";
import type { Step } from "./step.js";
import type { Handler, Invariant, Suite } from "../suite/suite.js";
import {
  countMet,
  countMilestone,
  countOutcome,
  countTrap,
  distribution,
  effortOf,
  emptyTally,
  handlerTally,
  invariantTally,
  notePeak,
  noteSlip,
  type Peak,
  type Sighting,
  type Tally,
  trapKey,
} from "./tally.js";
import { WAIT } from "../time/wait.js";

/** Checks the invariants, and returns those that are still unbroken. */
function checkAll(play: Playthrough, invariants: readonly Invariant[], tally: Tally, at: Sighting["at"]): Invariant[] {
  return invariants.filter((invariant) => {
    const result = play.check(invariant);
    const counts = invariantTally(tally, invariant.name);
    if (result === "unknown") {
      counts.blindSpot ??= play.blindSpot;
      return true;
    }
    if (result !== "undecided") counts.checks++;
    // `if (!step) return true` decides nothing about any step.
    if (result === "held" ? play.latest : typeof result === "object") counts.decisions++;
    if (result === "constant") counts.wasConstant = true;
    if (typeof result !== "string") sight(tally, result, at);
    return typeof result === "string" || result.violation.subject !== undefined;
  });
}

function sight(tally: Tally, breach: Breach, at: Sighting["at"]): void {
  if (!tally.sightings.has(breach.identity))
    tally.sightings.set(breach.identity, { ...breach, at, effort: effortOf(tally) });
}

function noteSlips({ monitor, stage }: Suite, play: Playthrough, tally: Tally): void {
  const assumed = stage.chain.assumptionWatch?.endCase() ?? [];
  for (const slip of [...play.swallowed, ...(monitor?.endCase(tally.code) ?? []), ...assumed]) noteSlip(tally, slip);
}

/** Every case starts from the same state, so it is checked once. */
export function checkStart(suite: Suite): Tally {
  const play = new Playthrough(suite);
  const tally = emptyTally();
  const selected = suite.invariants.filter((invariant) => invariant.selected);
  suite.monitor?.beginCase(undefined);
  suite.stage.chain.assumptionWatch?.beginCase(play);
  checkAll(play, selected, tally, undefined);
  for (const watch of suite.watches) play.watch(watch);
  noteSlips(suite, play, tally);
  if (suite.tracer) FeedbackCollector.traceSetUp(suite.tracer, tally);
  return tally;
}

/** Gives the site, if the step ended in a trap that has one. */
function countTrapSite({ trapSamples }: Suite, record: StepRecord, at: Peak["at"], tally: Tally): string | undefined {
  const call = trappedCallOf(record);
  const site = call?.trapSite?.();
  if (!call || site === undefined) return undefined;
  const trap = { kind: record.outcome.kind, reason: reasonOf(record.outcome), site, count: 1 };
  countTrap(tally, record.handler, trap);
  trapSamples?.note(trapKey(record.handler, trap), at, call);
  return site;
}

function count({ name, expect }: Handler, { outcome, calls }: StepRecord, tally: Tally): void {
  const counts = handlerTally(tally, name);
  tally.steps++;
  countOutcome(counts, outcome.kind, reasonOf(outcome));
  if (calls.some((call) => call.changedState && tookEffect(call))) counts.stateChanges++;
  if (!expect || !meets(outcome, expect)) return;
  const call = outcome.error
    ? calls.findLast(({ error }) => error)
    : (calls.findLast((it) => it.changedState) ?? calls.at(-1));
  const reason = reasonOf(outcome);
  const example = outcome.error?.message ?? reason;
  if (call) countMet(counts, { call: `${call.contractName}.${call.function}`, reason, example, count: 1 });
}

/** How often handlers have given way and invariants have decided. It grows by the same in the same case. */
function effortsOf({ handlers, invariants }: Tally): number {
  const skips = [...handlers.values()].map(({ when, empty_range }) => when + empty_range);
  return total([...skips, ...[...invariants.values()].map(({ decisions }) => decisions)]);
}

function readGauges(
  suite: Suite,
  play: Playthrough,
  step: StepRecord,
  where: Pick<Peak, "at" | "lessons">,
  tally: Tally,
): void {
  for (const measure of suite.measures) {
    const value = play.gauge(measure);
    if (value !== undefined) addValue(distribution(handlerTally(tally, step.handler), measure.name), Number(value));
  }
  for (const objective of suite.objectives) {
    const value = play.gauge(objective);
    if (value !== undefined) notePeak(tally, { name: objective.name, value, ...where });
  }
}

/** Gives what guidance is to make of them. */
function checkMilestones({ milestones }: Suite, play: Playthrough, step: StepRecord, tally: Tally): Feature[] {
  return milestones.flatMap((milestone) => {
    const reads: ChainCall[] = [];
    const isMet = play.meets(milestone, reads);
    if (isMet) countMilestone(tally, milestone.name, 1);
    return milestoneFeatures(milestone.name, isMet, reads, step);
  });
}

/** What a case may be given besides its lessons. None of it changes which steps it takes. */
export interface CaseOptions {
  /** Without it nothing is traced. */
  readonly knownFeedback?: KnownFeedback;
  /** Without them it is played from the start. The steps that they save are not yielded. */
  readonly kept?: KeptStates;
  /** A violation to look for at every step, and with every probe. No other invariant is checked. */
  readonly wanted?: Breach;
}

/** How much of a case's plan may be passed over as known. */
function knownPartOf({ stage, invariants }: Suite, index: number): KnownPart {
  // A costly invariant has seen few of the corpus's steps, and a guess at the state must be seen wherever it is made.
  const isCostly = isCostlyCase(index) && invariants.some(({ costly }) => costly);
  return isCostly ? "nothing" : stage.chain.assumptionWatch ? "starts" : "plan";
}

/** Plays one case into `tally`, and yields each step once it has been judged. */
export function* playCase(
  suite: Suite,
  seed: number,
  index: number,
  lessons: Lessons,
  tally: Tally,
  { knownFeedback, kept, wanted }: CaseOptions = {},
): Generator<Step> {
  let isRepeat = false;
  const isKnown: IsKnown = wanted
    ? (_, subject) => subject !== wanted.violation.subject
    : (invariant, subject) =>
        isRepeat || (lessons.found.length > 0 && lessons.found.includes(invariantIdentity(invariant, subject)));
  const budget = new ProbeBudget(lessons, tally, randomFrom(seed, index, 2));
  let isOnKnownStep = false;
  const isDue = wanted
    ? undefined
    : (invariant: Invariant, kind: string) => !isOnKnownStep && budget.isDue(invariant, kind);
  const begin = (topCheckpoint?: number): Playthrough => new Playthrough(suite, isKnown, { isDue, topCheckpoint });
  const play = kept ? kept.beginCase(begin) : begin();
  const sequence = suite.sequences[index];
  const random = randomFrom(seed, index);
  const plan = sequence ? undefined : (lessons.plans.get(index) ?? planFromStarts(suite, random));
  const chooser: Pick<Chooser, "length" | "known" | "next" | "skip" | "retire"> = sequence
    ? new SequencePlayer(sequence, play)
    : new Chooser(suite, play, random, lessons.costly, plan, tally, knownPartOf(suite, index));
  const collector =
    knownFeedback &&
    suite.tracer &&
    new FeedbackCollector(suite.tracer, knownFeedback, tally, randomFrom(seed, index, 1), index);
  const checked = wanted ? suite.invariants.filter((it) => isBreachOf(wanted, it)) : suite.invariants;
  let invariants = checked.filter(
    (it) =>
      it.selected &&
      !lessons.found.includes(invariantIdentity(it)) &&
      (!it.costly || sequence !== undefined || isCostlyCase(index)),
  );
  const seeksIndirectCalls = looksForIndirectCalls(suite, index);
  const transcript = beginTranscript(suite, index, lessons);
  // A transcript is compared with one that is played from the start.
  const known = new KnownSteps(play, transcript ? [] : chooser.known, checked, kept, collector);
  const earlierEfforts = transcript ? effortsOf(tally) : 0;
  if (transcript) tally.transcripts.push(transcript);
  let isWatched = false;
  const beginWatching = (): void => {
    if (isWatched) return;
    isWatched = true;
    suite.monitor?.beginCase(index);
    suite.stage.chain.assumptionWatch?.beginCase(play, index);
  };
  tally.cases++;
  const resumed = known.resume(chooser);
  tally.known += resumed;
  for (let turn = resumed; turn < chooser.length; turn++) {
    isOnKnownStep = known.includes(turn);
    if (!isOnKnownStep) beginWatching();
    collector?.beginStep();
    const choice = chooser.next(turn);
    const { step, offer, role } = choice;
    isRepeat = isOnKnownStep || (choice.isRepeat ?? false);
    const take = (): StepRecord => play.perform(step, offer);
    const record = seeksIndirectCalls && !isRepeat ? countingIndirectCalls(suite, tally, take) : take();
    if (isOnKnownStep && known.confirm(turn, choice, record)) {
      tally.known++;
      yield step;
      continue;
    }
    beginWatching();
    isOnKnownStep = false;
    isRepeat = choice.isRepeat ?? false;
    if (step.handler !== WAIT) count(step.handler, record, tally);
    if (role !== "new") tally.replayed++;
    if (record.outcome.kind === "over_limit") chooser.retire(step.handler);

    // The case goes on past a violation, or an easy bug would hide the ones behind it.
    const at = { case: index, step: turn };
    const site = countTrapSite(suite, record, at, tally);
    const breach = play.checkOutcome(step.handler, record.outcome);
    if (breach) sight(tally, { ...breach, site }, at);
    invariants = checkAll(play, invariants, tally, at);
    if (play.latest) readGauges(suite, play, play.latest, { at, lessons }, tally);
    const approaches = checkMilestones(suite, play, record, tally);
    collector?.endStep(suite, play, choice, record, approaches);
    if (transcript) transcribe(transcript, record, [effortsOf(tally) - earlierEfforts, suite.monitor?.path]);
    yield step;
  }
  beginWatching();
  noteSlips(suite, play, tally);
}

/** Yields after each step, so that the caller can give up midway. */
export function* playBatch(suite: Suite, seed: number, batch: Batch, tally: Tally, kept?: KeptStates): Generator<Step> {
  const { first, count, lessons, knownFeedback } = batch;
  for (let index = first; index < first + count; index++)
    yield* playCase(suite, seed, index, lessons, tally, { knownFeedback, kept });
}
