import { type CommonContext, portOf } from "../../../engine/contract/index.js";
import { amount, fc, oneOf, type Participant } from "../../../engine/core/index.js";
import type { searchInProcess } from "../../support/search.js";

/** Gives a handler to each function that can write and takes only addresses, flags and numbers up to `greatest`. */
export function declareHandlers(context: CommonContext, contract: any, actors: Participant[], greatest = 5000n) {
  const arbitraries: Partial<Record<string, () => fc.Arbitrary<unknown>>> = {
    address: () => oneOf(actors),
    flag: () => fc.boolean(),
    integer: () => amount(0n, greatest),
  };
  for (const { name, inputs, isView } of portOf(context.world, "the test").interfaceOf(contract).functions) {
    if (isView || !inputs.every(({ form }) => arbitraries[form.kind])) continue;
    const fields = () => inputs.map((input) => [input.name, arbitraries[input.form.kind]?.()]);
    const args = () => fc.record<object>(Object.fromEntries(fields()));
    context.handler(name, { actors, args, optional: true, call: (_, drawn) => contract[name](drawn) });
  }
}

/** A line for each finding and each warning. */
export function reportedBy({ findings, warnings }: ReturnType<typeof searchInProcess>): string {
  const lines = [...findings, ...warnings].map(({ violation }) => `${violation.source}: ${violation.message}`);
  return lines.map((line) => line.split("\n")[0]).join("\n");
}
