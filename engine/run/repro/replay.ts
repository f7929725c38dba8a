import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { openBuilder } from "../../chains/registry.js";
import type { ReadyTarget } from "../../contract/target.js";
import { fileFault, messageOf, SuiteError } from "../../core/errors.js";
import { searchOptionFields } from "../../core/suite/settings.js";
import { countOutcome, emptyTally, handlerTally } from "../../core/search/tally.js";
import { validate } from "../../core/validate.js";
import { describeHandler } from "../../core/verdict/verdict.js";
import { withDoubts } from "../../core/verdict/with-doubts.js";
import type { BuildEvent } from "../../protocol/events.js";
import { isReproFile } from "../../protocol/file-names.js";
import type { Finding, Replay, Report } from "../../protocol/report.js";
import { everyFinding } from "../../wording/every-finding.js";
import { replayableWarnings } from "../../wording/replayable.js";
import { isWait } from "../../wording/text.js";
import { SecondBuilds } from "../explain/second-builds.js";
import { failingOn, type FailOnOption, failOnOption } from "../fail-on.js";
import { isScript, unreadableText, usualReproFolder } from "../inputs.js";
import { asWritten, type OpenedSuite, reportHead } from "../open-suite.js";
import { Pool } from "../pool.js";
import { readReports } from "../read-reports.js";
import { staleWasmDoubts } from "../stale-wasm.js";
import { walk } from "../walk.js";
import { fixedFindings } from "./fixed-findings.js";
import { asArgument, Replayer, staleReplay } from "./replayer.js";
import { readRepro, reproFrom, type ReproFile } from "./repro-file.js";
import { reproText } from "./repro-text.js";
import { withReplays } from "./saved.js";
import { writeConfirmation } from "./write-confirmation.js";
import { UNSAVED_REPRO } from "../../wording/replayable.js";

export interface ReplayOptions extends FailOnOption {
  /** True, the command's default, builds each stale Wasm in Cargo's build folder that a repro or its suite names. */
  readonly build?: boolean;
  /** As for `run`. What the suite prints in its steps is then only in the result, and `onOutput` does not hear it. */
  readonly verbose?: boolean;
  /** Hears of builds. */
  readonly onEvent?: (event: BuildEvent) => void;
  /** Aborting it ends a build, and with it the replay, which then throws an `AbortError`. */
  readonly signal?: AbortSignal;
  /** How long one call of a handler, invariant or watch may take. */
  readonly timeout?: string;
  /** Hears what the suite's own code prints. */
  readonly onOutput?: (text: string) => void;
  /** With this, the suite is not loaded until a debugger has attached at the address given, and has no timeout. */
  readonly onInspector?: (url: string) => void;
}

export interface ReplayFileOptions extends ReplayOptions {
  /** Writes into each unconfirmed `.squall` file that its violation is rightly gone. No other file is touched. */
  readonly confirm?: boolean;
}

export interface ReplayResult extends Replay {
  /** The replay as a run of one case. A file whose suite could not be set up has none. */
  readonly report?: Report;
  /** Whether this replay wrote a confirmation into the file. */
  readonly confirmed?: true;
}

export interface ExportableReplay extends ReplayResult {
  /** For each violation that the file records and no longer shows. */
  readonly fixed?: readonly Finding[];
}

