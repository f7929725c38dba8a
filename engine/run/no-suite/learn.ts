// From files of code, or a snapshot, to their plan.
import { loadScaffolder } from "../../chains/registry.js";
import { EMPTY_PLAN, type SetupPlan } from "../../contract/set-up-plan.js";
import type { ContractsTarget, GeneratedTarget } from "../../contract/target.js";
import { nameCodeFiles, USER_NAMES } from "../../contract/usual-names.js";
import type { Scaffolder } from "../../contract/scaffolder.js";
import { learnDeployment, learnPlan, planFork, planSnapshot, withActor } from "../../infer/set-up/index.js";
import type { LearningProgress } from "../../protocol/events.js";
import { orderFunctionsOf } from "../intents/order-functions.js";
import { withLaws } from "./learn-laws.js";
import { cachedPlan } from "./plan-cache.js";

export interface LearningOptions {
  /** Whether to use the user's cache, which is good only for the built engine. */
  readonly cache?: boolean;
  /** For a plan that is to be compared with those from tests' states. */
  readonly measuresReach?: boolean;
  readonly onProgress?: (progress: LearningProgress) => void;
}

export function planContracts(
  scaffolder: Scaffolder,
  { file, others, pack }: ContractsTarget,
  { cache = false, measuresReach = false, onProgress = (): void => undefined }: LearningOptions = {},
): SetupPlan {
  const files = nameCodeFiles([file, ...others]);
  const learnAfresh = (): SetupPlan => {
    onProgress({ stage: "reading the code", open: 0, total: 0 });
    const ledger = scaffolder.openLedger(files);
    return pack ? learnDeployment(ledger, onProgress) : learnPlan(ledger, onProgress, measuresReach);
  };
  return cache ? cachedPlan(scaffolder, files, [pack, measuresReach], learnAfresh) : learnAfresh();
}

function planWithLaws(scaffolder: Scaffolder, target: ContractsTarget, options: LearningOptions = {}): SetupPlan {
  const learnAfresh = (): SetupPlan =>
    withLaws(scaffolder, { ...target, plan: planContracts(scaffolder, target, options) });
  const files = nameCodeFiles([target.file, ...target.others]);
  const terms = ["laws", options.measuresReach];
  return options.cache ? cachedPlan(scaffolder, files, terms, learnAfresh) : learnAfresh();
}

/** The intents pack has parts for four users, and declares its own handlers. */
export function planBridge(scaffolder: Scaffolder, target: ContractsTarget, options?: LearningOptions): SetupPlan {
  const orderFunctions = orderFunctionsOf(scaffolder.readInterface(target.file));
  const bridge = nameCodeFiles([target.file])[0]?.name;
  let plan = planContracts(scaffolder, target, options);
  for (const name of USER_NAMES)
    if (!plan.actors.some((actor) => actor.name === name)) plan = withActor(plan, { name, isAdmin: false });
  // An escrow of one order is opened by its initialiser, which is then a step.
  const actions = plan.actions.filter(
    (it) => !(it.kind === "call" && it.contract === bridge && orderFunctions.includes(it.function)),
  );
  return { ...plan, actions };
}

export async function learn(target: GeneratedTarget, options?: LearningOptions): Promise<SetupPlan> {
  const scaffolder = await loadScaffolder();
  if (target.kind === "snapshot" && target.isFork)
    return planFork(() => scaffolder.openSnapshot(target), target.contracts);
  if (target.kind === "snapshot") return planSnapshot(scaffolder.openSnapshot(target), target.contracts);
  if (target.pack === undefined) return planWithLaws(scaffolder, target, options);
  // A contract that takes no order gets no checks, so learning would take time, and might fail, for nothing.
  const isBridge = orderFunctionsOf(scaffolder.readInterface(target.file)).length > 0;
  return isBridge ? planBridge(scaffolder, target, options) : EMPTY_PLAN;
}
