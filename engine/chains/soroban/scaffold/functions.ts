import type { FunctionEntry } from "../spec/entries.js";
import type { Wasm } from "../wasm-file.js";

/** A function that only calls other contracts may be a view. It is included: a handler too many hides no bug. */
export function stateChanging({ spec, exports }: Wasm): FunctionEntry[] {
  const changesState = ({ name }: FunctionEntry): boolean => {
    const { writes = false, calls = false, requiresAuth = false } = exports.get(name) ?? {};
    return writes || calls || requiresAuth;
  };
  return spec.callable.filter(changesState).sort((left, right) => (left.name < right.name ? -1 : 1));
}

/** Asking for a signature, and nothing more, changes nothing. */
export const handled = (wasm: Wasm): FunctionEntry[] =>
  stateChanging(wasm).filter(({ name }) => wasm.exports.get(name)?.writes === true || wasm.exports.get(name)?.calls);

/** It writes nothing of its own, needs nobody's consent, pays nobody and gives an answer, so it probably calls others only to read them. */
export function isLikelyAView({ name, outputs }: FunctionEntry, { spec, exports }: Wasm): boolean {
  const { writes, requiresAuth, pays } = exports.get(name) ?? {};
  const result = spec.shapeOf(outputs[0] ?? "void");
  const answer = result.kind === "result" ? spec.shapeOf(result.ok) : result;
  const isNothing = answer.kind === "void" || (answer.kind === "tuple" && answer.items.length === 0);
  return !writes && !requiresAuth && !pays && !isNothing;
}
