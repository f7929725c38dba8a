// `squall mutate`: searches the original code, and then scores its suites against mutants of it.
import { createHash } from "node:crypto";
import { displayPath } from "../../core/location.js";
import { validate } from "../../core/validate.js";
import { isSameViolation } from "../../core/verdict/judgement.js";
import { version } from "../../package/info.js";
import type { MutationProgress } from "../../protocol/events.js";
import { type MutantSite, MUTATION_FORMAT, type MutationReport } from "../../protocol/mutation.js";
import { everyFinding } from "../../wording/every-finding.js";
import { asWritten } from "../open-suite.js";
import type { RunContext, SearchedSuite } from "../run-suite.js";
import { runWith } from "../run.js";
import { shardFrom, sourceDigestOf } from "../shards/shard.js";
import { defaultWorkerCount } from "../worker-count.js";
import { chooseCode, chooseMutants, codeOf } from "./choose-mutants.js";
import { combined } from "./combine.js";
import { mutateSuite, type SuiteResult } from "./mutate-suite.js";
import { DEFAULT_EFFORT, type MutateOptions, mutateOptions, searchOptionsOf } from "./options.js";
import { requireGreen } from "./require-green.js";
import { withScores } from "./scores.js";

/** What a run has come to so far. */
interface Outcome {
  suites: readonly SearchedSuite[];
  wasm: MutationReport["wasm"];
  all: readonly MutantSite[];
  /** Those of this shard, each with its results by the places of the suites. */
  readonly tried: Map<MutantSite, Map<number, SuiteResult>>;
}

function repeatCommand(paths: readonly string[], options: MutateOptions): string[] {
  const {
    suite,
    seed,
    cases,
    steps,
    auth,
    timeout,
    effort,
    snapshot,
    snapshots,
    packages,
    kinds,
    functions,
    wasm,
    contracts,
  } = options;
  const flags = {
    suite,
    seed,
    cases,
    steps: typeof steps === "object" ? steps.join("..=") : steps,
    auth,
    timeout,
    effort,
    snapshot,
  };
  const lists = { package: packages, kind: kinds, function: functions, wasm, contract: contracts };
  return [
    "squall",
    "mutate",
    ...paths.map((path) => (displayPath(path) || ".").replace(/^-/, "./-")),
    ...Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
    ...Object.entries(lists).flatMap(([name, values = []]) => values.flatMap((value) => [`--${name}`, value])),
    ...(snapshots === false ? ["--no-snapshots"] : []),
  ];
}

function describeSuite({ job, report }: SearchedSuite): MutationReport["suites"][number] {
  const { suite: name, file, location, seed, cases_run, addresses } = report;
  const invariants = report.invariants
    .filter(({ kind }) => kind === undefined)
    .map((it) => ({ name: it.name, location: it.location }));
  const found = everyFinding(report.findings).map(({ violation: { source, subject } }) =>
    subject ? `${source} in ${subject}` : source,
  );
  return {
    name,
    file,
    location,
    seed,
    cases_run,
    invariants,
    addresses,
    set_aside: job.target.kind !== "suite" && found.length > 0 ? found : undefined,
  };
}

/** Shards may be merged only if they agree on all that a mutant's result depends on. */
function basisOf({ suites, all }: Outcome, effort: number): string {
  const searches = suites.map(({ report, opened }) => [
    report.suite,
    report.seed,
    report.cases_run,
    report.steps_run,
    sourceDigestOf(opened.sources),
  ]);
  return createHash("sha256")
    .update(JSON.stringify([version, searches, effort, all.map(({ id }) => id)]))
    .digest("hex");
}

async function tryAll(outcome: Outcome, options: MutateOptions, context: RunContext): Promise<void> {
  const { suites } = outcome;
  const { effort = DEFAULT_EFFORT, shard = "1/1", onEvent } = options;
  if (context.signal.aborted) return;
  suites.forEach(requireGreen);
  outcome.wasm = chooseCode(suites, options);
  outcome.all = await chooseMutants(outcome.wasm, suites, options, context);
  const isInterrupted = (): boolean => context.signal.aborted;
  const { index, of } = shardFrom(shard);
  for (const site of outcome.all.filter((_, at) => at % of === index - 1)) outcome.tried.set(site, new Map());
  for (const [at, suite] of suites.entries()) {
    const hashes = codeOf(suite)
      .map(({ hash }) => hash)
      .filter((hash) => outcome.wasm.some((it) => it.hash === hash));
    // Squall's own suites for the same contracts differ only in where they begin, so one kill will do.
    const isOpen = (results: ReadonlyMap<number, SuiteResult>): boolean =>
      suite.job.target.kind === "suite" || ![...results.values()].some(({ status }) => status === "killed");
    const mutants = [...outcome.tried]
      .filter(([{ hash }, results]) => hashes.includes(hash) && isOpen(results))
      .map(([site]) => site);
    if (mutants.length === 0 || isInterrupted()) continue;
    const onProgress = (progress: MutationProgress): void => onEvent?.({ type: "mutating", ...progress });
    const results = await mutateSuite(suite, mutants, { hashes, effort, onProgress }, context);
    for (const [site, own] of outcome.tried) {
      const result = results.get(site.id);
      if (result) own.set(at, result);
    }
  }
}

/**
 * Puts faults into the Wasm that some suites use, one at a time, and says which of them the suites notice. It saves nothing.
 * @throws SuiteError if a suite does not hold on the original code, or if that cannot be mutated.
 */
export async function mutate(paths: string | readonly string[], given: MutateOptions = {}): Promise<MutationReport> {
  const started = performance.now();
  const options = validate(mutateOptions, given, "mutate");
  const { effort = DEFAULT_EFFORT, shard } = options;
  const outcome: Outcome = { suites: [], wasm: [], all: [], tried: new Map() };
  await runWith(paths, searchOptionsOf(options), (suites, context) => {
    outcome.suites = suites;
    return tryAll(outcome, options, context);
  });
  const tried = [...outcome.tried].filter(([, results]) => results.size > 0);
  const violations = tried.flatMap(([, results]) =>
    [...results].flatMap(([suite, it]) => it.violations.map((finding) => ({ ...finding, suite }))),
  );
  return asWritten(
    withScores({
      format: MUTATION_FORMAT,
      version,
      suites: outcome.suites.map(describeSuite),
      wasm: outcome.wasm,
      mutants: tried.map(([site, results]) => combined(site, results)),
      total: outcome.all.length,
      violations: violations.filter((it, at) => violations.findIndex((other) => isSameViolation(it, other)) === at),
      incomplete: options.signal?.aborted ? "the run was interrupted" : undefined,
      shard: shard === undefined ? undefined : { ...shardFrom(shard), basis: basisOf(outcome, effort) },
      repeat: repeatCommand([paths].flat(), options),
      timing: { seconds: (performance.now() - started) / 1000, workers: options.workers ?? defaultWorkerCount() },
    }),
  );
}
