// Contracts that have tests get several plans: Squall's own, and one from each of a few states that the tests left.
import type { SetupPlan } from "../../contract/set-up-plan.js";
import type { ContractsTarget, PlannedTarget, ReadyTarget, Target } from "../../contract/target.js";
import type { TestSource } from "../../contract/test-states.js";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { chooseStates, shareFunctions } from "../../infer/set-up/tests/choose-plans.js";
import type { RunEvent } from "../../protocol/events.js";
import type { Note } from "../../protocol/report.js";
import { planned, tryPlanning } from "../targets.js";
import type { WorkerProcess } from "../worker-process.js";
import { testNotes } from "./test-notes.js";
import type { Pool } from "../pool.js";
import type { Tasks } from "../../protocol/messages.js";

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

async function planWithTests(
  { workers, first: reader }: Pool,
  target: ContractsTarget,
  source: TestSource,
  sharesFunctions: boolean,
  emit?: (event: RunEvent) => void,
): Promise<PlannedWithTests> {
  for (const worker of workers) worker.subject = { title: displayPath(target.file), declared: [] };
  emit?.({ type: "learning", stage: "reading the tests' snapshots", open: 0, total: 0 });
  const sifted = await reader.ask("sift", { target, source });
  if ("refusal" in sifted) throw new SuiteError(sifted.refusal.message, null);
  const { states, functions } = sifted;

  const learnOwn = async (worker: WorkerProcess): Promise<SetupPlan> => {
    const ready = await tryPlanning(worker, target, emit, states.length > 0);
    if (ready instanceof SuiteError) throw ready;
    return (ready as PlannedTarget).plan;
  };
  const skipped = [...sifted.skipped];
  const tell = (stage: string): void => emit?.({ type: "learning", stage, open: 0, total: 0 });
  const scouts = states.map(({ state }) => (worker: WorkerProcess) => {
    tell("trying the tests' states");
    return worker.ask("scoutState", { target, state });
  });
  const [first, ...reaches] = await inTurns<SetupPlan | Tasks["scoutState"]["output"]>(workers, [learnOwn, ...scouts]);
  const own = first as SetupPlan;
  const scouted = states.flatMap((it, at) => {
    const reach = reaches[at] as Tasks["scoutState"]["output"];
    if ("refusal" in reach) skipped.push({ file: it.file, reason: reach.refusal.message });
    return "refusal" in reach ? [] : { ...it, reach };
  });

  const best = chooseStates(own, scouted);
  const learners = best.map(({ state }) => (worker: WorkerProcess) => {
    tell(`going on from ${state.test}`);
    return worker.ask("learnFromState", { target, state });
  });
  const chosen = (await inTurns(workers, learners)).flatMap((plan, at) => {
    if ("refusal" in plan) skipped.push({ file: best[at]?.file ?? "", reason: plan.refusal.message });
    return "refusal" in plan ? [] : plan;
  });
  const [unfit] = "snapshot" in source ? skipped : [];
  if (unfit) throw new SuiteError(`${unfit.file} ${unfit.reason}`, null);
  const shared = chosen.length > 0 && sharesFunctions;
  const plans = shared ? shareFunctions(own, chosen, (code) => functions.get(code) ?? []) : [own, ...chosen];
  return {
    targets: plans.map((plan) => ({ ...target, plan: { ...plan, reach: undefined } })),
    notes: testNotes(
      sifted,
      skipped,
      chosen.flatMap(({ state }) => state?.test ?? []),
    ),
  };
}

/** @param sharesFunctions False if each suite must exercise every function itself. */
export async function planTarget(
  pool: Pool,
  target: Target,
  sharesFunctions: boolean,
  emit?: (event: RunEvent) => void,
): Promise<PlannedWithTests> {
  const source = testSourceOf(target);
  if (source && target.kind === "contracts") return planWithTests(pool, target, source, sharesFunctions, emit);
  return { targets: [await planned(pool.first, target, emit)], notes: [] };
}
