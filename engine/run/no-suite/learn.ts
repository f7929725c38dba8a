// From files of code, or a snapshot, to their plan.
import { loadScaffolder } from "../../chains/registry.js";
import { EMPTY_PLAN, type SetupPlan } from "../../contract/set-up-plan.js";
import type { ContractsTarget, GeneratedTarget } from "../../contract/target.js";
import { nameCodeFiles, USER_NAMES } from "../../contract/usual-names.js";
import type { Scaffolder } from "../../contract/scaffolder.js";
import { learnPlan, planSnapshot, withActor } from "../../infer/set-up/index.js";
import { orderFunctionsOf } from "../intents/order-functions.js";

const planContracts = (scaffolder: Scaffolder, { file, others }: ContractsTarget): SetupPlan =>
  learnPlan(scaffolder.openLedger(nameCodeFiles([file, ...others])));

/** The intents pack has parts for four users, and declares its own handlers. */
export function planBridge(scaffolder: Scaffolder, target: ContractsTarget): SetupPlan {
  const orderFunctions = orderFunctionsOf(scaffolder.readInterface(target.file));
  const bridge = nameCodeFiles([target.file])[0]?.name;
  let plan = planContracts(scaffolder, target);
  for (const name of USER_NAMES)
    if (!plan.actors.some((actor) => actor.name === name)) plan = withActor(plan, { name, isAdmin: false });
  // An escrow of one order is opened by its initialiser, which is then a step.
  const actions = plan.actions.filter(
    (it) => !(it.kind === "call" && it.contract === bridge && orderFunctions.includes(it.function)),
  );
  return { ...plan, actions, usage: [] };
}

export async function learn(target: GeneratedTarget): Promise<SetupPlan> {
  const scaffolder = await loadScaffolder();
  if (target.kind === "snapshot") return planSnapshot(scaffolder.openSnapshot(target), target.contracts);
  if (target.pack === undefined) return planContracts(scaffolder, target);
  // A contract that takes no order gets no checks, so learning would take time, and might fail, for nothing.
  const isBridge = orderFunctionsOf(scaffolder.readInterface(target.file)).length > 0;
  return isBridge ? planBridge(scaffolder, target) : EMPTY_PLAN;
}
