// Judges a step that has just been taken, and enters it in a tally.
import type { ChainCall } from "../chain/call.js";
import type { Feature } from "../guide/features.js";
import { milestoneFeatures } from "../guide/milestones.js";
import { type StepRecord, tookEffect, trappedCallOf } from "../suite/log.js";
import type { Handler, Invariant, Suite } from "../suite/suite.js";
import { total } from "../values/arithmetic.js";
import { addValue } from "../values/distribution.js";
import { type Breach, meets, reasonOf } from "../verdict/judgement.js";
import type { Playthrough } from "./playthrough.js";
import {
  countMet,
  countMilestone,
  countOutcome,
  countTrap,
  distribution,
  effortOf,
  handlerTally,
  invariantTally,
  notePeak,
  noteSlip,
  type Peak,
  type Sighting,
  type Tally,
  trapKey,
} from "./tally.js";
import { meetsMilestone, readGauge } from "./readings.js";

/** Checks the invariants, and returns those that are still unbroken. */
export function checkAll(
  play: Playthrough,
  invariants: readonly Invariant[],
  tally: Tally,
  at: Sighting["at"],
): Invariant[] {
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

export function sight(tally: Tally, breach: Breach, at: Sighting["at"]): void {
  if (!tally.sightings.has(breach.identity))
    tally.sightings.set(breach.identity, { ...breach, at, effort: effortOf(tally) });
}

export function noteSlips({ monitor, stage }: Suite, play: Playthrough, tally: Tally): void {
  const assumed = stage.chain.assumptionWatch?.endCase() ?? [];
  for (const slip of [...play.swallowed, ...(monitor?.endCase(tally.code) ?? []), ...assumed]) noteSlip(tally, slip);
}

/** Gives the site, if the step ended in a trap that has one. */
export function countTrapSite(
  { trapSamples }: Suite,
  record: StepRecord,
  at: Peak["at"],
  tally: Tally,
): string | undefined {
  const call = trappedCallOf(record);
  const site = call?.trapSite?.();
  if (!call || site === undefined) return undefined;
  const trap = { kind: record.outcome.kind, reason: reasonOf(record.outcome), site, count: 1 };
  countTrap(tally, record.handler, trap);
  trapSamples?.note(trapKey(record.handler, trap), at, call);
  return site;
}

export function countStep({ name, expect }: Handler, { outcome, calls }: StepRecord, tally: Tally): void {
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
export function effortsOf({ handlers, invariants }: Tally): number {
  const skips = [...handlers.values()].map(({ when, empty_range }) => when + empty_range);
  return total([...skips, ...[...invariants.values()].map(({ decisions }) => decisions)]);
}

export function readGauges(
  suite: Suite,
  play: Playthrough,
  step: StepRecord,
  where: Pick<Peak, "at" | "lessons">,
  tally: Tally,
): void {
  for (const measure of suite.measures) {
    const value = readGauge(play, measure);
    if (value !== undefined) addValue(distribution(handlerTally(tally, step.handler), measure.name), Number(value));
  }
  for (const objective of suite.objectives) {
    const value = readGauge(play, objective);
    if (value !== undefined) notePeak(tally, { name: objective.name, value, ...where });
  }
}

/** Gives what guidance is to make of them. */
export function checkMilestones({ milestones }: Suite, play: Playthrough, step: StepRecord, tally: Tally): Feature[] {
  return milestones.flatMap((milestone) => {
    const reads: ChainCall[] = [];
    const isMet = meetsMilestone(play, milestone, reads);
    if (isMet) countMilestone(tally, milestone.name, 1);
    return milestoneFeatures(milestone.name, isMet, reads, step);
  });
}
