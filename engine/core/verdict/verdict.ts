// Nothing passes by doing nothing: a run is held only when there is no finding and no doubt.
import {
  type Doubt,
  type HandlerReport,
  type InvariantReport,
  OUTCOME_KINDS,
  type OutcomeKind,
  type Report,
  type TrapCount,
} from "../../protocol/report.js";
import { doubtsOfAssumptions } from "../chain/assumptions.js";
import { type CheckResult, describeChecks, doubtsOfChecks } from "../checks/verdict.js";
import { summarise } from "../values/distribution.js";
import { idleDoubts, noChangeDoubt, unexercisedDoubt } from "./idle-handlers.js";
import type { Conclusion } from "../search/investigation.js";
import { describeExpectation, isBreachOf, isSurpassed } from "./judgement.js";
import { isSearched, type Outline } from "../suite/outline.js";
import { handlerTally, invariantTally, type Tally, timesEnded } from "../search/tally.js";
import { type ExplainedSample, firstTraps } from "../search/trap-samples.js";
import { distinctPlaces, joinTraps } from "./trap-counts.js";

export type Verdict = Pick<
  Report,
  "outcome" | "doubts" | "findings" | "warnings" | "handlers" | "invariants" | "sometimes"
>;

type Counted = Pick<HandlerReport["refusals"][number], "reason" | "count">;

export const byFrequency = (left: Counted, right: Counted): number =>
  right.count - left.count || (left.reason < right.reason ? -1 : 1);

