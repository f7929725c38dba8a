import { leavesOf } from "./leaves.js";
import type { SimplestFailure, Edits } from "./pass.js";

/** Gives a step to an earlier handler of the same actor, with those of its arguments that have the same names. */
export function* simplifyHandlers(best: SimplestFailure): Edits {
  for (let index = 0; index < best.steps.length; index++) {
    const step = best.steps[index];
    if (!step?.args) continue;
    for (const handler of best.suite.handlers.filter(
      ({ id, actors }) => id < step.handler.id && actors.includes(step.actor),
    )) {
      if (yield { steps: best.steps.with(index, { ...step, handler, undrawn: true, edits: leavesOf(step.args) }) })
        break;
    }
  }
}
