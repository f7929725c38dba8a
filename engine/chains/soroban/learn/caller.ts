// Which parameter is probably the caller, going by its name.
import { meaningOf } from "../meaning.js";
import type { Field, Type } from "../spec/entries.js";

const CALLER = /^_?(from|caller|sender|spender|user|owner|operator|admin|depositor|account|voter|payer|signer)$/;
const NOT_CALLER = /^_?(to|new_\w+|recipient|receiver|beneficiary|id)$/;

const isAddress = (type: Type): boolean => type === "address" || type === "muxed_address";

export const isAsset = ({ name, type }: Field): boolean => isAddress(type) && meaningOf(name, "address") === "asset";

/** An address whose name says nothing of what it is. */
export const mayBeAsset = ({ name, type }: Field): boolean =>
  type === "address" && !meaningOf(name, "address") && !CALLER.test(name) && !NOT_CALLER.test(name);

/** The parameter that should be the step's actor. A spender acts for the owner, so it comes first. */
export function callerOf(inputs: readonly Field[]): Field | undefined {
  const people = inputs.filter((input) => isAddress(input.type) && !isAsset(input) && !NOT_CALLER.test(input.name));
  return (
    people.find(
      ({ name }) => name === "spender" && people.some((it) => it.name === "from") && inputs[0]?.name === name,
    ) ??
    people.find(({ name }) => CALLER.test(name)) ??
    people[0]
  );
}
