import { type Contract, functionsOf, nameOf, SuiteError } from "../../../chains/soroban/index.js";

/** Calls a function with its arguments in order, since one interface's contracts name them differently. */
export type Positional = (name: string, ...values: readonly unknown[]) => unknown;

/** @param needed Functions, with how many arguments each takes. */
export function positional(contract: Contract, needed: Readonly<Record<string, number>>, kind: string): Positional {
  const inputs = new Map(functionsOf(contract).map(({ name, inputs }) => [name, inputs]));
  const lacking = Object.entries(needed).filter(([name, count]) => inputs.get(name)?.length !== count);
  if (lacking.length > 0) {
    const names = lacking.map(([name, count]) => `${name} with ${count} argument${count === 1 ? "" : "s"}`).join(", ");
    throw new SuiteError(`policyBypass expected ${kind}, and ${nameOf(contract)} has no ${names}`);
  }
  return (name, ...values): unknown =>
    contract[name]?.(Object.fromEntries(inputs.get(name)?.map((input, at) => [input.name, values[at]]) ?? []));
}
