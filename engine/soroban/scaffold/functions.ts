import { arbitraryOf } from "../spec/arbitrary.js";
import type { ContractSpec } from "../spec/contract-spec.js";
import type { Field, FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";

/** A function that only calls other contracts may be a view. It is included: a handler too many hides no bug. */
export function stateChanging({ spec, exports }: Wasm): FunctionEntry[] {
  const changesState = ({ name }: FunctionEntry): boolean => Object.values(exports.get(name) ?? {}).includes(true);
  return spec.callable.filter(changesState).sort((left, right) => (left.name < right.name ? -1 : 1));
}

export const canDraw = ({ type }: Field, spec: ContractSpec): boolean => arbitraryOf(type, spec, [""]) !== undefined;

export const needsVal = ({ inputs }: FunctionEntry, spec: ContractSpec): boolean =>
  !inputs.every((it) => canDraw(it, spec));
