import { toolsOf } from "../../chains/registry.js";
import type { CommonContext, SuiteDefinition } from "../../contract/declare-suite.js";
import { SuiteError } from "../../core/errors.js";
import { advance } from "../../core/time/advance.js";
import { budget } from "../../packs/index.js";

/** The suite with the budget pack added last. */
export function withBudget(definition: SuiteDefinition): SuiteDefinition {
  const { name, driver, location } = definition;
  if (!driver.hasBudgets)
    throw new SuiteError(
      `suite "${name}" is for ${toolsOf(driver.id).title}, whose costs \`squall budget\` does not measure`,
      location,
    );
  return {
    ...definition,
    body(context) {
      // Long gaps would put the cost of restoring archived entries into the figures.
      (context as CommonContext).prefer({ advance: advance.fixed(1) });
      const result = definition.body(context);
      budget(context);
      return result;
    },
  };
}
