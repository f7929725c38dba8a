import type { CallEdge, Doubt, HandlerReport, OutcomeKind } from "../../protocol/report.js";
import { addDistribution, type Distribution, emptyDistribution } from "../values/distribution.js";
import { emptyFeedback, type Feedback } from "../guide/feedback.js";
import type { Breach } from "../verdict/judgement.js";
import type { Lessons } from "./rounds.js";
import { type CodeUse, emptyCodeUse, mergeCodeUse } from "../slips/code-monitor.js";
import type { Transcript } from "../slips/transcript.js";
import { mergeEdges } from "./call-graph.js";

/** The greatest value of an objective, and where it was first reached. */
export interface Peak {
  readonly name: string;
  readonly value: number | bigint;
  readonly at: { readonly case: number; readonly step: number };
  readonly lessons: Lessons;
}

/** Where a violation was first seen. The starting state has neither a case nor a step. */
export interface Sighting extends Breach {
  readonly at: { readonly case: number; readonly step: number } | undefined;
  /** The steps and traced calls of its tally until then. */
  readonly effort: number;
}

/** What some cases did. Tallies of consecutive cases add up to the same however the cases were shared out. */
export interface Tally {
  cases: number;
  steps: number;
  /** Those of the steps that were played again from the corpus. */
  replayed: number;
  /** Known steps, which are not among the steps. */
  known: number;
  /** How often each kind of slow probe was wanted, by a hash of its invariant and its kind. */
  readonly probes: Map<number, number>;
  /** Calls that were run a second time, to be traced. */
  traces: number;
  callGraph: CallEdge[];
  /** The corpus takes it in. It is left out of sums. */
  readonly feedback: Feedback;
  readonly handlers: Map<string, HandlerTally>;
  readonly invariants: Map<string, InvariantTally>;
  /** By identity, in the order in which they were seen. */
  readonly sightings: Map<string, Sighting>;
  readonly peaks: Map<string, Peak>;
  /** After how many steps each `sometimes` was met. */
  readonly milestones: Map<string, number>;
  /** Slips of the suite's that showed while it ran, each once. */
  readonly slips: Map<string, Doubt>;
  readonly code: CodeUse;
  /** Of the few early cases that are played again at the end. */
  readonly transcripts: Transcript[];
}

export type MetBy = NonNullable<HandlerReport["met_by"]>[number];

export interface TrapTally {
  readonly kind: OutcomeKind;
  readonly reason: string;
  readonly site: string;
  count: number;
}

export interface HandlerTally {
  calls: number;
  stateChanges: number;
  /** Those that another contract was seen to make of its function. */
  indirectCalls: number;
  when: number;
  empty_range: number;
  readonly outcomes: Map<OutcomeKind, Map<string, number>>;
  /** By `trapKey`. These are among the outcomes too. */
  readonly traps: Map<string, TrapTally>;
  readonly metBy: Map<string, MetBy>;
  readonly measures: Map<string, Distribution>;
}

export interface InvariantTally {
  checks: number;
  decisions: number;
  /** Whether it ever passed with no look at the state. */
  wasConstant?: boolean;
  /** The first thing that it asked for and the chain could not know. */
  blindSpot?: string;
}

export function emptyTally(): Tally {
  return {
    cases: 0,
    steps: 0,
    replayed: 0,
    known: 0,
    probes: new Map(),
    traces: 0,
    callGraph: [],
    feedback: emptyFeedback(),
    handlers: new Map(),
    invariants: new Map(),
    sightings: new Map(),
    peaks: new Map(),
    milestones: new Map(),
    slips: new Map(),
    code: emptyCodeUse(),
    transcripts: [],
  };
}

function entry<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = create()));
  return value;
}

export function handlerTally(tally: Tally, name: string): HandlerTally {
  return entry(tally.handlers, name, () => ({
    calls: 0,
    stateChanges: 0,
    indirectCalls: 0,
    when: 0,
    empty_range: 0,
    outcomes: new Map(),
    traps: new Map(),
    metBy: new Map(),
    measures: new Map(),
  }));
}

