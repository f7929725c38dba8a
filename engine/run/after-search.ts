// What is asked of the workers once a suite's search is over.
import { bareFinding } from "../core/search/investigation.js";
import { handlerTally, noteSlip, type Peak, type Tally, timesEnded } from "../core/search/tally.js";
import type { Outline } from "../core/suite/outline.js";
import type { Usage } from "../protocol/messages.js";
import type { Doubt, Optimum } from "../protocol/report.js";
import type { Campaign } from "./campaign.js";
import { type OpenedSuite, reopenSuite, type SuiteJob } from "./open-suite.js";
import type { Pool } from "./pool.js";
import type { WorkerProcess } from "./worker-process.js";

/** After an interruption, replays without shrinking whatever was seen and is not yet a finding. */
export async function concludeInHaste(
  campaign: Campaign,
  job: SuiteJob,
  opened: OpenedSuite,
  pool: Pool,
  seed: number,
): Promise<void> {
  let spare: WorkerProcess | undefined;
  for (const inquiry of campaign.shrinkJobs.filter(({ conclusion }) => !conclusion)) {
    const { discovery } = inquiry;
    try {
      if (!spare) await reopenSuite((spare = pool.hireSpare()), job, opened);
      inquiry.conclusion = (await spare.ask("investigate", { seed, discovery })).result;
    } catch {
      // It may be running other code than the one that was searched.
      await spare?.dismiss();
      inquiry.conclusion = { finding: bareFinding(discovery.sighting), status: "interrupted" };
    }
  }
  campaign.announce();
}

/** Notes a fault. After one, the report comes first. */
type Survive = (fault: unknown) => [];

/** A climb gets as many steps as the search had. */
export async function climbAll(
  { objectives }: Outline,
  total: Tally,
  seed: number,
  { pool, signal }: { readonly pool: Pool; readonly signal: AbortSignal },
  survive: Survive,
): Promise<Optimum[]> {
  const peaks = signal.aborted ? [] : objectives.flatMap(({ name }) => total.peaks.get(name) ?? []);
  const climb = (peak: Peak, index: number): Promise<Optimum | []> =>
    (pool.workers[index % pool.workers.length] as WorkerProcess)
      .ask("climb", { seed, peak, effort: total.steps })
      .catch(survive);
  return (await Promise.all(peaks.map(climb))).flat();
}

/** Adds the suite's slips to the tally, and gives the keys of the calls in its source that ran. */
export async function review(outline: Outline, total: Tally, seed: number, worker: WorkerProcess): Promise<string[]> {
  // A variable that is known to change says more than a case that goes another way.
  const isKnown = [...total.slips.values()].some(({ kind }) => kind === "state_outside_ghosts");
  const transcripts = isKnown ? [] : total.transcripts;
  const { doubts, callsRun } = await worker.ask("review", { seed, code: total.code, transcripts });
  // A violation cuts its handler short, and takes its invariant out of later cases.
  const isViolated = [...total.sightings.values()].some(({ violation }) => !violation.warning);
  // A handler that never succeeded has a doubt of its own, and its calls need none.
  const isToldOf = ({ source }: Doubt): boolean =>
    outline.handlers.some(
      ({ name, expect }) => name === source && !expect && timesEnded(handlerTally(total, name), "success") === 0,
    );
  for (const doubt of doubts)
    if (doubt.kind !== "call_never_ran" || !(isViolated || isToldOf(doubt))) noteSlip(total, doubt);
  return callsRun;
}

/** Asking also brings out a fault that came after a worker's last task. */
export async function usagesOf(workers: readonly WorkerProcess[], survive: Survive): Promise<Usage[]> {
  return (await Promise.all(workers.map((worker) => worker.ask("usage", {}).catch(survive)))).flat();
}
