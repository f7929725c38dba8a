// Tries some mutants against one suite.
import { assignmentOf } from "../../core/mutation/case-plans.js";
import { type TrialResult, unscored } from "../../core/mutation/mutant-trial.js";
import type { MutationProgress } from "../../protocol/events.js";
import type { MutantSite } from "../../protocol/mutation.js";
import { everyFinding } from "../../wording/every-finding.js";
import { NEVER_REFUSED } from "../../wording/mutation.js";
import { reopenSuite } from "../open-suite.js";
import type { RunContext, SearchedSuite } from "../run-suite.js";
import { Stuck, type WorkerProcess } from "../worker-process.js";
import { shareOut } from "./share-out.js";
import { surveySuite } from "./survey-suite.js";

export interface SuiteResult extends TrialResult {
  /** The exported functions through which the suite reached it. */
  readonly functions: readonly string[];
}

export interface SuiteTerms {
  /** The code to watch, which is the same whichever mutants are tried. */
  readonly hashes: readonly string[];
  readonly effort: number;
  readonly onProgress: (progress: MutationProgress) => void;
}

function whyUninfected({ kind }: MutantSite): string {
  return kind === "guard" ? NEVER_REFUSED : "no call came to the value at which it differs";
}

/** After an interruption, some have no result. */
export async function mutateSuite(
  searched: SearchedSuite,
  mutants: readonly MutantSite[],
  { hashes, effort, onProgress }: SuiteTerms,
  context: RunContext,
): Promise<Map<string, SuiteResult>> {
  const { job, opened, report } = searched;
  const { pool, signal } = context;
  const results = new Map<string, SuiteResult>();
  const tell = (stage: MutationProgress["stage"], done: number, total: number): void => {
    const counted = (status: string): number => [...results.values()].filter((it) => it.status === status).length;
    onProgress({ suite: job.suite, stage, done, total, killed: counted("killed"), survived: counted("survived") });
  };
  await Promise.all(pool.workers.map((worker) => reopenSuite(worker, job, opened)));
  const { meetings, functions, inSetUp } = await surveySuite(searched, hashes, context, (done, total) =>
    tell("surveying", done, total),
  );
  const known = everyFinding(report.findings).map(({ violation }) => violation);

  async function tryMutant(site: MutantSite, worker: WorkerProcess): Promise<TrialResult | undefined> {
    const { id, hash } = site;
    const assignment = assignmentOf(meetings.get(id) ?? []);
    const isOfSetUp = assignment.kept.length === 0;
    if (!functions.has(id)) return unscored("unreached", "no call reached it");
    if (isOfSetUp && !inSetUp.has(id)) return unscored("no_difference", whyUninfected(site));
    const terms = {
      ...assignment,
      mutant: id,
      seed: report.seed,
      effort,
      known,
      reportsViolations: job.target.kind === "suite",
    };
    try {
      return await worker.ask("tryMutant", { hash, terms, isOfSetUp });
    } catch (fault) {
      if (!(fault instanceof Stuck)) throw fault;
      await reopenSuite(pool.replace(worker), job, opened);
      return unscored("traps", "the suite's code does not return on it");
    }
  }

  await shareOut(mutants, pool, signal, async (site, worker) => {
    const result = await tryMutant(site, worker);
    if (result) results.set(site.id, { ...result, functions: [...(functions.get(site.id) ?? [])].sort() });
    tell("trying", results.size, mutants.length);
  });
  return results;
}
