import { budget } from "../../packs/index.js";
import type { SuiteDefinition } from "../../soroban/suite.js";

/** The suite with the budget pack added last. */
export function withBudget(definition: SuiteDefinition): SuiteDefinition {
  return {
    ...definition,
    body(context) {
      const result = definition.body(context);
      budget(context);
      return result;
    },
  };
}
