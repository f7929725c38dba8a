// Nothing passes by doing nothing: a run is held only when there is no finding and no doubt.
import {
  type Doubt,
  type HandlerReport,
  type InvariantReport,
  OUTCOME_KINDS,
  type Report,
} from "../protocol/report.js";
import { summarise } from "./distribution.js";
import type { Conclusion } from "./investigation.js";
import { describeExpectation, invariantIdentity } from "./judgement.js";
import type { Outline } from "./outline.js";
import { handlerTally, invariantTally, type Tally, timesEnded } from "./tally.js";

export type Verdict = Pick<Report, "outcome" | "doubts" | "findings" | "warnings" | "handlers" | "invariants">;

export function describeHandler(
  { name, location, expect, optional }: Outline["handlers"][number],
  outline: Outline,
  tally: Tally,
): HandlerReport {
  const counts = handlerTally(tally, name);
  const refusals = OUTCOME_KINDS.filter((kind) => kind !== "success")
    .flatMap((kind) => [...(counts.outcomes.get(kind) ?? [])].map(([reason, count]) => ({ kind, reason, count })))
    .sort((left, right) => right.count - left.count || (left.reason < right.reason ? -1 : 1));
  const outcomes = Object.fromEntries(OUTCOME_KINDS.map((kind) => [kind, timesEnded(counts, kind)]));
  return {
    name,
    location,
    expect: expect && describeExpectation(expect),
    optional,
    calls: counts.calls,
    state_changes: counts.stateChanges,
    outcomes: outcomes as HandlerReport["outcomes"],
    refusals,
    skipped: { when: counts.when, empty_range: counts.empty_range },
    measures: outline.measures.flatMap(({ name }) => {
      const values = counts.measures.get(name);
      return values ? [{ name, ...summarise(values) }] : [];
    }),
  };
}

function didItsPart({ expect, calls, outcomes }: HandlerReport): boolean {
  const isMeantToFail = expect !== undefined && expect !== "success";
  return isMeantToFail ? calls > 0 : outcomes.success > 0;
}

function whyIdle(handler: HandlerReport, all: readonly HandlerReport[]): string | undefined {
  const { calls, refusals, skipped } = handler;
  // Optional handlers alone show nothing.
  if (didItsPart(handler) || (handler.optional && all.some(didItsPart))) return undefined;
  const reasons = refusals.map(({ reason, count }) => `${reason} ×${count}`);
  if (calls > 0) return `never succeeded in ${calls} calls: ${reasons.join(", ")}`;
  const causes = [skipped.when > 0 && "its `when` was false", skipped.empty_range > 0 && "an amount's range was empty"];
  return `never ran: ${causes.filter(Boolean).join(", or ") || "no case chose it"}`;
}

function* doubtsOf(outline: Outline, tally: Tally, verdict: Omit<Verdict, "outcome" | "doubts">): Generator<Doubt> {
  if (outline.handlers.length === 0) yield { kind: "nothing_to_check", message: "the suite has no handlers" };
  if (!outline.invariants.some((it) => it.selected) && !outline.handlers.some((it) => it.expect)) {
    const message = "the suite has no invariant and no handler with `expect`, so only traps and limits were looked for";
    yield { kind: "nothing_to_check", message };
  }
  for (const handler of verdict.handlers) {
    const [source, why] = [handler.name, whyIdle(handler, verdict.handlers)];
    if (why) yield { kind: "handler_never_succeeded", source, message: `handler "${source}" ${why}` };
  }
  for (const { name: source, selected, undecided } of outline.invariants) {
    if (selected && invariantTally(tally, source).decisions === 0) {
      const message =
        undecided === undefined
          ? `invariant "${source}" never returned a boolean or used the \`assert\` of squall-fuzz after a step, so it could not fail`
          : `invariant "${source}" was never put to the test: ${undecided}`;
      yield { kind: "invariant_undecided", source, message };
    }
  }
}

export function reachVerdict(
  outline: Outline,
  tally: Tally,
  conclusions: readonly Conclusion[],
  interrupted: boolean,
): Verdict {
  const findings = conclusions.filter(({ status }) => status === "confirmed").map(({ finding }) => finding);
  const warnings = conclusions.filter(({ status }) => status !== "confirmed").map(({ finding }) => finding);
  const handlers = outline.handlers.map((handler) => describeHandler(handler, outline, tally));
  // The handler that never succeeded may be the one that would have broken it.
  const wasExercised = handlers.length > 0 && handlers.every((handler) => whyIdle(handler, handlers) === undefined);
  const statusOf = ({ name, selected }: Outline["invariants"][number]): InvariantReport["status"] => {
    if (!selected) return "skipped";
    if (findings.some(({ violation }) => violation.kind === "invariant" && violation.source === name))
      return "violated";
    const isUnsettled = interrupted || tally.sightings.has(invariantIdentity({ name }));
    const isDecided = invariantTally(tally, name).decisions > 0;
    return isDecided && wasExercised && !isUnsettled ? "held" : "inconclusive";
  };
  const parts = {
    findings,
    warnings,
    handlers,
    invariants: outline.invariants.map((invariant) => {
      const { name, source, location } = invariant;
      return { name, status: statusOf(invariant), checks: invariantTally(tally, name).checks, source, location };
    }),
  };
  const doubts = [...doubtsOf(outline, tally, parts)];
  for (const { status, finding } of conclusions) {
    if (status !== "unrepeatable") continue;
    const { source, message } = finding.violation;
    const advice = "Keep changing state in world.ghost, and use neither the real clock nor Math.random.";
    const summary = `the suite is nondeterministic: "${source}" failed (${message}), and not in the same way when replayed`;
    doubts.unshift({ kind: "nondeterministic", source, message: `${summary}. ${advice}` });
  }
  if (interrupted)
    doubts.unshift({ kind: "interrupted", message: `the run was interrupted after ${tally.cases} cases` });
  const [first] = findings;
  const outcome: Report["outcome"] = first
    ? { status: "violated", ...first }
    : { status: doubts.length > 0 || warnings.length > 0 ? "inconclusive" : "held" };
  return { outcome, doubts, ...parts };
}
