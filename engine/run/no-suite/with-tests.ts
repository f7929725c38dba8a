// Contracts that have tests get several plans: Squall's own, and one from each of a few states that the tests left.
import type { SetupPlan } from "../../contract/set-up-plan.js";
import type { ContractsTarget, PlannedTarget, ReadyTarget, Target } from "../../contract/target.js";
import type { SiftedTests, SkippedTest, TestSource } from "../../contract/test-states.js";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { chooseStates, type ScoutedState, shareFunctions } from "../../infer/set-up/tests/choose-plans.js";
import type { RunEvent } from "../../protocol/events.js";
import type { Note } from "../../protocol/report.js";
import { planned, tryPlanning } from "../targets.js";
import type { WorkerProcess } from "../worker-process.js";
import { testNotes } from "./test-notes.js";
import type { Pool } from "../pool.js";
import type { Fault, Tasks } from "../../protocol/messages.js";

export interface PlannedWithTests {
  /** The one with Squall's own plan comes first, unless tests have every contract for which that is stuck. */
  readonly targets: readonly ReadyTarget[];
  readonly notes: readonly Note[];
}

export function testSourceOf(target: Target): TestSource | undefined {
  if (target.kind !== "contracts" || target.plan || target.pack || target.snapshot === false) return undefined;
  const { snapshot, workspace } = target;
  return snapshot === undefined ? workspace && { workspace } : { snapshot };
}

/** Each worker takes the next task when it is free. The results are in the tasks' order. */
async function inTurns<T>(
  workers: readonly WorkerProcess[],
  tasks: readonly ((worker: WorkerProcess) => Promise<T>)[],
): Promise<T[]> {
  const results: T[] = [];
  const queue = tasks.entries();
  const work = async (worker: WorkerProcess): Promise<void> => {
    for (const [at, task] of queue) results[at] = await task(worker);
  };
  await Promise.all(workers.map(work));
  return results;
}

type Candidate = SiftedTests["states"][number];
type Scouting = Tasks["scoutState"]["output"];

class TestPlanner {
  private readonly skipped: SkippedTest[] = [];

  constructor(
    private readonly pool: Pool,
    private readonly target: ContractsTarget,
    private readonly emit: ((event: RunEvent) => void) | undefined,
  ) {}

  async plan(source: TestSource, sharesFunctions: boolean): Promise<PlannedWithTests> {
    const { pool, target, skipped } = this;
    for (const worker of pool.workers) worker.subject = { title: displayPath(target.file), declared: [] };
    this.tell("reading the tests' snapshots");
    const sifted = await pool.first.ask("sift", { target, source });
    if ("refusal" in sifted) throw new SuiteError(sifted.refusal.message, null);
    skipped.push(...sifted.skipped);
    const { own, scouted } = await this.learnAndScout(sifted.states);
    const chosen = await this.learnFromBest(own, scouted);
    const [unfit] = "snapshot" in source ? skipped : [];
    if (unfit) throw new SuiteError(`${unfit.file} ${unfit.reason}`, null);

    const functionsOf = (code: string): readonly string[] => sifted.functions.get(code) ?? [];
    const plans = chosen.length > 0 && sharesFunctions ? shareFunctions(own, chosen, functionsOf) : [own, ...chosen];
    const tests = chosen.flatMap(({ state }) => state?.test ?? []);
    return {
      targets: plans.map((plan) => ({ ...target, plan: { ...plan, reach: undefined } })),
      notes: testNotes(sifted, skipped, tests),
    };
  }

  /** One worker learns Squall's own plan, while the others look at the states. */
  private async learnAndScout(
    states: readonly Candidate[],
  ): Promise<{ own: SetupPlan; scouted: (Candidate & ScoutedState)[] }> {
    const { pool, target, emit } = this;
    const learnOwn = async (worker: WorkerProcess): Promise<SetupPlan> => {
      const ready = await tryPlanning(worker, target, emit, states.length > 0);
      if (ready instanceof SuiteError) throw ready;
      return (ready as PlannedTarget).plan;
    };
    const scouts = states.map((it) => (worker: WorkerProcess) => worker.ask("scoutState", { target, state: it.state }));
    const [own, ...reaches] = await inTurns<SetupPlan | Scouting>(pool.workers, [learnOwn, ...scouts]);
    const scouted = states.flatMap((it, at) => {
      const reach = reaches[at] as Scouting;
      return "refusal" in reach ? this.skip(it, reach.refusal) : { ...it, reach };
    });
    return { own: own as SetupPlan, scouted };
  }

  /** If nothing comes of the best, the next best are tried. */
  private async learnFromBest(own: SetupPlan, scouted: readonly (Candidate & ScoutedState)[]): Promise<SetupPlan[]> {
    const best = chooseStates(own, scouted);
    const learners = best.map(({ state }) => (worker: WorkerProcess) => {
      this.tell(`going on from ${state.test}`);
      return worker.ask("learnFromState", { target: this.target, state });
    });
    const learned = await inTurns(this.pool.workers, learners);
    const plans = learned.flatMap((it, at) => ("refusal" in it ? this.skip(best[at] as Candidate, it.refusal) : it));
    const rest = scouted.filter((it) => !best.includes(it));
    return plans.length === 0 && rest.length > 0 ? this.learnFromBest(own, rest) : plans;
  }

  private skip({ file }: Candidate, { message }: Fault): [] {
    this.skipped.push({ file, reason: message });
    return [];
  }

  private tell(stage: string): void {
    this.emit?.({ type: "learning", stage, open: 0, total: 0 });
  }
}

/** @param sharesFunctions False if each suite must exercise every function itself. */
export async function planTarget(
  pool: Pool,
  target: Target,
  sharesFunctions: boolean,
  emit?: (event: RunEvent) => void,
): Promise<PlannedWithTests> {
  const source = testSourceOf(target);
  if (source && target.kind === "contracts") return new TestPlanner(pool, target, emit).plan(source, sharesFunctions);
  return { targets: [await planned(pool.first, target, emit)], notes: [] };
}
