// Which parameter is probably the caller, going by its name.
import { meaningOf } from "../../../infer/words/meaning.js";
import type { Field, Type } from "../spec/entries.js";
import { says } from "../../../infer/words/says.js";

const isAddress = (type: Type): boolean => type === "address" || type === "muxed_address";

export const isAsset = ({ name, type }: Field): boolean => isAddress(type) && meaningOf(name, "address") === "asset";

/** An address whose name says nothing of what it is. */
export const mayBeAsset = ({ name, type }: Field): boolean =>
  type === "address" && !meaningOf(name, "address") && !says(name, "likely caller") && !says(name, "never the caller");

/** The parameter that should be the step's actor. A spender acts for the owner, so it comes first. */
export function callerOf(inputs: readonly Field[]): Field | undefined {
  const people = inputs.filter(
    (input) => isAddress(input.type) && !isAsset(input) && !says(input.name, "never the caller"),
  );
  return (
    people.find(
      ({ name }) => name === "spender" && people.some((it) => it.name === "from") && inputs[0]?.name === name,
    ) ??
    people.find(({ name }) => says(name, "likely caller")) ??
    people[0]
  );
}
