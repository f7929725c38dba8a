// Learning a set-up, and running one.
export { FUNDS } from "./defaults.js";
export { namesIn } from "../../contract/set-up-plan.js";
export { renamed, withActor, withToken } from "./edit-plan.js";
export { learnDeployment, learnFromTest, learnPlan } from "./learn-plan.js";
export { namesakeOf } from "./likeness.js";
export { withSettings } from "./plan-settings.js";
export { planFork } from "./snapshot/plan-fork.js";
export { planSnapshot } from "./snapshot/plan-snapshot.js";
export { scout } from "./tests/scout.js";
export { UnfitState } from "./tests/unfit-state.js";
export { PlanRunner } from "./run-plan.js";