export function invariantTally(tally: Tally, name: string): InvariantTally {
  return entry(tally.invariants, name, () => ({ checks: 0, decisions: 0 }));
}

export function distribution(handler: HandlerTally, measure: string): Distribution {
  return entry(handler.measures, measure, emptyDistribution);
}

export const effortOf = ({ steps, traces }: Tally): number => steps + traces;

export function notePeak({ peaks }: Tally, peak: Peak): void {
  if (peak.value > (peaks.get(peak.name)?.value ?? -Infinity)) peaks.set(peak.name, peak);
}

export function addEdges(tally: Tally, edges: readonly CallEdge[]): void {
  if (edges.length > 0) tally.callGraph = mergeEdges([...tally.callGraph, ...edges]);
}

export function countMilestone({ milestones }: Tally, name: string, times: number): void {
  milestones.set(name, (milestones.get(name) ?? 0) + times);
}

export function countOutcome(handler: HandlerTally, kind: OutcomeKind, reason: string, times = 1): void {
  const reasons = entry(handler.outcomes, kind, () => new Map<string, number>());
  reasons.set(reason, (reasons.get(reason) ?? 0) + times);
  handler.calls += times;
}

export const trapKey = (handler: string, { kind, reason, site }: TrapTally): string =>
  JSON.stringify([handler, kind, reason, site]);

export function countTrap(tally: Tally, handler: string, trap: TrapTally): void {
  entry(handlerTally(tally, handler).traps, trapKey(handler, trap), () => ({ ...trap, count: 0 })).count += trap.count;
}

export function countMet({ metBy }: HandlerTally, met: MetBy): void {
  entry(metBy, `${met.call} ${met.reason}`, () => ({ ...met, count: 0 })).count += met.count;
}

export function noteSlip({ slips }: Tally, slip: Doubt): void {
  // What was swallowed may be worded differently each time, and one guess at the state is as bad as many.
  const wording = slip.kind === "assertion_swallowed" || slip.kind === "state_unknown" ? "" : slip.message;
  entry(slips, JSON.stringify([slip.kind, slip.source, slip.location, wording]), () => slip);
}

export function timesEnded(handler: HandlerTally, kind: OutcomeKind): number {
  return [...(handler.outcomes.get(kind)?.values() ?? [])].reduce((total, times) => total + times, 0);
}

/** Adds the tally of later cases, and returns the sightings that are new. */
export function mergeTally(total: Tally, later: Tally): Sighting[] {
  const effort = effortOf(total);
  for (const count of ["cases", "steps", "replayed", "known", "traces"] as const) total[count] += later[count];
  for (const [kind, times] of later.probes) total.probes.set(kind, (total.probes.get(kind) ?? 0) + times);
  for (const [name, from] of later.handlers) {
    const into = handlerTally(total, name);
    for (const count of ["stateChanges", "indirectCalls", "when", "empty_range"] as const) into[count] += from[count];
    for (const [kind, reasons] of from.outcomes) {
      for (const [reason, times] of reasons) countOutcome(into, kind, reason, times);
    }
    for (const trap of from.traps.values()) countTrap(total, name, trap);
    for (const met of from.metBy.values()) countMet(into, met);
    for (const [measure, values] of from.measures) addDistribution(distribution(into, measure), values);
  }
  for (const slip of later.slips.values()) noteSlip(total, slip);
  addEdges(total, later.callGraph);
  mergeCodeUse(total.code, later.code);
  total.transcripts.push(...later.transcripts);
  for (const [name, times] of later.milestones) countMilestone(total, name, times);
  for (const peak of later.peaks.values()) notePeak(total, peak);
  for (const [name, from] of later.invariants) {
    const into = invariantTally(total, name);
    into.checks += from.checks;
    into.decisions += from.decisions;
    if (from.wasConstant) into.wasConstant = true;
    into.blindSpot ??= from.blindSpot;
  }
  const fresh = [...later.sightings.values()]
    .filter(({ identity }) => !total.sightings.has(identity))
    .map((sighting) => ({ ...sighting, effort: effort + sighting.effort }));
  for (const sighting of fresh) total.sightings.set(sighting.identity, sighting);
  return fresh;
}
