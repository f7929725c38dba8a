import type { WithNeeds } from "../contract/explainer.js";
import type { Corpus } from "../core/guide/corpus.js";
import type { Conclusion } from "../core/search/investigation.js";
import { type Batch, type Discovery, NO_LESSONS, Rounds } from "../core/search/rounds.js";
import type { Budget } from "../core/suite/settings.js";
import type { Tally } from "../core/search/tally.js";
import type { Progress } from "../protocol/events.js";
import type { Finding } from "../protocol/report.js";
import { jobsUntilFinding } from "./bail.js";
import { Dismissed, type WorkerProcess } from "./worker-process.js";

/** Long enough that messages cost little, and short enough that workers finish together. */
const BATCH_MILLISECONDS = 40;

export interface CampaignPlan {
  readonly workers: readonly WorkerProcess[];
  readonly seed: number;
  readonly budget: Budget;
  readonly start: Tally;
  readonly corpus: Corpus | undefined;
  readonly signal: AbortSignal;
  /** Whether to stop at the first finding. */
  readonly bail: boolean;
  readonly onProgress: (progress: Progress) => void;
  /** Gives a conclusion with what second builds add to it. The search goes on meanwhile. */
  readonly explain: (shrunk: WithNeeds<Conclusion>, worker: WorkerProcess, identity: string) => Promise<Conclusion>;
  /** Adds to a finding what only the parent knows. */
  readonly complete: (finding: Finding) => Finding;
  /** Told of each violation before it is shrunk, and before any progress counts it. */
  readonly onDraft: (draft: Finding) => void;
  /** Called in the order of discovery. */
  readonly onConclusion: (conclusion: Conclusion, draft: Finding | undefined) => void;
}

export interface ShrinkJob {
  readonly discovery: Discovery;
  /** A violation is played again before it is shrunk, so that there is a finding whatever befalls the shrinking. */
  retracing?: "asked" | "done";
  draft?: Finding;
  worker?: WorkerProcess;
  /** Its conclusion, while that waits to be explained. */
  shrunk?: Conclusion;
  conclusion?: Conclusion;
  /** When its worker turned to it, and when it had done. */
  began?: number;
  ended?: number;
}

/** A warning is never saved. */
const needsDraft = ({ discovery: { sighting }, retracing }: ShrinkJob): boolean =>
  retracing !== "done" && !sighting.violation.warning;

/** Keeps workers busy with one suite's cases and with shrinking what they find. Timing here affects no result. */
export class Campaign {
  readonly shrinkJobs: ShrinkJob[];
  readonly rounds: Rounds;
  /** Until the last batch, less the share of that time which went on shrinking. */
  searchMilliseconds = 0;
  private readonly started = performance.now();
  private readonly played = { cases: 0, milliseconds: 0 };
  private readonly inHand = new Set<Promise<void>>();
  private announced = 0;
  private handedOut = 0;
  private isOver = false;

  constructor(private readonly plan: CampaignPlan) {
    this.rounds = new Rounds(plan.start, plan.budget.cases, plan.corpus);
    const lessons = NO_LESSONS;
    this.shrinkJobs = [...plan.start.sightings.values()].map((sighting) => ({ discovery: { sighting, lessons } }));
  }

  /** After an interruption or a fault, some inquiries may be left without a conclusion. */
  async run(): Promise<void> {
    try {
      this.dispatch();
      while (this.inHand.size > 0) {
        await Promise.race(this.inHand);
        this.dispatch();
        this.plan.onProgress(this.progress);
        this.announce();
      }
    } finally {
      this.isOver = true;
      const kept = this.jobsOfBail;
      if (kept) this.shrinkJobs.length = kept.length;
      for (const job of this.shrinkJobs) {
        job.conclusion ??= job.shrunk;
        if (job.draft) job.conclusion ??= { finding: job.draft, status: "confirmed" };
      }
      this.announce();
      if (!kept) this.shrinkJobs.push(...this.rounds.salvage().map((discovery) => ({ discovery })));
    }
  }

  get stepsPerSecond(): number {
    return this.searchMilliseconds > 0 ? Math.round((1000 * this.rounds.total.steps) / this.searchMilliseconds) : 0;
  }

  /** A violation that is still being shrunk is given as its case met it. */
  get conclusionsSoFar(): Conclusion[] {
    return this.shrinkJobs.flatMap(
      ({ conclusion, draft }) => conclusion ?? (draft ? { finding: draft, status: "confirmed" as const } : []),
    );
  }

  announce(): void {
    for (const job of this.shrinkJobs.slice(this.announced)) {
      if (!job.conclusion) return;
      const { finding, status } = job.conclusion;
      if (status === "confirmed") job.conclusion = { finding: this.plan.complete(finding), status };
      this.announced++;
      this.plan.onConclusion(job.conclusion, job.draft);
    }
  }

  /** Once there is a finding to stop at, the only jobs that are still wanted. */
  private get jobsOfBail(): ShrinkJob[] | undefined {
    return this.plan.bail ? jobsUntilFinding(this.shrinkJobs) : undefined;
  }

