import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { isReady, type PlannedTarget, type ReadyTarget } from "../../contract/target.js";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { type Finding, OUTCOME_KINDS, type Replay, type ReplayedOn } from "../../protocol/report.js";
import { problemAt } from "../../repro/cursor.js";
import {
  type Confirmation,
  confirmationOf,
  explainDisappearance,
  type PresentBasis,
} from "../../repro/disappearance.js";
import type { Played } from "../../repro/play.js";
import { recordedSources, refusedOnTheWay, showsRecord, signOfMisfit } from "../../repro/record.js";
import type { Problem, Repro, Text } from "../../repro/syntax.js";
import { isReproFile } from "../../protocol/file-names.js";
import type { Overrides } from "../../contract/overrides.js";
import { commandLine } from "../../wording/command-line.js";
import { isWait } from "../../wording/text.js";
import { buildCodeOf } from "../built-code.js";
import { explained } from "../explain/explained.js";
import { FunctionFinder } from "../explain/finding-function.js";
import { SecondBuilds } from "../explain/second-builds.js";
import { type SuiteJob, type OpenedSuite, tryOpen } from "../open-suite.js";
import { onStaleWasm, staleWasmDoubts } from "../stale-wasm.js";
import { reportedTarget, tryPlanning } from "../targets.js";
import type { WorkerProcess } from "../worker-process.js";
import { codeDigestOf, SuiteBasis } from "./basis/basis.js";
import type { ReproFile } from "./repro-file.js";
import { withBasis } from "./repro-text.js";

/** A path that a command will not take for a flag. */
export const asArgument = (path: string): string => path.replace(/^-/, "./-");

/** All that a repro must say of a suite to be played on it again. */
export function playedOn({ suite, target }: SuiteJob, opened: OpenedSuite): ReplayedOn {
  const { auth, credentials, ttl } = opened.provenance.settings;
  return { chain: opened.provenance.chain, suite, ...reportedTarget(target), settings: { auth, credentials, ttl } };
}

export function staleReplay(
  path: string,
  problems: readonly (Problem | string)[],
  cause: Replay["cause"] = "error",
): Replay {
  const placed = problems.map((it) =>
    typeof it === "string"
      ? { line: 1, column: 1, message: it }
      : { line: it.start.line, column: it.start.column, message: it.message },
  );
  placed.sort((left, right) => left.line - right.line || left.column - right.column);
  return {
    file: displayPath(path),
    status: "stale",
    cause,
    problems: placed,
    findings: [],
    log: { steps: [] },
    starting_watches: {},
  };
}

function unmet({ text: source }: Text, played: Played): Finding {
  const violation = {
    kind: "unexpected_outcome",
    source,
    message: `expected a violation of "${source}", and there was none`,
  } as const;
  const { log, starting_watches } = played;
  const shrinking = { attempts: 0, complete: true };
  return {
    violation,
    failing_step: log.steps.at(-1)?.index ?? null,
    log,
    starting_watches,
    reads: [],
    found_in: null,
    shrinking,
  };
}

/** With what the file demands, so that a repro printed from it demands the same. */
export function withDemands(finding: Finding, { lines, expected }: Repro): Finding {
  const calls = lines.filter((line) => line.kind === "call");
  const steps = finding.log.steps.map((step) => {
    const outcome = isWait(step) ? undefined : calls.shift()?.outcome;
    const kind = OUTCOME_KINDS.find((it) => it === outcome?.kind.text);
    return kind ? { ...step, stated: { kind, error: outcome?.error?.text } } : step;
  });
  return {
    ...finding,
    log: { ...finding.log, steps },
    expected: expected.length > 0 ? expected.map(({ text }) => text) : undefined,
  };
}

function unconfirmed(path: string, gone: readonly [Text, ...Text[]], doubt: string): Replay["unconfirmed"] {
  const sources = gone.map(({ text }) => text);
  const command = commandLine(["squall", "replay", "--confirm", asArgument(displayPath(path))]);
  const advice = isReproFile(path) ? ` If the bug is gone, or was none, say so with: ${command}` : "";
  const names = sources.map((source) => `"${source}"`).join(" and ");
  const { start, message } = problemAt(gone[0], `these steps no longer break ${names}, but ${doubt}.${advice}`);
  return { line: start.line, column: start.column, message, sources };
}

