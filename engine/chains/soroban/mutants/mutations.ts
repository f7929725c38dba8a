import { builtinsOf } from "./code/builtins.js";
import { offsetOf, type Program } from "./code/program.js";
import { conditionMutations } from "./kinds/conditions.js";
import { constantMutations } from "./kinds/constants.js";
import { effectMutations } from "./kinds/effects.js";
import { roundingMutations } from "./kinds/rounding.js";
import { sumMutations } from "./kinds/sums.js";
import type { Mutation } from "./mutation.js";

const KINDS = [effectMutations, conditionMutations, sumMutations, roundingMutations, constantMutations];

/** Tells a mutation from all others of the same Wasm. */
export const keyOf = ({ site, kind, variant }: Mutation): string => `${offsetOf(site).toString(16)}-${kind}-${variant}`;

/** Every fault that can be put into the contract's own code, in the order of the file. */
export function mutationsOf(program: Program): Mutation[] {
  const code = { program, builtins: builtinsOf(program) };
  // One test may be a clause of two guards.
  const distinct = new Map(KINDS.flatMap((kind) => kind(code)).map((it) => [keyOf(it), it]));
  return [...distinct.values()].sort((left, right) => offsetOf(left.site) - offsetOf(right.site));
}