const listener = z.custom<(text: string) => void>((value) => typeof value === "function", "expected a function");
const replayOptions = z.strictObject({
  timeout: searchOptionFields.timeout,
  onOutput: listener.optional(),
  onInspector: listener.optional(),
  failOn: failOnOption,
  build: z.boolean().optional(),
  verbose: z.boolean().optional(),
  onEvent: z.custom<ReplayOptions["onEvent"]>((value) => typeof value === "function", "expected a function").optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

function reportOf(
  { repro }: ReproFile,
  target: ReadyTarget,
  opened: OpenedSuite,
  replay: Replay,
  seconds: number,
): Report {
  const { outline } = opened;
  const tally = emptyTally();
  const steps = replay.log.steps.filter((step) => !isWait(step));
  for (const { handler, outcome } of steps)
    countOutcome(handlerTally(tally, handler), outcome.kind, outcome.error?.name ?? outcome.kind);
  const status = replay.status === "stale" ? "inconclusive" : "held";
  const isExpected = (name: string): boolean => repro.expected.some(({ text }) => text === name);
  const bare: Report = {
    ...reportHead({ target, suite: repro.suite?.name.text ?? "" }, opened),
    seed: 0,
    cases_run: 1,
    steps_run: steps.length,
    outcome: { status },
    doubts: [],
    findings: [],
    warnings: [],
    handlers: outline.handlers.map((handler) => describeHandler(handler, outline, tally)),
    invariants: outline.invariants.map(({ name, source, location }) => ({
      name,
      status: isExpected(name) ? "skipped" : status,
      checks: replay.log.steps.length + 1,
      source,
      location,
    })),
    optima: [],
    replays: [],
    repeat: ["squall", "replay", asArgument(replay.file)],
    timing: {
      seconds,
      search_seconds: 0,
      steps_per_second: 0,
      workers: 1,
      peak_worker_memory_bytes: 0,
      read_cache: { hits: 0, misses: 0 },
    },
  };
  return withDoubts(withReplays(bare, [replay]), staleWasmDoubts(bare));
}

async function replayAll(
  files: readonly (ReproFile | Replay)[],
  options: ReplayOptions,
  purpose?: "confirm" | "export",
): Promise<ExportableReplay[]> {
  const { timeout, onOutput = (): void => undefined, onInspector, failOn } = validate(replayOptions, options, "replay");
  const pool = new Pool(1, onOutput, undefined, options.build ? openBuilder(options) : undefined);
  try {
    if (onInspector) await pool.first.awaitDebugger(onInspector);
    const replayer = new Replayer(pool.first, new SecondBuilds(options));
    const results = [] as ExportableReplay[];
    for (const file of files) {
      if ("status" in file) {
        results.push(file);
        continue;
      }
      const started = performance.now();
      const first = await replayer.replay(file, { timeout });
      const toConfirm = purpose === "confirm" ? first.toConfirm : undefined;
      if (toConfirm) writeConfirmation(file, toConfirm);
      // A confirmed file is played as it now stands, so the result is what any later replay will give.
      const { replay, target, opened } = toConfirm ? await replayer.replay(readRepro(file.path), { timeout }) : first;
      const report = target && opened && reportOf(file, target, opened, replay, (performance.now() - started) / 1000);
      results.push({
        ...replay,
        confirmed: toConfirm && true,
        ...(purpose === "export" && { fixed: await fixedFindings(pool.first, file, replay) }),
        report: report && failingOn({ ...report, setup: pool.forks.complete(report.setup) }, failOn),
      });
    }
    return asWritten(results);
  } finally {
    await pool.close();
  }
}

function reprosInReport(path: string): ReproFile[] {
  const repros = readReports(path).flatMap((report) =>
    everyFinding([...report.findings, ...replayableWarnings(report)]).map((finding) =>
      reproText(report, finding, path),
    ),
  );
  if (repros.length === 0) throw new SuiteError(`${path} has no finding to replay, and no warning`, null);
  return repros.map((source) => reproFrom(path, source));
}

function reprosAt(path: string): (ReproFile | Replay)[] {
  let isFolder: boolean;
  try {
    isFolder = statSync(path).isDirectory();
  } catch (error) {
    throw new SuiteError(`${path} cannot be read: ${fileFault(error)}`, null);
  }
  if (!isFolder && (isScript(path) || /\.wasm$/i.test(path)))
    throw new SuiteError(`${path} is no repro. \`squall run\` takes suites and contracts.`, null);
  if (!isFolder) return /\.json$/i.test(path) ? reprosInReport(path) : [readRepro(path)];
  const { files, unreadable } = walk([path], isReproFile);
  if (files.length + unreadable.length === 0)
    throw new SuiteError(`there is no *.squall file in ${path === "." ? "this folder" : path}`, null);
  const repros = files.map((file) => {
    try {
      return readRepro(file);
    } catch (error) {
      return staleReplay(file, [messageOf(error)]);
    }
  });
  return [...repros, ...unreadable.map((it) => staleReplay(it.path, [unreadableText(it)], "inconclusive"))];
}

/** Replays `.squall` files, folders of them, and the findings and warnings in JSON reports. */
export async function replay(
  paths: string | readonly string[],
  options: ReplayFileOptions = {},
): Promise<ReplayResult[]> {
  const given = validate(z.array(z.string()), [paths].flat(), "replay: paths");
  const { confirm, ...rest } = validate(replayOptions.extend({ confirm: z.boolean().optional() }), options, "replay");
  const files = (given.length > 0 ? given : [usualReproFolder()]).flatMap(reprosAt);
  const report = confirm ? given.find((path) => /\.json$/i.test(path)) : undefined;
  if (report !== undefined)
    throw new SuiteError(
      `${report} is a report, and only a repro can be confirmed. \`squall export\` writes one.`,
      null,
    );
  return replayAll(files, rest, confirm ? "confirm" : undefined);
}

export const replayToExport = (paths: readonly string[], options: ReplayOptions): Promise<ExportableReplay[]> =>
  replayAll(paths.flatMap(reprosAt), options, "export");

/** Replays a repro as if it were the contents of `file`, to which the path of its suite is relative. */
export async function replayText(
  source: string,
  file: string | URL,
  options: ReplayOptions = {},
): Promise<ReplayResult> {
  const path = file instanceof URL || file.startsWith("file:") ? fileURLToPath(file) : file;
  return (await replayAll([reproFrom(path, validate(z.string(), source, "replayText"))], options))[0] as ReplayResult;
}

/** Replays one of a report's findings or warnings, whose paths are relative to the working folder. */
export function replayFinding(report: Report, finding: Finding, options: ReplayOptions = {}): Promise<ReplayResult> {
  const file = join(dirname(report.file), UNSAVED_REPRO);
  return replayText(reproText(report, finding, file), file, options);
}
