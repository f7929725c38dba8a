import { advance } from "../../core/time/advance.js";
import { budget } from "../../packs/index.js";
import type { SuiteDefinition } from "../../chains/soroban/suite.js";

/** The suite with the budget pack added last. */
export function withBudget(definition: SuiteDefinition): SuiteDefinition {
  return {
    ...definition,
    body(context) {
      // Long gaps would put the cost of restoring archived entries into the figures.
      context.prefer({ advance: advance.fixed(1) });
      const result = definition.body(context);
      budget(context);
      return result;
    },
  };
}
