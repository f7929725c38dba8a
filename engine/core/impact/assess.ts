// What a ready-made check's finding is worth, and which other checks see its last step.
import type { Finding } from "../../protocol/report.js";
import { Playthrough } from "../search/playthrough.js";
import type { Step } from "../search/step.js";
import type { Invariant, Suite } from "../suite/suite.js";
import { impactSourceOf } from "../verdict/exploits.js";
import { amountOf } from "../verdict/impact.js";
import { type Breach, isBreachOf } from "../verdict/judgement.js";
import { enlarge, raisedAmounts } from "./enlarge.js";
import { impactOf } from "../search/readings.js";

export type Assessment = Pick<Finding, "impact" | "amount" | "also_breaks">;

/** Plays some steps, and gives the violations of the last. The invariants see the earlier ones and do not judge them. */
function playToEnd(
  suite: Suite,
  invariants: readonly Invariant[],
  steps: readonly Step[],
): { readonly play: Playthrough; readonly breaches: Breach[] } {
  let isLast = false;
  const play = new Playthrough(suite, () => !isLast);
  let results = invariants.map((invariant) => play.check(invariant));
  for (const [at, step] of steps.entries()) {
    isLast = at === steps.length - 1;
    play.wait(step.gap);
    play.perform(step, play.offer(step.handler, step.actor, step.entropy));
    results = invariants.map((invariant) => play.check(invariant));
  }
  return { play, breaches: results.filter((result) => typeof result === "object") };
}

/** Yields between attempts. It gives nothing for an invariant of the suite's own, which has no exploit. */
export function* assess(suite: Suite, target: Breach, steps: readonly Step[]): Generator<void, Assessment> {
  const invariant = suite.invariants.find((it) => isBreachOf(target, it));
  const source = invariant && impactSourceOf(invariant.check);
  if (!invariant || !source) return {};
  const family = suite.invariants.filter((it) => it.selected && impactSourceOf(it.check)?.family === source.family);

  const shrunk = playToEnd(suite, family, steps);
  const hasSize = (impactOf(shrunk.play, invariant, false)?.size ?? 0) > 0;
  // A warning should not hold up the search for findings.
  const isWorthEnlarging = hasSize && !target.violation.warning;
  const enlarged = isWorthEnlarging ? yield* enlarge(suite, invariant, source, target, steps) : steps;
  const { play, breaches } = isWorthEnlarging ? playToEnd(suite, family, enlarged) : shrunk;

  const others = [...shrunk.breaches, ...breaches].filter((breach) => !isBreachOf(breach, invariant));
  const named = new Map(others.map(({ violation: { source, subject } }) => [source, { source, subject }]));
  const alsoBreaks = named.size > 0 ? { also_breaks: [...named.values()] } : {};
  const once = impactOf(play, invariant, false);
  const impact = impactOf(play, invariant, true);
  if (!once || !impact) return alsoBreaks;
  const amounts = raisedAmounts(steps, enlarged);
  const raised = amounts.length > 0 && { enlarged: { rounds: 1, could_go_on: false, ...impact.enlarged, amounts } };
  return { ...alsoBreaks, impact: { ...impact, ...raised }, amount: String(amountOf(once)) };
}
