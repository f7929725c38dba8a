// The token interface of SEP-41. Contracts name its parameters as they like, so only their order counts.
import type { Fields } from "../../core/values/plain-data.js";
import type { ContractSpec } from "./spec/contract-spec.js";
import { isInteger, type Type } from "./spec/entries.js";

/** Each function's arity. */
export const SEP41 = {
  allowance: 2,
  approve: 4,
  balance: 1,
  burn: 2,
  burn_from: 3,
  decimals: 0,
  transfer: 3,
  transfer_from: 4,
};

/** As `mint`, `set_admin`, `initialize`, `upgrade` and a pause make. */
const MOST_OTHER_FUNCTIONS = 6;

function holdsInteger(type: Type | undefined, spec: ContractSpec): boolean {
  const shape = spec.shapeOf(type ?? "void");
  if (shape.kind === "result") return holdsInteger(shape.ok, spec);
  return shape.kind === "option" ? holdsInteger(shape.item, spec) : isInteger(shape.kind);
}

function hasBalancesAndTransfers(spec: ContractSpec, mayBeAlias = false): boolean {
  const balance = spec.functions.get("balance");
  return (
    balance?.inputs.length === SEP41.balance &&
    balance.inputs[0]?.type === "address" &&
    (holdsInteger(balance.outputs[0], spec) ||
      (mayBeAlias && spec.shapeOf(balance.outputs[0] ?? "void").kind === "val")) &&
    spec.functions.get("transfer")?.inputs.length === SEP41.transfer
  );
}

export const isToken = (spec: ContractSpec): boolean =>
  hasBalancesAndTransfers(spec) && spec.functions.get("transfer")?.inputs[2]?.type === "i128";

/** One of SEP-41, or a non-fungible one of SEP-50, which names its integers by aliases that a spec does not define. */
export const isAnyToken = (spec: ContractSpec): boolean =>
  isToken(spec) || (hasBalancesAndTransfers(spec, true) && spec.functions.has("owner_of"));

/** The arguments of a token's `mint`, if it has the usual one. */
export function mintOf(spec: ContractSpec): ((to: unknown, amount: unknown) => Fields) | undefined {
  const [to, amount, ...rest] = (isToken(spec) && spec.functions.get("mint")?.inputs) || [];
  if ((to?.type !== "address" && to?.type !== "muxed_address") || amount?.type !== "i128" || rest.length > 0)
    return undefined;
  return (holder, much) => ({ [to.name]: holder, [amount.name]: much });
}

/** A token that can be minted, and has few functions besides the standard's. A pool that is its own share has many. */
export function isPlainTokenSpec(spec: ContractSpec): boolean {
  const others = spec.callable.filter(({ name }) => !Object.hasOwn(SEP41, name) && !spec.views.includes(name));
  return mintOf(spec) !== undefined && others.length <= MOST_OTHER_FUNCTIONS;
}
