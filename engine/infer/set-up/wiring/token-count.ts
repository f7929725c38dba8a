// How many tokens the contracts' functions need, whatever their set-up is told of.
import type { FunctionForm } from "../../../contract/interface.js";
import type { NamedCode } from "../../../contract/scratch-ledger.js";
import { leavesOf } from "../../values/index.js";
import { callerOf, isLikelyToken, mayBeTokenParameter } from "../address-parameters.js";

function tokensTakenBy({ inputs }: FunctionForm): number {
  const unnamed = inputs.filter((it) => it !== callerOf(inputs) && mayBeTokenParameter(it));
  const named = leavesOf(inputs).filter(({ form, place }) => form.kind === "address" && isLikelyToken(place));
  return named.length + (unnamed.length > 1 ? unnamed.length : 0);
}

/** A function that takes a token should meet a second, and a factory of pairs a third. */
export function leastTokensFor(codes: readonly NamedCode[]): number {
  const functions = codes.flatMap((code) => code.interface.functions.filter(({ isView }) => !isView));
  if (functions.some((it) => it.creates && tokensTakenBy(it) > 1)) return 3;
  return functions.some((it) => tokensTakenBy(it) > 0) ? 2 : 1;
}
