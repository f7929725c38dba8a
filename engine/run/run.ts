import { randomInt } from "node:crypto";
import { availableParallelism } from "node:os";
import * as z from "zod";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { positiveCount, searchOptionFields } from "../core/settings.js";
import { suggest, validate } from "../core/validate.js";
import type { RunEvent } from "../protocol/events.js";
import type { Report } from "../protocol/report.js";
import type { Overrides } from "../soroban/build-suite.js";
import { networkOptionFields } from "../soroban/network.js";
import { findInputs, isScript } from "./inputs.js";
import { type Assignment, openSuite } from "./open-suite.js";
import { Pool } from "./pool.js";
import { saveFindings } from "./repro/saved.js";
import { type RunContext, runSuite } from "./run-suite.js";
import { Dismissed } from "./worker-process.js";

const MOST_WORKERS = 256;

/** The flags of `squall run`. They override what a suite configures. */
export interface RunOptions extends Overrides {
  /** The default is one a core. The number changes nothing but `timing`. */
  readonly workers?: number;
  /** Runs only the suites of this name. */
  readonly suite?: string;
  /** Whether each new finding is saved beside its suite. The command does so by default, and this function does not. */
  readonly save?: boolean;
  /** False leaves out the saved files, which are otherwise replayed first. */
  readonly replay?: boolean;
  /** Aborting it ends the run early with what has been found. A suite that had not begun gets no report. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: RunEvent) => void;
}

export const runOptions = z.strictObject({
  ...searchOptionFields,
  auth: networkOptionFields.auth,
  credentials: networkOptionFields.credentials,
  ttl: networkOptionFields.ttl,
  save: z.boolean().optional(),
  replay: z.boolean().optional(),
  invariant: z.string().optional(),
  budget: z.strictObject({ maximize: z.string().optional() }).optional(),
  shortcuts: z.boolean().optional(),
  workers: positiveCount.max(MOST_WORKERS, `expected at most ${MOST_WORKERS}`).optional(),
  suite: z.string().optional(),
  signal: z.instanceof(AbortSignal).optional(),
  onEvent: z.custom<RunOptions["onEvent"]>((value) => typeof value === "function", "expected a function").optional(),
});

async function listSuites(pool: Pool, files: readonly string[], overrides: Overrides): Promise<Assignment[]> {
  const assignments: Assignment[] = [];
  for (const file of files) {
    for (const worker of pool.workers) worker.subject = { title: displayPath(file), declared: [] };
    // Every worker loads it, so that none has its first and slowest load still to do.
    const [names = []] = await Promise.all(pool.workers.map((worker) => worker.ask("list", { file, overrides })));
    const isBare = !isScript(file) && overrides.cases === undefined;
    const own = isBare ? { ...overrides, time: overrides.time ?? "30s" } : overrides;
    assignments.push(...names.map((suite) => ({ file, suite, siblings: names, overrides: own })));
  }
  return assignments;
}

function select(all: readonly Assignment[], only: string | undefined): Assignment[] {
  const assignments = all.filter(({ suite }) => only === undefined || suite === only);
  if (only === undefined || assignments.length > 0) return assignments;
  throw new SuiteError(
    `there is no suite "${only}". ${suggest(
      only,
      all.map(({ suite }) => suite),
    )}`,
    null,
  );
}

/** Those of these files that declare a suite of this name. */
export async function filesWithSuite(files: readonly string[], name: string): Promise<string[]> {
  const pool = new Pool(1, () => undefined);
  try {
    return select(await listSuites(pool, files, {}), name).map(({ file }) => file);
  } finally {
    await pool.close();
  }
}

async function* reportsOf(
  all: readonly Assignment[],
  only: string | undefined,
  context: RunContext,
): AsyncGenerator<Report> {
  const assignments = select(all, only);
  const invariants = new Set<string>();
  const wanted = assignments[0]?.overrides.invariant;
  for (const assignment of assignments) {
    if (context.signal.aborted) return;
    const opened = await openSuite(context.pool.workers, assignment);
    for (const { name } of opened.outline.invariants) invariants.add(name);
    if (wanted === undefined || opened.outline.invariants.some(({ selected }) => selected)) {
      yield runSuite(assignment, opened, context);
    }
  }
  if (wanted !== undefined && !invariants.has(wanted)) {
    throw new SuiteError(`there is no invariant "${wanted}". ${suggest(wanted, [...invariants])}`, null);
  }
}

/**
 * Runs the suites in some files and folders, and gives a report for each.
 * @throws SuiteError for a fault in a suite, its files or the options.
 */
export async function run(paths: string | readonly string[], options: RunOptions = {}): Promise<Report[]> {
  const {
    workers,
    suite,
    signal = new AbortController().signal,
    onEvent,
    save = false,
    replay = true,
    ...overrides
  } = validate(runOptions, options, "run");
  const files = await findInputs(validate(z.array(z.string()), [paths].flat(), "run: paths"));
  const emit = (event: RunEvent): void => onEvent?.(event);
  const pool = new Pool(workers ?? Math.min(availableParallelism(), MOST_WORKERS), (text) => {
    emit({ type: "output", text });
  });
  const interrupt = (): void => void pool.interrupt();
  const context = { pool, signal, emit, replay: replay && !overrides.budget, freshSeed: randomInt(2 ** 32) };
  const reports: Report[] = [];
  signal.addEventListener("abort", interrupt);
  try {
    for await (const report of reportsOf(await listSuites(pool, files, overrides), suite, context)) {
      reports.push(report);
      emit({ type: "suite-finished", report });
      if (save) saveFindings(report).forEach(emit);
    }
  } catch (error) {
    if (!(error instanceof Dismissed)) throw error;
  } finally {
    signal.removeEventListener("abort", interrupt);
    await pool.close();
  }
  return reports;
}
