import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { type Basis, type Finding, OUTCOME_KINDS, type Replay, type ReplayedOn } from "../../protocol/report.js";
import { problemAt } from "../../repro/cursor.js";
import { explainDisappearance, type PresentBasis } from "../../repro/disappearance.js";
import type { Played } from "../../repro/play.js";
import type { Problem, Repro, Text } from "../../repro/syntax.js";
import { isReproFile } from "../../protocol/file-names.js";
import type { Overrides } from "../../contract/overrides.js";
import { commandLine } from "../../wording/command-line.js";
import { isWait } from "../../wording/text.js";
import { type Assignment, type OpenedSuite, reportHead, tryOpen } from "../open-suite.js";
import { onStaleWasm, staleWasmDoubts } from "../stale-wasm.js";
import type { WorkerProcess } from "../worker-process.js";
import { SuiteBasis } from "./basis/basis.js";
import type { ReproFile } from "./repro-file.js";
import { withBasis } from "./repro-text.js";

/** A path that a command will not take for a flag. */
export const asArgument = (path: string): string => path.replace(/^-/, "./-");

/** All that a repro must say of a suite to be played on it again. */
export function playedOn(assignment: Assignment, opened: OpenedSuite): ReplayedOn {
  const { suite, file, others, pack, deployed, settings } = reportHead(assignment, opened);
  const { auth, credentials, ttl } = settings;
  return { suite, file, others, pack, deployed, settings: { auth, credentials, ttl } };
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
function withDemands(finding: Finding, { lines, expected }: Repro): Finding {
  const calls = lines.filter((line) => line.kind === "call");
  const steps = finding.log.steps.map((step) => {
    const outcome = isWait(step) ? undefined : calls.shift()?.outcome;
    const kind = OUTCOME_KINDS.find((it) => it === outcome?.kind.text);
    return kind ? { ...step, stated: { kind, error: outcome?.error?.text } } : step;
  });
  return { ...finding, log: { steps }, expected: expected.length > 0 ? expected.map(({ text }) => text) : undefined };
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
  const missed =
    (blocked ?? played.unknown)
      ? []
      : repro.expected.filter((named) => !played.findings.some((finding) => isOf(finding, named)));
  // The one that the file is about comes first.
  const isRecorded = (finding: Finding): number => Number(repro.found.some((named) => isOf(finding, named)));
  const findings = [
    ...played.findings
      .toSorted((left, right) => isRecorded(right) - isRecorded(left))
      .filter((finding) => !repro.expected.some((named) => isOf(finding, named) && !faulty.includes(named.text))),
    ...missed.map((named) => unmet(named, played)),
  ].map((finding) => ({ ...withDemands(finding, repro), replayed_from: file }));
  const warnings = played.warnings.map((warning) => ({ ...withDemands(warning, repro), replayed_from: file }));
  const shown = { file, problems: [], findings, log, starting_watches, ...(warnings.length > 0 && { warnings }) };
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
    (repro.warned.includes(named) && warnings.some((warning) => isOf(warning, named)));
  const [gone, ...alsoGone] = repro.found.filter((named) => !isStillThere(named));
  const explanation = gone ? explainDisappearance(repro, basisNow()) : ({ status: "passed" } as const);
  if ("status" in explanation)
    return { ...shown, status: repro.warned.some(isStillThere) ? "warned" : explanation.status };
  const why = unconfirmed(path, [gone as Text, ...alsoGone], explanation.doubt);
  return { ...shown, status: "stale", cause: "inconclusive", unconfirmed: why };
}

export interface Replayed {
  readonly replay: Replay;
  /** This and the next are absent when the file's suite could not be set up. */
  readonly opened?: OpenedSuite;
  readonly on?: ReplayedOn;
  /** What an unconfirmed file was played on, which is what confirming it records. */
  readonly toConfirm?: Basis;
}

/** Replays files on one worker, each under its own settings. The suite that the worker had open is lost. */
export class Replayer {
  private last: { readonly assignment: Assignment; readonly opened: OpenedSuite | SuiteError } | undefined;

  constructor(private readonly worker: WorkerProcess) {}

  async replay(file: ReproFile, overrides: Overrides): Promise<Replayed> {
    const { path, repro, suiteFile, problems } = file;
    if (!repro.suite || suiteFile === undefined) return { replay: staleReplay(path, problems) };
    const refuse = (span: Text, message: string): Replayed => ({
      replay: staleReplay(path, [...problems, problemAt(span, message)]),
    });
    if (!existsSync(suiteFile)) return refuse(repro.suite.from, `there is no ${displayPath(suiteFile)}`);
    const assignment = {
      file: suiteFile,
      suite: repro.suite.name.text,
      siblings: [],
      overrides: { ...overrides, ...file.settings, chain: { ...overrides.chain, ...file.settings.chain } },
    };
    if (!this.last || !isDeepStrictEqual(this.last.assignment, assignment))
      this.last = { assignment, opened: await tryOpen(this.worker, assignment) };
    const { opened } = this.last;
    if (opened instanceof SuiteError) {
      const { location, message } = opened;
      return refuse(repro.suite.name, location ? `${location.file}:${location.line}: ${message}` : message);
    }
    const basis = new SuiteBasis(assignment, opened);
    const on = playedOn(assignment, opened);
    const played = await this.worker.ask("replay", { repro });
    const judged = onStaleWasm(
      judge(file, played, () => basis.of(repro)),
      staleWasmDoubts(opened.provenance),
    );
    const recorded = (finding: Finding): Finding => withBasis(finding, on, basis);
    const replay = {
      ...judged,
      findings: judged.findings.map(recorded),
      ...(judged.warnings && { warnings: judged.warnings.map(recorded) }),
    };
    return { replay, opened, on, toConfirm: replay.unconfirmed && basis.of(repro).digests };
  }
}
