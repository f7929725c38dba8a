// The solver, for one move on the ledger as it stands.
import type { Gap } from "../../../core/time/gap.js";
import { type Assignment, type Parameter, solve, type Trial } from "../../solver/index.js";
import { outputsOf } from "../../state/index.js";
import { type Sample, storedSamples, suggestionsFromSamples } from "../evidence/samples.js";
import { suggestionsFrom } from "../evidence/suggestions.js";
import type { Attempt } from "./attempt.js";
import type { Goal } from "./goal.js";
import type { MoveRunner } from "./move-runner.js";
import { recordedAssignments } from "../tests/recorded-calls.js";

const ENTRIES_READ = 32;
/** Enough for what the evidence suggests. */
export const FEW_TRIES = 3;

export interface SolveRequest {
  readonly goal: Goal;
  readonly start: Assignment;
  readonly gap: Gap | undefined;
  /** Since the last new refusal. */
  readonly tries: number;
  /** Accepted calls that may have what this one needs, the latest first. */
  readonly earlier: readonly Attempt[];
  /** A try that is already traced. One that ends like it need not be. */
  readonly known?: Attempt;
}

const knownSamples = new WeakMap<Attempt, Sample>();

function samplesFor(runner: MoveRunner, { goal, earlier }: SolveRequest): Sample[] {
  const { port } = runner.draft.ledger;
  const { isAddress } = port.addresses;
  const sampleOf = (chosen: Pick<Attempt["chosen"], "parts">): Sample =>
    runner.leavesOf(chosen).all.map(({ place, value }) => ({ name: place.name, value }));
  const sampleOfCall = (attempt: Attempt): Sample => {
    const sample = knownSamples.get(attempt) ?? [...sampleOf(attempt.chosen), ...outputsOf(attempt.effects, isAddress)];
    knownSamples.set(attempt, sample);
    return sample;
  };
  const contract = runner.draft.ledger.participant(goal.contract.name);
  return [
    ...(contract ? storedSamples(port.entriesOf(contract, ENTRIES_READ), isAddress) : []),
    ...earlier.map(sampleOfCall),
    ...runner.deployer.setUpCalls.filter(({ contract: name }) => name === goal.contract.name).map(sampleOf),
  ];
}

/** The try that took effect, or else the one that got furthest. The ledger is left as it was. */
export function solveMove(runner: MoveRunner, request: SolveRequest): Attempt {
  const { goal, start, gap, tries, known } = request;
  const attempts = new WeakMap<Assignment, Attempt>();
  let samples: Sample[] | undefined;

  function trialOf(assignment: Assignment): Trial & { readonly attempt: Attempt } {
    const attempt = runner.probe(goal.move(assignment, gap));
    attempts.set(assignment, attempt);
    const { chosen, effects, work, tookEffect } = attempt;
    const operands = (): Attempt["operands"] =>
      (assignment === start && known?.endsLike(attempt) ? known : attempt).operands;
    const suggestions = (): Assignment[] => [
      ...(assignment === start && tries > FEW_TRIES ? recordedAssignments(runner, goal) : []),
      ...suggestionsFrom({
        runner: runner.planRunner,
        roster: runner.roster,
        contract: goal.contract.name,
        assignment,
        ...chosen,
        operands: operands(),
        error: effects.error?.name ?? "",
      }),
      ...suggestionsFromSamples((samples ??= samplesFor(runner, request)), assignment, runner.leavesOf(chosen)),
    ];
    return {
      attempt,
      effects: { error: effects.error, progress: work },
      isAccepted: tookEffect,
      sent: chosen.sent,
      comparisons: () => operands().comparisons,
      questions: () => attempt.questions,
      suggestions,
    };
  }

  const parameters = (assignment: Assignment): Parameter[] =>
    attempts.get(assignment)?.chosen.parameters.filter(({ id }) => !goal.pins.has(id)) ?? [];
  return solve(parameters, trialOf, {
    mostTries: tries,
    start,
    isRenewed: true,
    simplestRanks: 1,
    seeksBounds: tries > FEW_TRIES,
  }).trial.attempt;
}
