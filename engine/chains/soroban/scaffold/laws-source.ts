// The laws of a suite that Squall writes.
import type { PlannedLaw } from "../../../contract/set-up-plan.js";
import { quote } from "./source-text.js";
import { type ValueContext, valueLines } from "./value-source.js";

export function lawsSource(laws: readonly PlannedLaw[], values: ValueContext): string[] {
  if (laws.length === 0) return [];
  // No number in a law is a time.
  const context = { reference: values.reference.bind(values), now: undefined };
  return [
    "",
    "// The contracts kept these laws in so many steps. A breach is a warning, or a finding if it does harm.",
    "// Delete one that is chance. Take `held` and `warns` out of one that is meant, and any breach is a finding.",
    "const law = lawChecks(context, checked);",
    ...laws.flatMap(({ name, law }) => valueLines(`law(${quote(name)}, `, law, ");", context)),
  ];
}
