// The suites of one target, each with its part of the run's time.
import type { Overrides } from "../../contract/overrides.js";
import type { Target } from "../../contract/target.js";
import { displayPath } from "../../core/location.js";
import { toMilliseconds } from "../../core/suite/settings.js";
import type { RunEvent } from "../../protocol/events.js";
import type { SuiteJob } from "../open-suite.js";
import type { Pool } from "../pool.js";
import { planTarget } from "./with-tests.js";

/** Squall's own plan gets half of the time, since only its cases begin from contracts that nobody has used. */
function shareOfTime(overrides: Overrides, hasState: boolean, states: number, suites: number): Overrides {
  if (overrides.time === undefined || suites === 1) return overrides;
  const ofStates = states === suites ? 1 : 1 / 2;
  const share = hasState ? ofStates / states : 1 - ofStates;
  return { ...overrides, time: `${Math.ceil(toMilliseconds(overrides.time) * share)}ms` };
}

/** @param isWhole False if only one of the suites will run. It then has all the time, and must exercise every function. */
export async function jobsOf(
  pool: Pool,
  given: Target,
  overrides: Overrides,
  isWhole: boolean,
  emit?: (event: RunEvent) => void,
): Promise<SuiteJob[]> {
  const { targets, notes } = await planTarget(pool, given, isWhole, emit);
  const hasState = (target: Target): boolean => target.kind !== "suite" && target.plan?.state !== undefined;
  const listed: Pick<SuiteJob, "target" | "suite">[] = [];
  // The first comes last, so that it is the one that the workers still have loaded.
  for (const target of targets.toReversed()) {
    for (const worker of pool.workers) worker.subject = { title: displayPath(target.file), declared: [] };
    // Every worker loads it, so that none has its first and slowest load still to do.
    const [names = []] = await Promise.all(pool.workers.map((worker) => worker.ask("list", { target, overrides })));
    listed.unshift(...names.map((suite) => ({ target, suite })));
  }
  const siblings = listed.map(({ suite }) => suite);
  const states = targets.filter(hasState).length;
  return listed.map((it, at) => ({
    ...it,
    siblings,
    overrides: isWhole ? shareOfTime(overrides, hasState(it.target), states, targets.length) : overrides,
    ...(at === 0 && notes.length > 0 && { notes }),
  }));
}