  private get progress(): Progress {
    const { cases, steps } = this.rounds.total;
    const { budget } = this.plan;
    const elapsed = performance.now() - this.started;
    const violations = this.shrinkJobs.filter((it) => !it.discovery.sighting.violation.warning && !needsDraft(it));
    return {
      cases,
      steps,
      seconds: elapsed / 1000,
      stepsPerSecond: this.stepsPerSecond,
      done: Math.min(1, Math.max(cases / budget.cases, elapsed / budget.milliseconds)),
      violations: violations.length,
      shrinking: violations.filter((job) => !job.shrunk).length,
    };
  }

  private dispatch(): void {
    const { workers, signal, budget } = this.plan;
    if (signal.aborted) return;
    const isShrinking = (worker: WorkerProcess): boolean =>
      this.shrinkJobs.some((it) => it.worker === worker && !it.shrunk);
    const free = (): WorkerProcess[] =>
      workers.filter((it) => !isShrinking(it)).sort((a, b) => a.tasksInHand - b.tasksInHand);
    const { jobsOfBail } = this;
    const jobs = jobsOfBail ?? this.shrinkJobs;
    for (const job of jobs.filter(needsDraft)) {
      const [worker] = job.retracing ? [] : free();
      if (worker) this.track(this.retrace(worker, job));
    }
    // What the batches in hand turn up must not have to wait behind a long shrinking for its own draft.
    if (this.shrinkJobs.some(({ retracing }) => retracing === "asked")) return;
    // Whatever has been handed out is played to its end, so a time limit leaves no hole among the cases.
    const isTimeUp = this.handedOut >= budget.leastCases && performance.now() - this.started >= budget.milliseconds;
    const isSearching = !jobsOfBail && !isTimeUp && this.rounds.remaining > 0;
    // A few slow shrinkings could otherwise take all the time that the search was given.
    const searchers = isSearching ? Math.floor(workers.length / 2) : 0;
    for (const job of jobs) {
      const [worker] = job.worker || free().length <= searchers ? [] : free();
      if (worker) this.track(this.investigate(worker, job));
    }
    if (!isSearching) return;
    const caseMilliseconds = this.played.cases > 0 ? this.played.milliseconds / this.played.cases : Infinity;
    // With a second batch in hand, a worker never waits for the parent.
    const depth = caseMilliseconds < BATCH_MILLISECONDS * 2 ? 2 : 1;
    for (let [worker] = free(); worker && worker.tasksInHand < depth; [worker] = free()) {
      const fairShare = this.rounds.remaining / (workers.length * 2);
      const batch = this.rounds.take(
        Math.max(1, Math.round(Math.min(BATCH_MILLISECONDS / caseMilliseconds, fairShare))),
      );
      if (!batch) return;
      this.handedOut += batch.count;
      this.track(this.search(worker, batch));
    }
  }

  private track(work: Promise<void>): void {
    const tracked = work.then(
      () => void this.inHand.delete(tracked),
      (fault: unknown) => {
        if (!(fault instanceof Dismissed)) throw fault;
        this.inHand.delete(tracked);
      },
    );
    // Only the first fault is awaited. The rest follow from it.
    tracked.catch(() => undefined);
    this.inHand.add(tracked);
  }

  private async search(worker: WorkerProcess, batch: Batch): Promise<void> {
    const { tally, complete, milliseconds } = await worker.ask("search", { seed: this.plan.seed, batch });
    if (this.isOver) return;
    const now = performance.now();
    // An inquiry waits behind the batches that its worker already had.
    for (const job of this.shrinkJobs) if (job.worker === worker && !job.ended) job.began = now;
    const shrinking = this.shrinkJobs.reduce((total, { began = now, ended = now }) => total + ended - began, 0);
    this.searchMilliseconds = now - this.started - shrinking / this.plan.workers.length;
    if (!complete) {
      this.rounds.abandon(batch, tally);
      return;
    }
    this.played.cases += batch.count;
    this.played.milliseconds += milliseconds;
    this.shrinkJobs.push(...this.rounds.finish(batch, tally).map((discovery) => ({ discovery })));
  }

  private async retrace(worker: WorkerProcess, job: ShrinkJob): Promise<void> {
    job.retracing = "asked";
    const { finding, status } = await worker.ask("retrace", { seed: this.plan.seed, discovery: job.discovery });
    job.retracing = "done";
    if (this.isOver || status !== "confirmed") return;
    job.draft = this.plan.complete(finding);
    this.plan.onDraft(job.draft);
  }

  private async investigate(worker: WorkerProcess, job: ShrinkJob): Promise<void> {
    job.worker = worker;
    job.began = performance.now();
    const shrunk = await worker.ask("investigate", { seed: this.plan.seed, discovery: job.discovery });
    job.shrunk = shrunk.result;
    job.ended = performance.now();
    this.track(this.explain(worker, job, shrunk));
  }

  private async explain(worker: WorkerProcess, job: ShrinkJob, shrunk: WithNeeds<Conclusion>): Promise<void> {
    const conclusion = await this.plan.explain(shrunk, worker, job.discovery.sighting.identity);
    job.conclusion ??= conclusion;
  }
}
