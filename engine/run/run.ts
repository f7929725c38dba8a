import { randomInt } from "node:crypto";
import * as z from "zod";
import type { OnSourceError } from "../contract/code-builder.js";
import type { Target } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { isNamedBy } from "../core/suite/choice.js";
import { searchOptionFields } from "../core/suite/settings.js";
import { suggest, validate } from "../core/validate.js";
import type { RunEvent } from "../protocol/events.js";
import type { Report } from "../protocol/report.js";
import type { Overrides } from "../contract/overrides.js";
import { type ChainFlags, chainFlagFields, openBuilder, withChainApart } from "../chains/registry.js";
import { bailedOut } from "./bail.js";
import { buildCodeOf } from "./built-code.js";
import { SecondBuilds } from "./explain/second-builds.js";
import { failingOn, type FailOnOption, failOnOption } from "./fail-on.js";
import { findTargets, sourceOptionFields, type SourceOptions } from "./find-targets.js";
import { forkServer } from "./fork/fork-input.js";
import { Forks } from "./fork/forks.js";
import { findInputs } from "./inputs.js";
import { type SuiteJob, openSuite } from "./open-suite.js";
import { Pool } from "./pool.js";
import { Placement } from "./repro/placement.js";
import { saveFindings } from "./repro/saved.js";
import { CutShort, type RunContext, runSuite, type SearchedSuite } from "./run-suite.js";
import { shardFrom, shardOption } from "./shards/shard.js";
import { snapshotOptionFields, type SnapshotOptions, snapshotTarget, withTests } from "./snapshot-input.js";
import { type OnSuiteError, SuiteErrors } from "./suite-errors.js";
import { targetsOf } from "./targets.js";
import { TypeCheck } from "./type-check/type-check.js";
import { defaultWorkerCount, workerCount } from "./worker-count.js";
import { Dismissed } from "./worker-process.js";
import { jobsOf } from "./no-suite/suite-jobs.js";
import { SuiteGroups } from "./no-suite/suite-groups.js";

/** The flags of `squall run`. They override what a suite configures. */
export interface RunOptions
  extends
    Omit<Overrides, "chain" | "countsCases" | "mutant" | "only">,
    ChainFlags,
    SnapshotOptions,
    SourceOptions,
    FailOnOption {
  /** For a Wasm or Solidity file that is run with no suite: the pack to apply, in place of the checks that need no model. */
  readonly pack?: "intents";
  /** With that pack: arguments to try first, by function and then by path, in place of those saved beside the Wasm. */
  readonly hints?: Readonly<Record<string, Readonly<Record<string, unknown>>>>;
  /** The default is SQUALL_WORKERS, or else one a core. The number changes nothing but `timing`. */
  readonly workers?: number;
  /** Runs only the suites of this name. */
  readonly suite?: string;
  /** Checks only these invariants and checks. */
  readonly only?: string | readonly string[];
  /** Whether each new finding is saved beside its suite. The command does so by default, and this function does not. */
  readonly save?: boolean;
  /** False leaves out the saved files, which are otherwise replayed first. */
  readonly replay?: boolean;
  /** Stops at the first finding, once it is shrunk. Later suites do not run, and get no report. */
  readonly bail?: boolean;
  /** With `build`, findings also get their contracts' `log!` output, and the lines of refusals that are no traps. */
  readonly verbose?: boolean;
  /** A folder in which guidance keeps its corpus between runs, or one file of such a folder, which is only read. */
  readonly corpus?: string;
  /** Has a `checkpoint` event come now and then, with the report so far. */
  readonly checkpoints?: boolean;
  /** Such as "2/4": the second of four runs that share the cases, and whose reports `merge` makes into one. */
  readonly shard?: string;
  /** Aborting it ends the run early with what has been found. A suite that had not begun gets no report. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
  /** With this, a suite or a file that has an error is told of here, and the run goes on to the next. */
  readonly onSuiteError?: OnSuiteError;
}

