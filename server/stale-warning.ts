import { whyStale } from "../engine/chains/soroban/cargo/why-stale.js";
import { printable } from "../engine/wording/text.js";

/** By the rule that makes a run inconclusive. @param all The Wasm files of its suite. */
export function staleWarning(
  wasm: string,
  all: readonly string[],
  roots: readonly [string, ...string[]],
): string | undefined {
  const reason = whyStale(wasm, { roots, companions: all.filter((other) => other !== wasm), mayWrite: false });
  return reason && printable(reason);
}