export function describeHandler(
  { name, location, expect, optional, changesState, spent, shut, onlyCaller }: Outline["handlers"][number],
  outline: Outline,
  tally: Tally,
  samples: readonly ExplainedSample[] = [],
): HandlerReport {
  const counts = handlerTally(tally, name);
  const trapsOf = (kind: OutcomeKind, reason: string): TrapCount[] | undefined =>
    joinTraps(
      [...counts.traps]
        .filter(([, it]) => it.kind === kind && it.reason === reason)
        .map(([key, { site, count }]) => ({ site, count, places: distinctPlaces(firstTraps(samples, key)) })),
    );
  const refusals = OUTCOME_KINDS.filter((kind) => kind !== "success")
    .flatMap((kind) => [...(counts.outcomes.get(kind) ?? [])].map(([reason, count]) => ({ kind, reason, count })))
    .map((refusal) => {
      const traps = trapsOf(refusal.kind, refusal.reason);
      return traps ? { ...refusal, traps } : refusal;
    })
    .sort(byFrequency);
  const outcomes = Object.fromEntries(OUTCOME_KINDS.map((kind) => [kind, timesEnded(counts, kind)]));
  return {
    name,
    location,
    expect: expect && describeExpectation(expect),
    met_by: expect && [...counts.metBy.values()].sort(byFrequency),
    optional,
    changes_state: changesState,
    spent,
    shut,
    only_caller: onlyCaller,
    indirect_calls: onlyCaller === undefined ? undefined : counts.indirectCalls,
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

function handlerDoubts(outline: Outline, handlers: readonly HandlerReport[]): Doubt[] {
  const idle = idleDoubts(outline, handlers);
  const summary = idle.length > 0 ? unexercisedDoubt(handlers) : noChangeDoubt(outline, handlers);
  return summary ? [...idle, summary] : idle;
}

const milestoneDoubts = ({ milestones }: Outline, tally: Tally): Doubt[] =>
  milestones
    .filter(({ name }) => !tally.milestones.has(name))
    .map(({ name, label, location }) => ({
      kind: "never_met",
      source: name,
      location,
      message: `no step led to ${label}, so the run says nothing of that state`,
    }));

function* doubtsOf(outline: Outline, tally: Tally, verdict: Omit<Verdict, "outcome" | "doubts">): Generator<Doubt> {
  const hasChecked = verdict.invariants.some(({ kind, status }) => kind === "check" && status !== "skipped");
  if (!isSearched(outline)) {
    if (!hasChecked) yield { kind: "nothing_to_check", message: "every check was skipped" };
    return;
  }
  // A set-up that is stuck has said why there are none.
  if (outline.handlers.length === 0 && outline.doubts.length > 0) return;
  if (outline.handlers.length === 0) yield { kind: "nothing_to_check", message: "the suite has no handlers" };
  if (!hasChecked && !outline.invariants.some((it) => it.selected) && !outline.handlers.some((it) => it.expect)) {
    const message = "the suite has no invariant and no handler with `expect`, so only traps and limits were looked for";
    yield { kind: "nothing_to_check", message };
  }
  yield* handlerDoubts(outline, verdict.handlers);
  yield* milestoneDoubts(outline, tally);
  yield* tally.slips.values();
  const selected = outline.invariants.filter((it) => it.selected);
  const hasDecided = ({ name }: Pick<InvariantReport, "name">): boolean => invariantTally(tally, name).decisions > 0;
  for (const { name: source, location, optional, undecided } of selected) {
    const { blindSpot, decisions, wasConstant } = invariantTally(tally, source);
    if (blindSpot !== undefined)
      yield { kind: "state_unknown", source, message: `invariant "${source}" cannot be decided: ${blindSpot}` };
    // Optional invariants alone show nothing either.
    else if (decisions === 0 && (!optional || !selected.some(hasDecided))) {
      const why = wasConstant
        ? "never read a contract, a ghost or a step, so it could not fail. Make its reads inside its function."
        : undecided === undefined
          ? "never returned a boolean or used the `assert` of squall-fuzz after a step, so it could not fail. One that only throws must end with `return true`."
          : `was never put to the test: ${undecided}`;
      const message = `invariant "${source}" ${why}`;
      // One that says why it may not decide is mostly a pack's, whose line is no help.
      const isSlip = wasConstant === true || undecided === undefined;
      yield { kind: "invariant_undecided", source, location: isSlip ? location : undefined, message };
    }
  }
}

export function outcomeOf({
  findings: [first],
  warnings,
  doubts,
}: Pick<Verdict, "findings" | "warnings" | "doubts">): Report["outcome"] {
  if (first) return { status: "violated", ...first };
  return { status: doubts.length > 0 || warnings.some((it) => !it.violation.warning) ? "inconclusive" : "held" };
}

export function reachVerdict(
  outline: Outline,
  tally: Tally,
  conclusions: readonly Conclusion[],
  interrupted: boolean,
  checked: readonly CheckResult[] = [],
  samples: readonly ExplainedSample[] = [],
): Verdict {
  const isFinding = ({ status, finding }: Conclusion): boolean => status === "confirmed" && !finding.violation.warning;
  const ofChecks = checked.flatMap((result) =>
    result.findings.map((finding): Conclusion => ({ finding, status: "confirmed" })),
  );
  const all = [...ofChecks, ...conclusions];
  const findings = all.filter(isFinding).map(({ finding }) => finding);
  const warnings = all
    .filter((it) => !isFinding(it) && !isSurpassed(it.finding, findings))
    .map(({ finding }) => finding);
  const handlers = (isSearched(outline) ? outline.handlers : []).map((handler) =>
    describeHandler(handler, outline, tally, samples),
  );
  // The handler that never succeeded may be the one that would have broken it.
  const wasExercised =
    handlers.length > 0 &&
    [...handlerDoubts(outline, handlers), ...milestoneDoubts(outline, tally), ...outline.doubts].length === 0;
  const isOfInvariant = ({ source }: Doubt): boolean => outline.invariants.some(({ name }) => name === source);
  const hasSlip = (name: string): boolean =>
    [...tally.slips.values()].some((slip) => slip.source === name || !isOfInvariant(slip));
  const statusOf = ({ name, selected, optional }: Outline["invariants"][number]): InvariantReport["status"] => {
    if (!selected) return "skipped";
    if (findings.some((finding) => isBreachOf(finding, { name }))) return "violated";
    if (invariantTally(tally, name).blindSpot !== undefined) return "inconclusive";
    const isUnsettled =
      interrupted || [...tally.sightings.values()].some((it) => isBreachOf(it, { name }) && !it.violation.warning);
    const isDecided = invariantTally(tally, name).decisions > 0;
    if (optional && !isDecided) return "skipped";
    return isDecided && wasExercised && !isUnsettled && !hasSlip(name) ? "held" : "inconclusive";
  };
  const parts = {
    findings,
    warnings,
    handlers,
    invariants: outline.invariants
      .map((invariant): InvariantReport => {
        const { name, source, location, selected, undecided } = invariant;
        const status = statusOf(invariant);
        const why =
          selected && status === "skipped" ? { why_skipped: undecided ?? "it never had a step to judge" } : {};
        return { name, status, ...why, checks: invariantTally(tally, name).checks, source, location };
      })
      .concat(describeChecks(outline, checked)),
    ...(outline.milestones.length > 0 && {
      sometimes: outline.milestones.map(({ name, location }) => ({
        name,
        location,
        times: tally.milestones.get(name) ?? 0,
      })),
    }),
  };
  const doubts = [
    ...outline.doubts,
    ...doubtsOfAssumptions(warnings),
    ...doubtsOfChecks(checked),
    ...doubtsOf(outline, tally, parts),
  ];
  for (const { status, finding } of conclusions) {
    if (status !== "unrepeatable") continue;
    const { source, message } = finding.violation;
    const advice = "Keep changing state in world.ghost, and use neither the real clock nor Math.random.";
    const summary = `the suite is nondeterministic: "${source}" failed (${message}), and not in the same way when replayed`;
    doubts.unshift({ kind: "nondeterministic", source, message: `${summary}. ${advice}` });
  }
  const after = isSearched(outline) ? ` after ${tally.cases} cases` : "";
  if (interrupted) doubts.unshift({ kind: "interrupted", message: `the run was interrupted${after}` });
  return { outcome: outcomeOf({ findings, warnings, doubts }), doubts, ...parts };
}
