// What to try after a refusal, the likeliest first. A new kind of evidence is one more line in `singleChanges`.
import type { Random } from "fast-check";
import { pick } from "../../core/values/random.js";
import { blameOf } from "./blame.js";
import { proposalsFromOperands } from "./operands.js";
import { type Assignment, type Parameter, reassigned, selectionOf } from "./parameter.js";
import type { TriedAssignment } from "./trial.js";
import { proposalsFromBounds } from "./bounds.js";
import { isWhole } from "../state/index.js";

/** How many more candidates of each blamed parameter are tried before any parameter that is not blamed. */
const ROUNDS_FOR_BLAMED = 4;
/** With so many, changing them one by one is slower than finding their bounds. */
const MANY_NUMBERS = 5;

/** The assignments that differ from this one in the parameter alone. */
export function alternatives(assignment: Assignment, parameter: Parameter): Assignment[] {
  const selection = selectionOf(parameter, assignment);
  return [...parameter.candidates.keys()]
    .filter((rank) => !("rank" in selection && rank === selection.rank))
    .map((rank) => reassigned(assignment, parameter, { rank }));
}

/**
 * Most change one thing in a refused try.
 * @param tryOne If it is given, bounds are sought too.
 */
export function* singleChanges(
  refused: TriedAssignment,
  tryOne?: (assignment: Assignment) => TriedAssignment,
): Generator<Assignment> {
  const { assignment, parameters, trial } = refused;
  const error = trial.effects.error?.name ?? "";
  const queues = parameters
    .map((parameter) => ({ parameter, blame: blameOf(parameter, error), untried: alternatives(assignment, parameter) }))
    .sort((left, right) => right.blame - left.blame);
  const blamed = queues.filter(({ blame }) => blame > 0);
  const governing = queues.filter(({ parameter }) => parameter.governs);
  // Parameters take turns, so that one with many candidates does not use up the tries.
  const oneOfEach = (some: typeof queues): Assignment[] => some.flatMap(({ untried }) => untried.splice(0, 1));

  yield* trial.suggestions?.() ?? [];
  const bounds = tryOne ? proposalsFromBounds(refused, tryOne) : [];
  if ([...(trial.sent?.values() ?? [])].filter(isWhole).length >= MANY_NUMBERS) yield* bounds;
  yield* oneOfEach(blamed);
  yield* oneOfEach(governing);
  yield* proposalsFromOperands(refused);
  yield* oneOfEach(governing);
  yield* bounds;
  for (let round = 0; round < ROUNDS_FOR_BLAMED; round++) yield* oneOfEach(blamed);
  while (queues.some(({ untried }) => untried.length > 0)) yield* oneOfEach(queues);
}

/** For a check on several arguments at once, which no single change gets past. */
export function* jointChanges(refused: TriedAssignment, count: number, random: Random): Generator<Assignment> {
  const open = refused.parameters.filter(({ candidates }) => candidates.length > 1);
  if (open.length < 2) return;
  for (let proposed = 0; proposed < count; proposed++) {
    let { assignment } = refused;
    for (let changes = pick([2, 2, 3], random); changes > 0; changes--) {
      const parameter = pick(open, random);
      // The lesser of two draws favours the likelier candidates.
      const last = parameter.candidates.length - 1;
      const rank = Math.min(random.nextInt(1, last), random.nextInt(1, last));
      assignment = reassigned(assignment, parameter, { rank });
    }
    yield assignment;
  }
}
