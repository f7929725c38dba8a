import type { SimplestFailure, Edits } from "./pass.js";

/** Puts steps whose order does not matter in the order of their handlers, so that one bug reads the same on any seed. */
export function* reorderSteps(best: SimplestFailure): Edits {
  for (let index = 0; index < best.steps.length - 1; index++) {
    const [first, second] = best.steps.slice(index, index + 2);
    if (!first || !second || first.handler.id <= second.handler.id) continue;
    yield { steps: best.steps.toSpliced(index, 2, { ...second, gap: first.gap }, { ...first, gap: second.gap }) };
  }
}
