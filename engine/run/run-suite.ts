import { isDeepStrictEqual } from "node:util";
import { SuiteError } from "../core/errors.js";
import { bareFinding, type Conclusion } from "../core/investigation.js";
import { displayPath } from "../core/location.js";
import type { Outline } from "../core/outline.js";
import type { Peak, Tally } from "../core/tally.js";
import { reachVerdict } from "../core/verdict.js";
import { version } from "../package/info.js";
import type { RunEvent } from "../protocol/events.js";
import type { Tasks, Usage } from "../protocol/messages.js";
import { type Optimum, type Report, REPORT_FORMAT } from "../protocol/report.js";
import type { Overrides } from "../soroban/build-suite.js";
import { Campaign } from "./campaign.js";
import type { Pool } from "./pool.js";
import type { WorkerProcess } from "./worker-process.js";

export interface Assignment {
  readonly file: string;
  readonly suite: string;
  /** Whether the file has other suites, so that a repeat command must name this one. */
  readonly hasSiblings: boolean;
  readonly overrides: Overrides;
}

export interface RunContext {
  readonly pool: Pool;
  readonly freshSeed: number;
  readonly signal: AbortSignal;
  readonly emit: (event: RunEvent) => void;
}

export type OpenedSuite = Tasks["open"]["output"];

/** Runs the suite's set-up in each worker. */
export async function openSuite(
  workers: readonly WorkerProcess[],
  { file, suite, overrides }: Assignment,
): Promise<OpenedSuite> {
  const title = `suite "${suite}" in ${displayPath(file)}`;
  const open = async (worker: WorkerProcess): Promise<OpenedSuite> => {
    worker.subject = { title, declared: [] };
    const opened = await worker.ask("open", { file, suite, overrides });
    const { handlers, invariants, watches, measures, objectives } = opened.outline;
    worker.subject = { title, declared: [...handlers, ...invariants, ...watches, ...measures, ...objectives] };
    return opened;
  };
  const [first, ...others] = (await Promise.all(workers.map(open))) as [OpenedSuite, ...OpenedSuite[]];
  if (others.every((other) => isDeepStrictEqual(other, first))) return first;
  const advice = "Use neither the real clock nor Math.random in it.";
  throw new SuiteError(`${title} is nondeterministic: its set-up came out differently in two workers. ${advice}`, null);
}

function repeatCommand({ file, suite, hasSiblings, overrides }: Assignment, seed: number, cases: number): string[] {
  const { steps, auth, invariant, timeout } = overrides;
  const flags = {
    suite: hasSiblings ? suite : undefined,
    seed,
    cases,
    steps: typeof steps === "object" ? steps.join("..=") : steps,
    auth,
    invariant,
    timeout,
  };
  const words = Object.entries(flags).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, String(value)],
  );
  return ["squall", "run", displayPath(file).replace(/^-/, "./-"), ...words];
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

export async function runSuite(assignment: Assignment, opened: OpenedSuite, context: RunContext): Promise<Report> {
  const { pool, signal, emit } = context;
  const { outline, provenance } = opened;
  const { addresses, wasm, setup } = provenance;
  const seed = outline.budget.seed ?? context.freshSeed;
  const settings = { ...outline.settings, ...provenance.settings };
  const heading = { suite: assignment.suite, file: displayPath(assignment.file), seed };
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  let firstFinding: number | undefined;

  emit({ type: "suite-started", ...heading, settings, addresses });
  const campaign = new Campaign({
    workers: pool.workers,
    seed,
    budget: outline.budget,
    start: await (pool.workers[0] as WorkerProcess).ask("checkStart", {}),
    signal,
    onProgress: (progress) => {
      emit({ type: "progress", ...progress });
    },
    onConclusion: ({ finding, status }) => {
      if (status !== "confirmed") return;
      firstFinding ??= elapsed();
      emit({ type: "finding", finding });
    },
  });
  await campaign.run();
  await concludeInHaste(campaign, assignment, pool, seed);

  const { total } = campaign.rounds;
  const conclusions = campaign.inquiries.map(({ conclusion }) => conclusion as Conclusion);
  const optima = await climbAll(outline, total, seed, context);
  const usages = await usagesOf(pool.workers, signal);
  const sum = (values: readonly number[]): number => values.reduce((left, right) => left + right, 0);
  const casesToRepeat = Math.max(
    1,
    total.cases,
    ...conclusions.map(({ finding }) => (finding.found_in?.case ?? 0) + 1),
  );
  const searchSeconds = campaign.searchMilliseconds / 1000;
  const report: Report = {
    format: REPORT_FORMAT,
    version,
    ...heading,
    cases_run: total.cases,
    steps_run: total.steps,
    ...reachVerdict(outline, total, conclusions, signal.aborted),
    watches: outline.watches.map(({ name, limit, invariant, unit, decimals }) => ({
      name,
      limit,
      invariant,
      unit,
      decimals,
    })),
    optima,
    replays: [],
    settings,
    addresses,
    wasm,
    setup,
    repeat: repeatCommand(assignment, seed, casesToRepeat),
    timing: {
      seconds: elapsed(),
      search_seconds: searchSeconds,
      steps_per_second: searchSeconds > 0 ? Math.round(total.steps / searchSeconds) : 0,
      first_finding_seconds: firstFinding,
      workers: pool.workers.length,
      peak_worker_memory_bytes: Math.max(0, ...usages.map((usage) => usage.peakMemoryBytes)),
      read_cache: {
        hits: sum(usages.map((it) => it.readCache.hits)),
        misses: sum(usages.map((it) => it.readCache.misses)),
      },
    },
  };
  // A program gets just what the file would hold, with no undefined fields.
  return JSON.parse(JSON.stringify(report)) as Report;
}