export const runOptions = z.strictObject({
  ...searchOptionFields,
  ...chainFlagFields,
  ...snapshotOptionFields,
  ...sourceOptionFields,
  save: z.boolean().optional(),
  replay: z.boolean().optional(),
  bail: z.boolean().optional(),
  checkpoints: z.boolean().optional(),
  verbose: z.boolean().optional(),
  corpus: z.string().min(1, "expected a folder").optional(),
  shard: shardOption.optional(),
  pack: z.literal("intents", 'expected "intents"').optional(),
  hints: z.record(z.string(), z.record(z.string(), z.json())).optional(),
  only: z
    .preprocess((names) => [names].flat(), z.array(z.string("expected a name")).min(1, "expected a name"))
    .optional(),
  focus: z.string().min(1, "expected a handler's name").optional(),
  budget: z.strictObject({ maximize: z.string().optional() }).optional(),
  profile: z.boolean().optional(),
  shortcuts: z.boolean().optional(),
  parameters: z.record(z.string(), z.unknown()).optional(),
  workers: workerCount.optional(),
  suite: z.string().optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onEvent: z.custom<RunOptions["onEvent"]>((value) => typeof value === "function", "expected a function").optional(),
  onSuiteError: z.custom<OnSuiteError>((value) => typeof value === "function", "expected a function").optional(),
  failOn: failOnOption,
});

/** A search with no suite has no number of cases of its own. */
function overridesFor(target: Target, given: Overrides): Overrides {
  const hasOwnBudget = target.kind === "suite" || target.pack !== undefined;
  return hasOwnBudget || given.cases !== undefined || given.countsCases
    ? given
    : { ...given, time: given.time ?? "30s" };
}

async function listSuites(
  pool: Pool,
  targets: readonly Target[],
  given: Overrides,
  errors = new SuiteErrors(pool),
  emit?: RunOptions["onEvent"],
  isWhole = true,
): Promise<SuiteJob[]> {
  const jobs: SuiteJob[] = [];
  for (const target of targets) {
    const listing = jobsOf(pool, target, overridesFor(target, given), isWhole, emit);
    jobs.push(...((await listing.catch((error: unknown) => errors.survive(error, { file: target.file }))) ?? []));
  }
  return jobs;
}

function select(all: readonly SuiteJob[], only: string | undefined): SuiteJob[] {
  const jobs = all.filter(({ suite }) => only === undefined || suite === only);
  if (only === undefined || jobs.length > 0) return jobs;
  throw new SuiteError(
    `there is no suite "${only}". ${suggest(
      only,
      all.map(({ suite }) => suite),
    )}`,
    null,
  );
}

async function declaredIn(files: readonly string[]): Promise<SuiteJob[]> {
  const pool = new Pool(1, () => undefined);
  try {
    return await listSuites(pool, targetsOf(files), {});
  } finally {
    await pool.close();
  }
}

/** Those of these files that declare a suite of this name. */
export const filesWithSuite = async (files: readonly string[], name: string): Promise<string[]> =>
  select(await declaredIn(files), name).map(({ target }) => target.file);

export const suitesIn = async (path: string): Promise<string[]> =>
  (await declaredIn(await findInputs([path]))).map(({ suite }) => suite);

async function* reportsOf(
  all: readonly SuiteJob[],
  suiteName: string | undefined,
  context: RunContext & { readonly types: TypeCheck },
  errors: SuiteErrors,
): AsyncGenerator<Report> {
  // The suite that was asked for may be in a file that did not load.
  const jobs = errors.hasAny ? all.filter(({ suite }) => suite === (suiteName ?? suite)) : select(all, suiteName);
  const invariants = new Set<string>();
  const wanted = jobs[0]?.overrides.only;
  for (const [at, job] of jobs.entries()) {
    if (context.signal.aborted) return;
    try {
      const opened = await openSuite(context.pool.workers, job);
      const declared = [...opened.outline.invariants, ...opened.outline.checks];
      for (const { name } of declared) invariants.add(name);
      if (wanted !== undefined && !declared.some(({ selected }) => selected)) continue;
      const report = await context.types.beside(job, opened, () => runSuite(job, opened, context));
      if (context.bail && report.findings.length > 0) {
        const skipped = jobs.slice(at + 1).map(({ suite }) => suite);
        yield bailedOut(report, skipped);
        return;
      }
      yield report;
    } catch (error) {
      if (error instanceof CutShort) yield error.report;
      await errors.survive(error instanceof CutShort ? error.fault : error, {
        file: job.target.file,
        suite: job.suite,
      });
      if (context.bail && error instanceof CutShort && error.report.findings.length > 0) return;
    }
  }
  const unknown = wanted?.find((it) => ![...invariants].some((name) => isNamedBy(it, name)));
  if (unknown !== undefined && !errors.hasAny)
    throw new SuiteError(`there is no invariant "${unknown}". ${suggest(unknown, [...invariants])}`, null);
}

