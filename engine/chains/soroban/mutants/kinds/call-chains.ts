// A helper that many places call is mutated for one of those at a time, as its source would be if it were inlined.
import type { Program, Site, WasmFunction } from "../code/program.js";
import { type Bytes, constant, getGlobal, setGlobal } from "../instructions.js";
import type { Patch } from "../patch.js";

/** Instructions of one kind, and the call through which they are reached. */
export interface CallChain {
  /** The outermost call, or else the one instruction itself. */
  readonly site: Site;
  /** The calls below it on the way to the first of the leaves, and that leaf. */
  readonly inner: readonly Site[];
  readonly leaves: readonly Site[];
}

/** @param isHelper Whether a function's chains are better told apart by its callers. */
export function chainsTo(
  leaves: readonly Site[],
  program: Program,
  isHelper: (own: WasmFunction, chains: readonly CallChain[]) => boolean,
): CallChain[] {
  const lifted = new Map<WasmFunction, readonly CallChain[]>();
  const chainsIn = new Map<WasmFunction, readonly CallChain[]>();
  const visit = (within: WasmFunction): void => {
    if (chainsIn.has(within)) return;
    chainsIn.set(within, []);
    const chains = within.values.flatMap((value): CallChain[] => {
      const leaf = leaves.find((it) => it.value === value);
      if (leaf) return [{ site: leaf, inner: [], leaves: [leaf] }];
      const callee = program.functionAt(value.callee);
      if (callee) visit(callee);
      const below = (callee && lifted.get(callee)) ?? [];
      const [first] = below;
      return first
        ? [
            {
              site: { within, value },
              inner: [first.site, ...first.inner],
              leaves: [...new Set(below.flatMap((it) => it.leaves))],
            },
          ]
        : [];
    });
    const isCalled = !program.isExported(within.index) && program.callersOf(within.index).length > 0;
    const isRecursive = within.calls.some(({ callee }) => program.reachableFrom(callee as number).has(within.index));
    if (chains.length > 0 && isCalled && !isRecursive && isHelper(within, chains)) lifted.set(within, chains);
    else chainsIn.set(within, chains);
  };
  program.functions.forEach(visit);
  return [...chainsIn.values()].flat();
}

/** Gives code that is true at the chain's leaves only when they were reached through it. */
export function whileInside({ site, inner }: CallChain, patch: Patch): Bytes {
  if (inner.length === 0) return constant("i32", 1);
  patch.before(site, constant("i32", 1), setGlobal(patch.flag));
  patch.after(site, constant("i32", 0), setGlobal(patch.flag));
  return getGlobal(patch.flag);
}
