// What is read in a playthrough's present state, besides its invariants: a finding's grounds, and the suite's gauges.
import type { Condition, Exploit, Impact } from "../../protocol/report.js";
import type { ChainCall } from "../chain/call.js";
import { SuiteError } from "../errors.js";
import type { Gauge, Invariant, Watch } from "../suite/suite.js";
import { rejectPromise } from "../synchronous.js";
import { brief } from "../validate.js";
import { exploitSourceOf, impactSourceOf } from "../verdict/exploits.js";
import type { Playthrough } from "./playthrough.js";

/** For an invariant that has just been checked. If finding them throws there are none: it must not cost the finding. */
export function exploitsOf(play: Playthrough, invariant: Invariant): Exploit[] | undefined {
  const source = exploitSourceOf(invariant.check);
  const ending = source && play.observe(invariant, () => source(play.observation()));
  return ending && ("returned" in ending ? (ending.returned as Exploit[]) : []);
}

/** As `exploitsOf`, for what the exploit is worth. */
export function impactOf(play: Playthrough, invariant: Invariant, isFinal: boolean): Impact | undefined {
  const source = impactSourceOf(invariant.check);
  const ending = source && play.observe(invariant, () => source.measure(play.observation(), isFinal));
  return ending && "returned" in ending ? (ending.returned as Impact | undefined) : undefined;
}

/** For an invariant that has just failed. */
export function conditionOf(play: Playthrough, invariant: Invariant): Condition | undefined {
  const { translate, stage } = play.suite;
  if (!translate) return undefined;
  const code = (): unknown => stage.chain.unobserved(() => translate(invariant.check, play.observation(), stage));
  const ending = play.observe(invariant, code);
  return "returned" in ending ? (ending.returned as Condition | undefined) : undefined;
}

/** A watch that throws has no value at that step: it must not cost the finding that it was to illustrate. */
export function readWatch(play: Playthrough, watch: Watch): unknown {
  const ending = play.observe(watch, () => rejectPromise(watch.read(play.observation()), watch.label, watch.location));
  return "returned" in ending ? ending.returned : undefined;
}

export function readGauge(play: Playthrough, gauge: Gauge): number | bigint | undefined {
  const value = play.demand(gauge, () => gauge.read(play.observation()));
  if (value === undefined || typeof value === "bigint" || Number.isFinite(value)) return value as number | undefined;
  throw new SuiteError(`${gauge.label} returned ${brief(value)}, not a number`, gauge.location);
}

/** @param reads Is given the calls that its predicate makes. */
export function meetsMilestone(play: Playthrough, milestone: Gauge, reads: ChainCall[]): boolean {
  const isMet = play.demand(milestone, () => milestone.read(play.observation()), reads);
  if (typeof isMet === "boolean") return isMet;
  throw new SuiteError(`${milestone.label} returned ${brief(isMet)}, not a boolean`, milestone.location);
}
