// What a function's address parameters are probably for, going by their names.
import type { NamedForm } from "../../contract/interface.js";
import { meaningOf } from "../words/meaning.js";
import { says } from "../words/says.js";
import type { FormPlace } from "../values/index.js";

export const isTokenParameter = ({ name, form }: NamedForm): boolean =>
  form.kind === "address" && meaningOf(name, "address") === "asset";

/** An address whose name says nothing of what it is. */
export const mayBeTokenParameter = ({ name, form }: NamedForm): boolean =>
  form.kind === "address" &&
  !form.takesAliases &&
  !meaningOf(name, "address") &&
  !says(name, "likely caller", "never the caller");

/** The parameter that should be the step's actor. A spender acts for the owner, so it comes first. */
export function callerOf(inputs: readonly NamedForm[]): NamedForm | undefined {
  const people = inputs.filter(
    (input) => input.form.kind === "address" && !isTokenParameter(input) && !says(input.name, "never the caller"),
  );
  const [first] = people;
  if (first === inputs[0] && first?.name === "spender" && people.some(({ name }) => name === "from")) return first;
  return people.find(({ name }) => says(name, "likely caller")) ?? first;
}

/** Its name says so, or else says nothing, and it is in a list or beside an amount. */
export function isLikelyToken({ name, path, depth }: FormPlace): boolean {
  const meaning = meaningOf(name, "address");
  if (meaning !== undefined || says(name, "likely caller", "never the caller", "caller", "recipient"))
    return meaning === "asset";
  return path.endsWith(".0") || (depth > 0 && says(name, "any address"));
}
