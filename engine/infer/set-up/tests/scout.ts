// A quick look at a test's state, to tell whether it is worth learning a plan for.
import type { TestLedger } from "../../../contract/test-states.js";
import { LIKELIEST } from "../../solver/index.js";
import { isInitializerName } from "../../words/meaning.js";
import { Learner } from "../learner.js";
import { functionsToReach } from "../moves/agenda.js";
import { Goal } from "../moves/goal.js";
import type { Move } from "../moves/move.js";
import type { MoveRunner } from "../moves/move-runner.js";
import { solveMove } from "../moves/solve-move.js";
import type { DeployedContract } from "../wiring/roster.js";
import { UnfitState } from "./unfit-state.js";

const INITIALIZER_TRIES = 24;

/** Findings from such a state would be false. */
function requireFit(runner: MoveRunner, ledger: TestLedger, contract: DeployedContract): void {
  const { name: code, interface: shape } = contract.code;
  for (const form of shape.functions) {
    const goal = new Goal(contract, form);
    const request = { goal, start: LIKELIEST, gap: undefined, tries: INITIALIZER_TRIES, earlier: [] };
    // Whether the test never called it or it works twice, only a set-up of Squall's own can tell.
    if (isInitializerName(form.name) && solveMove(runner, request).tookEffect)
      throw new UnfitState(`leaves ${code} open to ${form.name}`);
    const error = form.isView && form.inputs.length === 0 && runner.probe(goal.move(LIKELIEST)).effects.error;
    if (error && ledger.metOtherLayout(error))
      throw new UnfitState(`is from another version of ${code}: ${form.name} cannot read what it stores`);
  }
}

/** Each function with its likeliest arguments, and with those that the test gave it. */
function movesOf(ledger: TestLedger, contract: DeployedContract): Move[] {
  return functionsToReach(contract).flatMap((form) => {
    const move = { contract: contract.name, form, assignment: LIKELIEST };
    const calls = ledger.recordedCalls.filter((it) => it.contract === contract.name && it.function === form.name);
    const fitting = calls.filter(({ args }) => {
      const client = ledger.participant(contract.name);
      return client && ledger.port.fits({ contract: client, function: form.name, args });
    });
    return [move, ...fitting.map(({ args }) => ({ ...move, args }))];
  });
}

/**
 * The blocks of code that a few calls reach from the state.
 * @throws UnfitState
 */
export function scout(ledger: TestLedger): number[] {
  const learner = new Learner(ledger, () => undefined, ledger);
  const { runner } = learner;
  learner.rebuild([]);
  return runner.withoutNeeds(() => {
    const { contracts } = runner.roster;
    for (const contract of contracts) requireFit(runner, ledger, contract);
    const moves = contracts.flatMap((contract) => movesOf(ledger, contract));
    return [...new Set(moves.flatMap((move) => ledger.blocksReachedBy(() => runner.probe(move))))];
  });
}
