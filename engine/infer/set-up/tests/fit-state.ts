// The states from which findings would be false.
import { SuiteError } from "../../../core/errors.js";
import { isInitializerName } from "../../words/meaning.js";
import type { Learner } from "../learner.js";
import { Goal } from "../moves/goal.js";
import { solveMove } from "../moves/solve-move.js";

const TRIES = 24;

/** The ledger must be as set-up leaves it. @throws SuiteError, whose message follows the word "it". */
export function requireFitState({ draft: { test }, runner }: Learner): void {
  if (!test) return;
  for (const contract of runner.roster.contracts) {
    for (const form of contract.code.interface.functions) {
      const goal = new Goal(contract, form);
      const solved = (): ReturnType<typeof solveMove> =>
        runner.withoutNeeds(() => solveMove(runner, { goal, start: goal.start, gap: undefined, tries: TRIES, earlier: [] }));
      // Whether the test never called it or it works twice, only a set-up of Squall's own can tell.
      if (isInitializerName(form.name) && solved().tookEffect)
        throw new SuiteError(`leaves ${contract.code.name} open to ${form.name}`, null);
      if (!form.isView || form.inputs.length > 0) continue;
      const { error } = runner.withoutNeeds(() => runner.probe(goal.move(goal.start))).effects;
      if (error && test.metOtherLayout(error))
        throw new SuiteError(`is from another version of ${contract.code.name}: ${form.name} cannot read what it stores`, null);
    }
  }
}
