import { total as sum } from "../core/values/arithmetic.js";
import type { Corpus } from "../core/guide/corpus.js";
import type { Conclusion } from "../core/search/investigation.js";
import { isSearched } from "../core/suite/outline.js";
import { emptyTally } from "../core/search/tally.js";
import type { ExplainedSample } from "../core/search/trap-samples.js";
import { acceptanceOf } from "../core/verdict/acceptance.js";
import { byCause } from "../core/verdict/causes.js";
import { reachVerdict } from "../core/verdict/verdict.js";
import { withDoubts } from "../core/verdict/with-doubts.js";
import type { RunEvent } from "../protocol/events.js";
import type { Usage } from "../protocol/messages.js";
import type { Optimum, Replay, Report } from "../protocol/report.js";
import { climbAll, concludeInHaste, review, usagesOf } from "./after-search.js";
import { Campaign } from "./campaign.js";
import { withCheckpoints } from "./checkpoints.js";
import { runChecks } from "./checks/run-checks.js";
import { explained, explainTraps } from "./explain/explained.js";
import { FunctionFinder } from "./explain/finding-function.js";
import { withGuardLines } from "./explain/guard-lines.js";
import type { SecondBuilds } from "./explain/second-builds.js";
import { Guidance } from "./guidance.js";
import { mergeProfiles } from "../core/search/profile.js";
import { type SuiteJob, asWritten, type OpenedSuite, reopenSuite, reportHead } from "./open-suite.js";
import type { Pool } from "./pool.js";
import { repeatCommand } from "./repeat-command.js";
import { SuiteBasis } from "./repro/basis/basis.js";
import { Drafts } from "./repro/drafts.js";
import type { Placement } from "./repro/placement.js";
import { replaySaved } from "./repro/replay-saved.js";
import { withBasis } from "./repro/repro-text.js";
import { withReplays } from "./repro/saved.js";
import { budgetOf, measuresOf, type Shard, sourceDigestOf } from "./shards/shard.js";
import { staleWasmDoubts } from "./stale-wasm.js";
import type { SuiteGroups } from "./no-suite/suite-groups.js";

export interface RunContext {
  readonly pool: Pool;
  readonly freshSeed: number;
  readonly replay: boolean;
  readonly bail: boolean;
  readonly placement: Placement;
  readonly groups: SuiteGroups;
  readonly secondBuilds: SecondBuilds;
  /** The folder or file that `--corpus` named. */
  readonly corpus: string | undefined;
  readonly shard: Shard | undefined;
  readonly signal: AbortSignal;
  readonly emit: (event: RunEvent) => void;
  /** Whether to save each finding as soon as it is made, so that it outlives the process. */
  readonly save: boolean;
  readonly checkpoints: boolean;
  /** Told of each suite whose search is over. */
  readonly onSearched?: ((suite: SearchedSuite) => void) | undefined;
}

export interface SearchedSuite {
  readonly job: SuiteJob;
  readonly opened: OpenedSuite;
  readonly report: Report;
  readonly corpus: Corpus | undefined;
}

/** A fault that ended a run which had found something. */
export class CutShort extends Error {
  constructor(
    readonly report: Report,
    readonly fault: unknown,
  ) {
    super("a fault ended the run");
  }
}

async function replayFirst(job: SuiteJob, opened: OpenedSuite, context: RunContext): Promise<Replay[]> {
  const { pool, emit, placement, secondBuilds } = context;
  const replays = await replaySaved(pool.first, job, opened, placement.reprosOf(job, opened), secondBuilds);
  for (const replay of replays) emit({ type: "replayed", replay: asWritten(replay) });
  return replays;
}

