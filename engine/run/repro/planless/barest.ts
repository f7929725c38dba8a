// A plan that does no more than make its contracts exist.
import type { PlanAction, SetupPlan } from "../../../contract/set-up-plan.js";
import { FUNDS } from "../../../infer/set-up/index.js";

/** Keeps the tokens' affairs, the deployments and each contract's first initialiser. Every holder gets the usual funds. */
export function barest(plan: SetupPlan): SetupPlan {
  const initialized = new Set<string>();
  const tokens = new Set(plan.tokens.map(({ name }) => name));
  const contracts = new Set(tokens);
  const actions: PlanAction[] = [];
  for (const action of plan.actions) {
    // What a call created has a file's code. What a snapshot holds has not, and is there in any case.
    if (action.kind === "deploy" || (action.kind === "adopt" && action.code === undefined)) {
      contracts.add(action.name);
      actions.push(action);
    } else if (action.kind === "fund" && contracts.has(action.token)) actions.push({ ...action, amount: FUNDS });
    else if (action.kind === "approve" && contracts.has(action.token)) actions.push(action);
    else if (action.kind === "call" && contracts.has(action.contract)) {
      const isFirstInitializer = action.isInitializer === true && !initialized.has(action.contract);
      if (isFirstInitializer) initialized.add(action.contract);
      if (isFirstInitializer || tokens.has(action.contract)) actions.push(action);
    }
  }
  return { ...plan, actions };
}
