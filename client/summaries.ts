// What the language server is told of a run or a replay.
import type { ReplaySummary, SuiteSummary, ViolationSummary } from "../engine/protocol/editor.js";
import type { Doubt, Finding, Replay, Report, SourceLocation, StepReport } from "../engine/protocol/report.js";
import { everyFinding } from "../engine/wording/every-finding.js";
import { clipped, describeGap, isWait, namer, printable, type ReportTerms, stepText } from "../engine/wording/text.js";
import type { Snapshot } from "./places.js";
import type { Run } from "./runs.js";

/** As many as are worth listing under a diagnostic or a test's message. */
export const MOST_STEPS_LISTED = 100;

const outcomeText = ({ outcome: { kind, error }, return_text: result }: StepReport): string =>
  kind === "success" ? `success${result ? ` → ${clipped(result, 60)}` : ""}` : `${kind} ${error?.name ?? ""}`.trim();

export function stepLabel(step: StepReport, { addresses, chain }: ReportTerms): string {
  const show = namer(addresses);
  const remarks = [describeGap(step.gap, chain), step.outcome.kind !== "success" && !isWait(step) && outcomeText(step)];
  return show([`${step.index}: ${stepText(step)}`, ...remarks].filter(Boolean).join(" · "));
}

/** The line at which a finding's call failed, and then those that led there. */
export function trapLinesOf({ trap }: Finding): { text: string; location: SourceLocation }[] {
  if (!trap) return [];
  const text = trap.message === undefined ? "It stopped here" : `It stopped here: ${printable(trap.message)}`;
  return [
    { text, location: trap.location },
    ...(trap.callers ?? []).map((location) => ({ text: "Called from here", location })),
  ];
}

function summariseViolation(finding: Finding, terms: ReportTerms, snapshot: Snapshot): ViolationSummary {
  const { violation, log } = finding;
  const steps = log.steps
    .slice(-MOST_STEPS_LISTED)
    .map((step) => ({ text: stepLabel(step, terms), location: step.location }));
  const show = namer(terms.addresses);
  return {
    kind: violation.kind,
    source: violation.source,
    warning: violation.warning,
    message: violation.message.split("\n").map(show).join("\n"),
    steps: [...trapLinesOf(finding), ...steps].map((it) => ({ text: it.text, anchor: snapshot.anchor(it.location) })),
  };
}

/** The line that a doubt names, or else that of the handler, the invariant or the repro that it is about. */
export function placeOfDoubt({ kind, source, location }: Doubt, report: Report): SourceLocation | undefined {
  if (location) return location;
  const [problem] = report.replays.find(({ file }) => file === source)?.problems ?? [];
  if (problem && source !== undefined) return { file: source, line: problem.line };
  const declared = kind === "handler_never_succeeded" ? report.handlers : [...report.invariants, ...report.handlers];
  return declared.find(({ name }) => name === source)?.location;
}

export function summariseRun(
  report: Report,
  { snapshot, digests }: Run,
  earlier: SuiteSummary | undefined,
): SuiteSummary {
  const show = namer(report.addresses);
  const steps = [...report.findings, ...report.replays].flatMap(({ log }) => log.steps).filter((it) => !isWait(it));
  const isInterrupted = report.doubts.some(({ kind }) => kind === "interrupted");
  // Only a run that checked an invariant to its end can say that the last violation of it is gone.
  const isUnchecked = ({ kind, source, warning }: ViolationSummary): boolean =>
    !warning &&
    !everyFinding(report.findings).some(({ violation }) => violation.kind === kind && violation.source === source) &&
    (kind === "invariant" ? report.invariants.some((it) => it.name === source && it.status !== "held") : isInterrupted);
  const doubtOf = (name: string): string | undefined =>
    report.doubts.find(({ kind, source }) => kind === "handler_never_succeeded" && source === name)?.message;
  return {
    file: snapshot.path(report.file),
    suite: report.suite,
    anchor: snapshot.anchor(report.location),
    names: Object.values(report.addresses),
    actors: [...new Set(steps.map(({ actor }) => actor.name))],
    wasm: report.wasm.map(({ file }) => snapshot.path(file)),
    digests,
    handlers: report.handlers.map(({ name, location, calls, outcomes, expect }) => ({
      name,
      anchor: snapshot.anchor(location),
      calls,
      successes: outcomes.success,
      expect,
      doubt: isInterrupted ? undefined : doubtOf(name) && show(doubtOf(name) ?? ""),
      args: Object.keys(steps.find(({ handler }) => handler === name)?.args ?? {}),
    })),
    invariants: report.invariants.map(({ name, location }) => ({ name, anchor: snapshot.anchor(location) })),
    violations: [
      ...everyFinding([...report.findings, ...report.warnings.filter((it) => it.violation.warning)]).map((finding) =>
        summariseViolation(finding, report, snapshot),
      ),
      ...(earlier?.violations.filter(isUnchecked) ?? []),
    ],
    // A handler and a repro show their own.
    doubts: (isInterrupted ? [] : report.doubts)
      .filter(({ kind }) => !["handler_never_succeeded", "stale_repro", "unconfirmed_repro"].includes(kind))
      .flatMap((doubt) => {
        const anchor = snapshot.anchor(placeOfDoubt(doubt, report));
        return anchor ? { kind: doubt.kind, message: show(doubt.message), anchor } : [];
      }),
  };
}

export function summariseReplay(replay: Replay, { addresses }: ReportTerms, snapshot: Snapshot): ReplaySummary {
  const show = namer(addresses);
  const { steps } = replay.log;
  const outcomes = steps.flatMap((step, at) => {
    if (isWait(step)) return [];
    // A wait has no hint of its own, so what it breaks is shown on the call before.
    const next = steps.findIndex((it, index) => index > at && !isWait(it));
    const broken = [...replay.findings, ...(replay.warnings ?? []), ...(replay.accepted ?? [])].filter(
      ({ failing_step: it }) => it !== null && it >= at && (next < 0 || it < next),
    );
    const marks = broken.map(
      ({ violation, accepted, failing_step: it }) =>
        `${accepted ? "accepted:" : violation.warning ? "!" : "✗"} ${violation.source}${it === at ? "" : ", after the wait"}`,
    );
    const detail = [step.outcome.message, ...broken.map(({ violation }) => violation.message)]
      .filter(Boolean)
      .join(" · ");
    return { label: show([outcomeText(step), ...marks].join("  ")), detail: detail ? show(detail) : undefined };
  });
  const { file, problems, unconfirmed } = replay;
  return { file: snapshot.path(file), source: snapshot.text(file), outcomes, problems, unconfirmed };
}