/** Readies the workers for the search, and gives the job with what the saved files accept. */
async function afterReplays(
  given: SuiteJob,
  opened: OpenedSuite,
  replays: readonly Replay[],
  { pool, groups }: RunContext,
): Promise<SuiteJob> {
  const known = [...(groups.of(given)?.accepted ?? []), ...replays.flatMap((replay) => replay.accepted ?? [])];
  const job = known.length > 0 ? { ...given, accepted: known.map(acceptanceOf) } : given;
  // Replaying loses the suite that the first worker had open.
  const outdated = known.length > 0 ? pool.workers : replays.length > 0 ? [pool.first] : [];
  await Promise.all(outdated.map((worker) => reopenSuite(worker, job, opened)));
  return job;
}

/** What a report needs besides the search's tally. A checkpoint has only the first two. */
interface Ending {
  readonly conclusions: readonly Conclusion[];
  readonly isInterrupted: boolean;
  readonly optima?: Optimum[];
  readonly callsRun?: string[];
  readonly traps?: readonly ExplainedSample[];
  readonly usages?: readonly Usage[];
}

export async function runSuite(given: SuiteJob, opened: OpenedSuite, context: RunContext): Promise<Report> {
  const { pool, signal, emit, shard, secondBuilds, bail } = context;
  const { outline } = opened;
  const budget = shard ? budgetOf(outline.budget, shard) : outline.budget;
  const seed = budget.seed ?? context.freshSeed;
  const { watches, settings, addresses, wasm, setup, ...head } = reportHead(given, opened);
  const scope = { seed, checks_only: !isSearched(outline) || undefined } as const;
  const passedOver = context.placement.takePassedOver();
  if (passedOver.notes.length > 0) head.notes = [...(head.notes ?? []), ...passedOver.notes];
  const { chain, suite, file, notes } = head;
  emit({ type: "suite-started", chain, suite, file, ...scope, settings, addresses, watches, wasm, notes });
  // Before the search, since a build during it would hide that it ran on the old code.
  const staleWasm = staleWasmDoubts(opened.provenance);
  const replays = context.replay ? await replayFirst(given, opened, context) : [];
  const job = await afterReplays(given, opened, replays, context);
  const guidance = isSearched(outline) ? await Guidance.begin(job, outline, seed, context) : undefined;
  const started = performance.now();
  const elapsed = (): number => (performance.now() - started) / 1000;
  let firstFinding: number | undefined;
  const bailsAt = (results: readonly { findings: readonly unknown[] }[]): boolean =>
    bail && results.some(({ findings }) => findings.length > 0);
  const checked = await runChecks(outline, seed, context);
  const hasBailed = bailsAt(replays) || bailsAt(checked);
  const isSearching = isSearched(outline) && !hasBailed && (outline.checks.length === 0 || !signal.aborted);

  const basis = new SuiteBasis(job, opened);
  const group = context.groups.of(job);
  const functions = new FunctionFinder(opened.provenance);
  const drafts = context.save ? new Drafts({ ...head, settings, addresses, replays }) : undefined;
  const campaign = new Campaign({
    workers: pool.workers,
    seed,
    budget,
    start: isSearching ? await pool.first.ask("checkStart", {}) : emptyTally(),
    corpus: guidance?.corpus,
    signal,
    bail,
    onProgress: (progress) => {
      emit({ type: "progress", ...progress, coverage: guidance?.coverage });
    },
    explain: (shrunk, worker, identity) =>
      explained(
        shrunk,
        (builds) => worker.ask("explainFinding", { identity, builds }),
        secondBuilds,
        opened.provenance,
      ),
    complete: (finding) =>
      withBasis(functions.withFunction(group?.marked(finding) ?? finding), { ...head, settings }, basis),
    onDraft: (draft) => drafts?.save(draft),
    onConclusion: ({ finding, status }, draft) => {
      if (!finding.violation.warning) drafts?.replace(draft, { finding, status });
      if (status !== "confirmed" || finding.violation.warning) return;
      firstFinding ??= elapsed();
      emit({ type: "finding", finding });
    },
  });
  const faults: unknown[] = [];
  const survive = (fault: unknown): [] => {
    if (!signal.aborted) faults.push(fault);
    return [];
  };
  const { total } = campaign.rounds;
  const describe = ({
    conclusions,
    optima = [],
    callsRun = [],
    traps = [],
    usages = [],
    isInterrupted,
  }: Ending): Report => {
    const casesToRepeat = Math.max(
      1,
      total.cases,
      ...checked.map(({ cases }) => cases),
      ...conclusions.map(({ finding }) => (finding.found_in?.case ?? 0) + 1),
    );
    const report: Report = {
      ...head,
      ...scope,
      cases_run: total.cases,
      steps_run: total.steps,
      ...reachVerdict(outline, total, conclusions, isInterrupted, checked, traps),
      watches,
      optima,
      ...guidance?.describe(total, shard ? undefined : group?.reaches),
      call_graph: total.callGraph.length > 0 ? total.callGraph : undefined,
      replays: [],
      settings,
      addresses,
      wasm,
      setup: pool.forks.complete(setup),
      repeat: repeatCommand(job, seed, casesToRepeat, guidance?.stored?.file),
      shard: shard && {
        ...shard,
        measures: measuresOf(total),
        source: sourceDigestOf(opened.sources),
        calls_run: callsRun,
        ...guidance?.describeShard(total),
      },
      timing: {
        seconds: elapsed(),
        search_seconds: campaign.searchMilliseconds / 1000,
        steps_per_second: campaign.stepsPerSecond,
        first_finding_seconds: firstFinding,
        workers: pool.workers.length,
        sandbox: usages[0]?.sandbox,
        peak_worker_memory_bytes: Math.max(0, ...usages.map((usage) => usage.peakMemoryBytes)),
        read_cache: {
          hits: sum(usages.map((it) => it.readCache.hits)),
          misses: sum(usages.map((it) => it.readCache.misses)),
        },
        steps_saved: sum(usages.map((it) => it.stepsSaved)),
        profile: mergeProfiles(usages.map((it) => it.profile)),
      },
    };
    return withReplays(withDoubts(report, [...staleWasm, ...passedOver.doubts]), replays);
  };
  // Shards that share a folder must all begin from the same file, so only their merge adds one.
  const storeCorpus = (): void => (shard ? undefined : guidance?.store(total, emit));
  const checkpoint = (): void => {
    storeCorpus();
    if (!context.checkpoints) return;
    const report = describe({ conclusions: campaign.conclusionsSoFar, isInterrupted: true });
    emit({ type: "checkpoint", report: asWritten(byCause(report)) });
  };
  if (isSearching) await withCheckpoints(campaign.run(), checkpoint).catch((fault: unknown) => faults.push(fault));
  if (faults.length > 0) await pool.dismissWorkers();
  await concludeInHaste(campaign, job, opened, pool, seed);

  const conclusions = campaign.shrinkJobs.map(({ conclusion }) => conclusion as Conclusion);
  const isCutShort = faults.length > 0 || hasBailed || (bail && firstFinding !== undefined);
  const optima = isCutShort ? [] : await climbAll(outline, total, seed, context, survive);
  const isWhole = isSearching && !isCutShort && !signal.aborted;
  const callsRun = isWhole ? await review(outline, total, seed, pool.first).catch(survive) : [];
  const traps = isWhole ? await explainTraps(pool.workers, total, secondBuilds, opened.provenance).catch(survive) : [];
  const usages = await usagesOf(pool.workers, survive);
  storeCorpus();
  const described = describe({
    conclusions,
    optima,
    callsRun,
    traps,
    usages,
    isInterrupted: signal.aborted || faults.length > 0,
  });
  const ungrouped =
    isWhole && faults.length === 0 ? await withGuardLines(described, pool.first, secondBuilds) : described;
  group?.add(ungrouped, guidance?.corpus);
  const whole = asWritten(byCause(ungrouped));
  context.onSearched?.({ job, opened, report: whole, corpus: guidance?.corpus });
  if (faults.length === 0) return whole;
  throw whole.findings.length + whole.warnings.length > 0 ? new CutShort(whole, faults[0]) : faults[0];
}
