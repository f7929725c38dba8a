import { edgesOf, looksAtCallGraph } from "./call-graph.js";
import { Chooser, type KnownPart } from "./chooser.js";
import { type KnownFeedback, FeedbackCollector } from "../guide/feedback-collector.js";
import { type Breach, invariantIdentity, isBreachOf } from "../verdict/judgement.js";
import type { StepRecord } from "../suite/log.js";
import {
  checkAll,
  checkMilestones,
  countStep,
  countTrapSite,
  effortsOf,
  noteSlips,
  readGauges,
  sight,
} from "./judge-step.js";
import type { KeptStates } from "./kept-states.js";
import { KnownSteps } from "./known-steps.js";
import { type IsKnown, Playthrough } from "./playthrough.js";
import { ProbeBudget } from "./probe-budget.js";
import { randomFrom } from "../values/random.js";
import type { Batch, Lessons } from "./rounds.js";
import { SequencePlayer } from "./sequence.js";
import { planFromStarts } from "./start.js";
import { countIndirectCalls, looksForIndirectCalls } from "./indirect-calls.js";
import { beginTranscript, isCostlyCase, transcribe } from "../slips/transcript.js";
import type { Step } from "./step.js";
import type { Invariant, Suite } from "../suite/suite.js";
import { addEdges, emptyTally, type Tally } from "./tally.js";
import { WAIT } from "../time/wait.js";
import { readWatch } from "./readings.js";

/** Every case starts from the same state, so it is checked once. */
export function checkStart(suite: Suite): Tally {
  const play = new Playthrough(suite);
  const tally = emptyTally();
  const selected = suite.invariants.filter((invariant) => invariant.selected);
  suite.monitor?.beginCase(undefined);
  suite.stage.chain.assumptionWatch?.beginCase(play);
  checkAll(play, selected, tally, undefined);
  for (const watch of suite.watches) readWatch(play, watch);
  noteSlips(suite, play, tally);
  if (suite.tracer) FeedbackCollector.traceSetUp(suite.tracer, tally);
  return tally;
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

/** Takes a step whose calls are to have their trees. */
function tracing({ stage: { chain } }: Suite, take: () => StepRecord): StepRecord {
  chain.tracing = true;
  try {
    return take();
  } finally {
    chain.tracing = false;
  }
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
  const seeksCallGraph = looksAtCallGraph(suite, index);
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
    isRepeat = choice.isRepeat ?? false;
    const isTraced = (seeksIndirectCalls || seeksCallGraph) && !isRepeat && !isOnKnownStep;
    const record = isTraced ? tracing(suite, () => play.perform(step, offer)) : play.perform(step, offer);
    if (isTraced && seeksIndirectCalls) countIndirectCalls(suite, record, tally);
    if (isTraced) addEdges(tally, edgesOf(suite, record));
    if (isOnKnownStep && known.confirm(turn, choice, record)) {
      tally.known++;
      yield step;
      continue;
    }
    beginWatching();
    isOnKnownStep = false;
    if (step.handler !== WAIT) countStep(step.handler, record, tally);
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