/** @param basisNow It parses the suite, so it is called only when it is needed. */
function judge({ path, repro, problems }: ReproFile, played: Played, basisNow: () => PresentBasis): Replay {
  if (problems.length + played.problems.length > 0) return staleReplay(path, [...problems, ...played.problems]);
  const file = displayPath(path);
  const { log, starting_watches, blocked, idle, faulty } = played;
  const isOf = (finding: Finding, named: Text): boolean => finding.violation.source === named.text;
  const accepted = (played.accepted ?? []).map((finding) => ({ ...withDemands(finding, repro), replayed_from: file }));
  const missed =
    (blocked ?? played.unknown)
      ? []
      : repro.expected.filter((named) => ![...played.findings, ...accepted].some((finding) => isOf(finding, named)));
  // The one that the file is about comes first.
  const isRecorded = (finding: Finding): number => Number(repro.found.some((named) => isOf(finding, named)));
  const findings = [
    ...played.findings
      .toSorted((left, right) => isRecorded(right) - isRecorded(left))
      .filter((finding) => !repro.expected.some((named) => isOf(finding, named) && !faulty.includes(named.text))),
    ...missed.map((named) => unmet(named, played)),
  ].map((finding) => ({ ...withDemands(finding, repro), replayed_from: file }));
  const warnings = played.warnings.map((warning) => ({ ...withDemands(warning, repro), replayed_from: file }));
  const shown = {
    file,
    problems: [],
    findings,
    log,
    starting_watches,
    ...(warnings.length > 0 && { warnings }),
    ...(accepted.length > 0 && { accepted }),
  };
  if (findings.length > 0) return { ...shown, status: "violated" };
  const silent = repro.found.filter(({ text }) => played.mute.includes(text));
  const obstacle = blocked ?? idle ?? played.unknown;
  const doubts = obstacle
    ? [obstacle]
    : silent.map((named) =>
        problemAt(
          named,
          `invariant "${named.text}" read nothing, or neither returned a boolean nor asserted, so it could not fail`,
        ),
      );
  if (doubts.length > 0) return { ...staleReplay(path, doubts, "inconclusive"), log, starting_watches };
  if (log.steps.length + repro.found.length + repro.expected.length === 0)
    return staleReplay(path, ["the file has no steps"], "inconclusive");
  const isStillThere = (named: Text): boolean =>
    repro.expected.some(({ text }) => text === named.text) ||
    accepted.some((finding) => isOf(finding, named)) ||
    (repro.warned.includes(named) && warnings.some((warning) => isOf(warning, named)));
  const isStillWarnedOf = (named: Text): boolean => isStillThere(named) && !accepted.some((it) => isOf(it, named));
  const [gone, ...alsoGone] = repro.found.filter((named) => !isStillThere(named));
  const explanation = gone ? explainDisappearance(repro, basisNow()) : ({ status: "passed" } as const);
  if ("status" in explanation)
    return { ...shown, status: repro.warned.some(isStillWarnedOf) ? "warned" : explanation.status };
  const why = unconfirmed(path, [gone as Text, ...alsoGone], explanation.doubt);
  return { ...shown, status: "stale", cause: "inconclusive", unconfirmed: why };
}

export interface Replayed {
  readonly replay: Replay;
  /** These four are absent when the file's suite could not be set up. */
  readonly target?: ReadyTarget;
  readonly played?: Played;
  readonly opened?: OpenedSuite;
  readonly on?: ReplayedOn;
  /** What an unconfirmed file was played on, which is what confirming it records. */
  readonly toConfirm?: Confirmation;
}

const refusal = ({ path, problems }: ReproFile, span: Text, message: string): Replayed => ({
  replay: staleReplay(path, [...problems, problemAt(span, message)]),
});

function refusalText({ location, message }: SuiteError, { setUp }: Repro): string {
  if (setUp.length === 0) return location ? `${location.file}:${location.line}: ${message}` : message;
  return `${message.replace(/\.$/, "")}. Mend the file's \`setup\` lines, or delete them to have a set-up learned anew.`;
}

const VARIED = "played on a set-up that Squall varied until the file's steps fitted it, as the file carries none";

/** Whether a file that carries no set-up might fare otherwise on another than the one that is learned today. */
function mayNeedOtherPlan({ repro, problems }: ReproFile, { replay, played, opened }: Replayed): boolean {
  if (problems.length > 0) return false;
  if (!played || !opened || played.problems.length > 0) return true;
  if (recordedSources(repro).length === 0 || showsRecord(repro, played)) return false;
  // The user has vouched that this very code is free of the bug.
  const isVouchedFor = repro.confirmedOn?.digests.get("code") === codeDigestOf(opened.provenance);
  return !isVouchedFor || replay.status === "stale";
}

