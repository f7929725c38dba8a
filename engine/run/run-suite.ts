import { bareFinding, type Conclusion } from "../core/investigation.js";
import { displayPath } from "../core/location.js";
import { isSearched, type Outline } from "../core/outline.js";
import { emptyTally, type Peak, type Tally } from "../core/tally.js";
import { reachVerdict } from "../core/verdict.js";
import type { RunEvent } from "../protocol/events.js";
import type { Usage } from "../protocol/messages.js";
import type { Optimum, Replay, Report } from "../protocol/report.js";
import { Campaign } from "./campaign.js";
import { runChecks } from "./checks/run-checks.js";
import { Guidance } from "./guidance.js";
import { type Assignment, asWritten, type OpenedSuite, openSuite, reportHead } from "./open-suite.js";
import type { Pool } from "./pool.js";
import { replaySaved, withReplays } from "./repro/saved.js";
import type { WorkerProcess } from "./worker-process.js";

export interface RunContext {
  readonly pool: Pool;
  readonly freshSeed: number;
  readonly replay: boolean;
  /** The folder or file that `--corpus` named. */
  readonly corpus: string | undefined;
  readonly signal: AbortSignal;
  readonly emit: (event: RunEvent) => void;
}

function inputWords(file: string, { others = [], deployed }: Assignment["overrides"]): string[] {
  const word = (path: string): string => displayPath(path).replace(/^-/, "./-");
  if (!deployed) return [file, ...others].map(word);
  const { contracts, upgrade } = deployed;
  return ["--snapshot", word(file), "--contract", ...contracts, ...(upgrade ? ["--upgrade", word(upgrade)] : [])];
}

function repeatCommand(
  { file, suite, siblings, overrides }: Assignment,
  seed: number,
  cases: number,
  corpus: string | undefined,
): string[] {
  const { steps, auth, invariant, timeout, guide } = overrides;
  const flags = {
    suite: siblings.length > 1 ? suite : undefined,
    seed,
    cases,
    steps: typeof steps === "object" ? steps.join("..=") : steps,
    auth,
    invariant,
    timeout,
    corpus,
  };
  const words = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, String(value)],
  );
  return [
    "squall",
    overrides.pack ?? "run",
    ...inputWords(file, overrides),
    ...words,
    ...(guide === undefined ? [] : [guide ? "--guide" : "--no-guide"]),
  ];
}

/** After an interruption, replays without shrinking whatever was seen and is not yet a finding. */
async function concludeInHaste(campaign: Campaign, assignment: Assignment, pool: Pool, seed: number): Promise<void> {
  let spare: WorkerProcess | undefined;
  for (const inquiry of campaign.inquiries.filter(({ conclusion }) => !conclusion)) {
    const { discovery } = inquiry;
    try {
      if (!spare) await openSuite([(spare = pool.hireSpare())], assignment);
      inquiry.conclusion = await spare.ask("investigate", { seed, discovery });
    } catch {
      inquiry.conclusion = { finding: bareFinding(discovery.sighting), status: "interrupted" };
    }
  }
  campaign.announce();
}

/** After an interruption, the report comes first. */
const forgiving =
  (signal: AbortSignal) =>
  (fault: unknown): [] => {
    if (signal.aborted) return [];
    throw fault;
  };

/** A climb gets as many steps as the search had. */
async function climbAll(
  { objectives }: Outline,
  total: Tally,
  seed: number,
  { pool, signal }: RunContext,
): Promise<Optimum[]> {
  const peaks = signal.aborted ? [] : objectives.flatMap(({ name }) => total.peaks.get(name) ?? []);
  const climb = (peak: Peak, index: number): Promise<Optimum | []> =>
    (pool.workers[index % pool.workers.length] as WorkerProcess)
      .ask("climb", { seed, peak, effort: total.steps })
      .catch(forgiving(signal));
  return (await Promise.all(peaks.map(climb))).flat();
}

/** Asking also brings out a fault that came after a worker's last task. */
async function usagesOf(workers: readonly WorkerProcess[], signal: AbortSignal): Promise<Usage[]> {
  return (await Promise.all(workers.map((worker) => worker.ask("usage", {}).catch(forgiving(signal))))).flat();
}

async function replayFirst(assignment: Assignment, { pool, emit }: RunContext): Promise<Replay[]> {
  const replays = await replaySaved(pool.first, assignment);
  for (const replay of replays) emit({ type: "replayed", replay: asWritten(replay) });
  if (replays.length > 0) await openSuite([pool.first], assignment);
  return replays;
}

export async function runSuite(assignment: Assignment, opened: OpenedSuite, context: RunContext): Promise<Report> {
  const { pool, signal, emit } = context;
  const { outline } = opened;
  const seed = outline.budget.seed ?? context.freshSeed;
  const { watches, settings, addresses, wasm, setup, ...head } = reportHead(assignment, opened);
  const scope = { seed, checks_only: !isSearched(outline) || undefined } as const;
  const { suite, file, notes } = head;
  emit({ type: "suite-started", suite, file, ...scope, settings, addresses, watches, wasm, notes });
  const replays = context.replay ? await replayFirst(assignment, context) : [];
  const guidance = isSearched(outline) ? await Guidance.begin(assignment, outline, seed, context) : undefined;
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  let firstFinding: number | undefined;
  const checked = await runChecks(outline, seed, context);
  const isSearching = isSearched(outline) && (outline.checks.length === 0 || !signal.aborted);

  const campaign = new Campaign({
    workers: pool.workers,
    seed,
    budget: outline.budget,
    start: isSearching ? await pool.first.ask("checkStart", {}) : emptyTally(),
    corpus: guidance?.corpus,
    signal,
    onProgress: (progress) => {
      emit({ type: "progress", ...progress });
    },
    onConclusion: ({ finding, status }) => {
      if (status !== "confirmed" || finding.violation.warning) return;
      firstFinding ??= elapsed();
      emit({ type: "finding", finding });
    },
  });
  if (isSearching) await campaign.run();
  await concludeInHaste(campaign, assignment, pool, seed);

  const { total } = campaign.rounds;
  const conclusions = campaign.inquiries.map(({ conclusion }) => conclusion as Conclusion);
  const optima = await climbAll(outline, total, seed, context);
  const usages = await usagesOf(pool.workers, signal);
  const sum = (values: readonly number[]): number => values.reduce((left, right) => left + right, 0);
  const casesToRepeat = Math.max(
    1,
    total.cases,
    ...checked.map(({ cases }) => cases),
    ...conclusions.map(({ finding }) => (finding.found_in?.case ?? 0) + 1),
  );
  guidance?.store(total, emit);
  const report: Report = {
    ...head,
    ...scope,
    cases_run: total.cases,
    steps_run: total.steps,
    ...reachVerdict(outline, total, conclusions, signal.aborted, checked),
    watches,
    optima,
    ...guidance?.describe(total),
    replays: [],
    settings,
    addresses,
    wasm,
    setup: pool.forks.complete(setup),
    repeat: repeatCommand(assignment, seed, casesToRepeat, guidance?.stored?.file),
    timing: {
      seconds: elapsed(),
      search_seconds: campaign.searchMilliseconds / 1000,
      steps_per_second: campaign.stepsPerSecond,
      first_finding_seconds: firstFinding,
      workers: pool.workers.length,
      peak_worker_memory_bytes: Math.max(0, ...usages.map((usage) => usage.peakMemoryBytes)),
      read_cache: {
        hits: sum(usages.map((it) => it.readCache.hits)),
        misses: sum(usages.map((it) => it.readCache.misses)),
      },
    },
  };
  return asWritten(withReplays(report, replays));
}
