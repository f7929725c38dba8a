import type { Random } from "fast-check";
import { addValue } from "./distribution.js";
import type { Gap } from "./gap.js";
import { type Breach, invariantIdentity, judgeOutcome, reasonOf } from "./judgement.js";
import { type StepRecord, tookEffect } from "./log.js";
import { type Offer, Playthrough } from "./playthrough.js";
import { fork, randomFrom } from "./random.js";
import type { Batch, Lessons } from "./rounds.js";
import type { Step } from "./step.js";
import type { Invariant, Suite } from "./suite.js";
import { Swarm } from "./swarm.js";
import {
  countOutcome,
  distribution,
  emptyTally,
  handlerTally,
  invariantTally,
  notePeak,
  type Peak,
  type Sighting,
  type Tally,
} from "./tally.js";
import { WAIT, waitFor } from "./wait.js";

/** fast-check leans to small and extreme values in one draw out of this many. */
const BIASES = [2, 4, 16] as const;
const NO_ARGS: Offer = { kind: "ready", draw: undefined };

/** Checks the invariants, and returns those that are still unbroken. */
function checkAll(play: Playthrough, invariants: readonly Invariant[], tally: Tally, at: Sighting["at"]): Invariant[] {
  return invariants.filter((invariant) => {
    const result = play.check(invariant);
    const counts = invariantTally(tally, invariant.name);
    counts.checks++;
    // `if (!step) return true` decides nothing about any step.
    if (result === "held" ? play.latest : result !== "undecided") counts.decisions++;
    if (typeof result !== "string") sight(tally, result, at);
    return typeof result === "string";
  });
}

function sight(tally: Tally, breach: Breach, at: Sighting["at"]): void {
  if (!tally.sightings.has(breach.identity)) tally.sightings.set(breach.identity, { ...breach, at });
}

/** Every case starts from the same state, so it is checked once. */
export function checkStart(suite: Suite): Tally {
  const [play, tally] = [new Playthrough(suite), emptyTally()];
  const selected = suite.invariants.filter((invariant) => invariant.selected);
  checkAll(play, selected, tally, undefined);
  for (const watch of suite.watches) play.watch(watch);
  return tally;
}

function chooseStep(
  play: Playthrough,
  swarm: Swarm,
  gap: Gap,
  random: Random,
  bias: number,
  tally: Tally,
): [Step, Offer] | undefined {
  for (const [handler, actor] of swarm.choices()) {
    const entropy = { random: fork(random), bias };
    const offer = play.offer(handler, actor, entropy);
    if (offer.kind === "skipped") {
      handlerTally(tally, handler.name)[offer.reason]++;
      continue;
    }
    const draw = offer.kind === "ready" ? offer.draw : undefined;
    const args = offer.kind === "ready" ? (draw?.value.value_ ?? {}) : undefined;
    return [{ gap, handler, actor, args, entropy, draw }, offer];
  }
  return undefined;
}

function count({ handler, outcome, calls }: StepRecord, tally: Tally): void {
  const counts = handlerTally(tally, handler);
  tally.steps++;
  countOutcome(counts, outcome.kind, reasonOf(outcome));
  if (calls.some((call) => call.changedState && tookEffect(call))) counts.stateChanges++;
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

/** Plays one case into `tally`, and yields each step once it has been judged. */
export function* playCase(suite: Suite, seed: number, index: number, lessons: Lessons, tally: Tally): Generator<Step> {
  const random = randomFrom(seed, index);
  const length = random.nextInt(...suite.settings.steps);
  const bias = BIASES[random.nextInt(0, BIASES.length - 1)] ?? 2;
  const swarm = new Swarm(suite.handlers, lessons.costly, random);
  const play = new Playthrough(suite);
  let invariants = suite.invariants.filter((it) => it.selected && !lessons.found.includes(invariantIdentity(it)));
  tally.cases++;
  for (let turn = 0; turn < length; turn++) {
    const gap = play.gapAt(turn, length, random);
    play.wait(gap);
    const [step, offer] = chooseStep(play, swarm, gap, random, bias, tally) ?? [waitFor(gap, random), NO_ARGS];
    const record = play.perform(step, offer);
    if (step.handler !== WAIT) count(record, tally);
    if (record.outcome.kind === "over_limit") swarm.retire(step.handler);

    // The case goes on past a violation, or an easy bug would hide the ones behind it.
    const at = { case: index, step: turn };
    const breach = judgeOutcome(step.handler, record.outcome);
    if (breach) sight(tally, breach, at);
    invariants = checkAll(play, invariants, tally, at);
    if (play.latest) readGauges(suite, play, play.latest, { at, lessons }, tally);
    yield step;
  }
}

/** Yields after each step, so that the caller can give up midway. */
export function* playBatch(
  suite: Suite,
  seed: number,
  { first, count, lessons }: Batch,
  tally: Tally,
): Generator<Step> {
  for (let index = first; index < first + count; index++) yield* playCase(suite, seed, index, lessons, tally);
}