const brokeSomething = ({ findings }: Replay): boolean =>
  findings.some(({ violation }) => violation.kind !== "unexpected_outcome");

/** Replays files on one worker, each under its own settings. The suite that the worker had open is lost. */
export class Replayer {
  private last: { readonly job: SuiteJob; readonly opened: OpenedSuite | SuiteError } | undefined;

  constructor(
    private readonly worker: WorkerProcess,
    private readonly secondBuilds = new SecondBuilds(),
  ) {}

  async replay(file: ReproFile, given: Overrides): Promise<Replayed> {
    const { path, repro, target, problems } = file;
    if (!repro.suite || !target) return { replay: staleReplay(path, problems) };
    await buildCodeOf(target, this.worker.builder);
    if (!existsSync(target.file)) return refusal(file, repro.suite.from, `there is no ${displayPath(target.file)}`);
    // A line that could not be read would leave a hole in the plan.
    if (repro.setUp.length > 0 && problems.length > 0) return { replay: staleReplay(path, problems) };
    const overrides = { ...given, chain: { ...given.chain, ...file.chain } };
    const { name } = repro.suite;
    if (isReady(target)) return this.play(file, name, target, overrides);
    const learned = await tryPlanning(this.worker, target);
    if (learned instanceof SuiteError) return refusal(file, name, learned.message);
    return this.replayPlanless(file, name, learned as PlannedTarget, overrides);
  }

  private async replayPlanless(
    file: ReproFile,
    suite: Text,
    target: PlannedTarget,
    overrides: Overrides,
  ): Promise<Replayed> {
    const first = await this.play(file, suite, target, overrides);
    if (!mayNeedOtherPlan(file, first)) return first;
    const { plan, showsRecord: shows } = await this.worker.ask("fitPlan", { target, repro: file.repro, overrides });
    const hasFitted = first.played?.problems.length === 0;
    if (hasFitted && !shows) return first;
    const second = await this.play(file, suite, { ...target, plan }, overrides);
    // The errors of a file that fits nothing are told in the learned plan's names, and no violation is given up.
    const isWorse = second.replay.cause === "error" || (brokeSomething(first.replay) && !brokeSomething(second.replay));
    if (isWorse) return this.play(file, suite, target, overrides);
    return { ...second, replay: { ...second.replay, differences: [VARIED] } };
  }

  private async playExplained(repro: Repro, { provenance }: OpenedSuite): Promise<Played> {
    const { worker, secondBuilds } = this;
    const first = await worker.ask("replay", { repro, builds: [], isMuted: secondBuilds.options.verbose ?? false });
    return explained(
      first,
      (builds) => worker.ask("replay", { repro, builds, isMuted: true }),
      secondBuilds,
      provenance,
    );
  }

  private async play(file: ReproFile, suite: Text, target: ReadyTarget, overrides: Overrides): Promise<Replayed> {
    const { repro } = file;
    const job = { target, suite: suite.text, siblings: [], overrides };
    if (!this.last || !isDeepStrictEqual(this.last.job, job))
      this.last = { job, opened: await tryOpen(this.worker, job) };
    const { opened } = this.last;
    if (opened instanceof SuiteError) return refusal(file, suite, refusalText(opened, repro));
    const basis = new SuiteBasis(job, opened);
    const on = playedOn(job, opened);
    const played = await this.playExplained(repro, opened);
    const misfit = target.kind === "suite" ? undefined : signOfMisfit(repro, played, opened.provenance.addresses);
    const basisNow = (): PresentBasis => ({ ...basis.of(repro), misfit, refused: refusedOnTheWay(repro, played) });
    const judged = onStaleWasm(judge(file, played, basisNow), staleWasmDoubts(opened.provenance));
    const functions = new FunctionFinder(opened.provenance);
    const recorded = (finding: Finding): Finding => withBasis(functions.withFunction(finding), on, basis);
    const replay = {
      ...judged,
      findings: judged.findings.map(recorded),
      ...(judged.warnings && { warnings: judged.warnings.map(recorded) }),
      ...(judged.accepted && { accepted: judged.accepted.map(recorded) }),
    };
    return { replay, target, played, opened, on, toConfirm: replay.unconfirmed && confirmationOf(basisNow()) };
  }
}
