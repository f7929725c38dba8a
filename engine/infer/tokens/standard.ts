// Finds the functions that token standards share, by their words and their parameters' forms.
//
// Where a chain records who signed, as Soroban does, each function names the party that acts. Where a call has one
// sender, as on the EVM, the sender is that party, and the function has one parameter fewer.
import type { ContractInterface, Form, FunctionForm } from "../../contract/index.js";
import { says, type Topic } from "../words/says.js";

const TOPICS = {
  balance: "token's balance",
  allowance: "token's allowance",
  transfer: "token's transfer",
  transferFrom: "token's transfer for another",
  approve: "token's approval",
  burn: "token's burn",
  burnFrom: "token's burn for another",
  mint: "token's mint",
  ownerOf: "item's owner",
  approvedFor: "item's approval",
  isApprovedForAll: "approval for all items",
  approveForAll: "approves for all items",
} as const satisfies Record<string, Topic>;

export type TokenRole = keyof typeof TOPICS;
export type TokenFunctions = Readonly<Partial<Record<TokenRole, FunctionForm>>>;

const ROLES = Object.keys(TOPICS) as TokenRole[];

export const tokenRoleOf = (name: string): TokenRole | undefined => ROLES.find((role) => says(name, TOPICS[role]));

const takesOneAddress = ({ inputs }: FunctionForm): boolean =>
  inputs.length === 1 && inputs[0]?.form.kind === "address";

const known = new WeakMap<ContractInterface, TokenFunctions>();

/** Only `balance` is sure to have the standard's parameters. */
export function tokenFunctionsOf(contract: ContractInterface): TokenFunctions {
  const earlier = known.get(contract);
  if (earlier) return earlier;
  const functions: Partial<Record<TokenRole, FunctionForm>> = {};
  for (const candidate of contract.functions) {
    const role = tokenRoleOf(candidate.name);
    if (!role || (role === "balance" && !takesOneAddress(candidate))) continue;
    // A contract that has both `balance` and `balance_of` keeps the shorter for its standard.
    if (candidate.name.length < (functions[role]?.name.length ?? Infinity)) functions[role] = candidate;
  }
  known.set(contract, functions);
  return functions;
}

/** The arguments of a call, from its values in order. An id whose type is an undefined alias is taken for a `u32`. */
export function argumentsInOrder({ inputs }: FunctionForm, values: readonly unknown[]): Record<string, unknown> {
  const given = (form: Form, value: unknown): unknown =>
    form.kind === "other" && form.isUntyped && typeof value === "bigint" ? { u32: Number(value) } : value;
  return Object.fromEntries(inputs.map(({ name, form }, at) => [name, given(form, values[at])]));
}

/** A non-fungible token's `transfer` takes an id where a fungible one's takes an amount, and both are integers. */
export function isNonFungible(contract: ContractInterface): boolean {
  const { transfer, transferFrom, ownerOf } = tokenFunctionsOf(contract);
  const last = (transfer ?? transferFrom)?.inputs.at(-1);
  // Where amounts are signed, an id is not.
  const isSigned = (form: Form | undefined): boolean => form?.kind === "integer" && !form.isNarrow && form.min < 0n;
  return says(last?.name ?? "", "item's id") || (ownerOf !== undefined && !isSigned(last?.form));
}