/**
 * Runs the suites in some files and folders, and gives a report for each.
 * @throws SuiteError for a fault in a suite, its files or the options.
 */
export const run = (paths: string | readonly string[], options: RunOptions = {}): Promise<Report[]> =>
  runWith(paths, options);

/** What goes on from a run's searches while its workers are still there. Such a run repeats with no seed given. */
export type Sequel = (suites: readonly SearchedSuite[], context: RunContext) => Promise<void>;

export async function runWith(
  paths: string | readonly string[],
  options: RunOptions,
  sequel?: Sequel,
): Promise<Report[]> {
  const {
    workers,
    suite,
    signal = new AbortController().signal,
    onEvent,
    onSuiteError,
    failOn,
    save = false,
    replay = true,
    bail = false,
    checkpoints = false,
    corpus,
    shard,
    snapshot,
    snapshots,
    fork,
    headers,
    refresh,
    contracts,
    upgrade,
    pack,
    hints,
    packages,
    build,
    verbose,
    ...flags
  } = validate(runOptions, options, "run");
  const given: Overrides = { ...withChainApart(flags), ...(sequel && { countsCases: true }) };
  const searched: SearchedSuite[] = [];
  if (corpus !== undefined && given.guide === false) {
    throw new SuiteError("a corpus is for guidance, which is turned off. Leave out one of the two options.", null);
  }
  const named = validate(z.array(z.string()), [paths].flat(), "run: paths");
  const inSnapshot = snapshotTarget({ snapshot, fork, contracts, upgrade }, named, { pack, hints });
  const forks = new Forks(forkServer({ fork, headers, refresh }, inSnapshot));
  if (inSnapshot && packages?.length)
    throw new SuiteError("--contract and -p each say what to run. Leave out one.", null);
  const emit = (event: RunEvent): void => onEvent?.(event);
  const builder = openBuilder({ signal, onEvent: emit });
  const onOutput = (text: string): void => emit({ type: "output", text });
  const pool = new Pool(workers ?? defaultWorkerCount(), onOutput, forks, build ? builder : undefined);
  const interrupt = (): void => void pool.interrupt();
  const context = {
    pool,
    signal,
    emit,
    save,
    bail,
    checkpoints,
    corpus,
    shard: shard === undefined ? undefined : shardFrom(shard),
    replay: replay && !given.budget,
    secondBuilds: new SecondBuilds({ build, verbose, signal, onEvent: emit }),
    freshSeed: sequel ? 1 : randomInt(2 ** 32),
    onSearched: sequel && ((it: SearchedSuite) => void searched.push(it)),
    groups: new SuiteGroups(),
    types: new TypeCheck(pool, signal),
  };
  const errors = new SuiteErrors(pool, onSuiteError);
  const reports: Report[] = [];
  const finish = (report: Report): void => {
    reports.push(report);
    emit({ type: "suite-finished", report });
    if (save) saveFindings(report).forEach(emit);
  };
  signal.addEventListener("abort", interrupt);
  try {
    const onError: OnSourceError = (error, file) => errors.survive(error, { file });
    const targets = inSnapshot
      ? [inSnapshot]
      : withTests(await findTargets(named, { packages, build, pack, hints }, builder, onError), {
          snapshot,
          snapshots,
        });
    const hasAllCrates = !packages?.length && !errors.hasAny;
    for (const target of targets) await buildCodeOf(target, pool.first.builder);
    const all = await listSuites(pool, targets, given, errors, emit, suite === undefined);
    const isWhole = suite === undefined && given.only === undefined && hasAllCrates;
    const placement = new Placement(inSnapshot ? [inSnapshot.file] : named, all, { isWhole, replays: context.replay });
    for await (const report of reportsOf(all, suite, { ...context, placement }, errors))
      finish(failingOn(report, failOn));
    // A suite that a shard never came to has no report at all, so each of the others says whether there was one.
    const hasBailed = bail && reports.some(({ findings }) => findings.length > 0);
    if (!(signal.aborted || errors.hasAny || hasBailed)) {
      for (const { shard: part } of reports) if (part) part.finished = true;
    }
    await sequel?.(searched, { ...context, placement });
  } catch (error) {
    if (!(error instanceof Dismissed || (signal.aborted && (error as Error).name === "AbortError"))) throw error;
  } finally {
    signal.removeEventListener("abort", interrupt);
    await Promise.all([pool.close(), context.types.close()]);
  }
  return reports;
}
