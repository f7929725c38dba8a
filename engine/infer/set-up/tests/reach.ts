// How much of the code a plan's cases can be sure to reach, by which plans are compared.
import type { Learner } from "../learner.js";
import type { Move } from "../moves/move.js";
import type { Tour } from "../starts/tours.js";

/** The blocks that its trail, its tours and the call of each goal reach. The ledger must be at the trail's end, and is of no use afterwards. */
export function reachOf({ draft, runner, trail, explorer }: Learner, tours: readonly Tour[]): number[] {
  const reachedFrom = (at: number, moves: readonly Move[]): number[] =>
    trail.from(trail.kept[at]?.before, () => draft.ledger.blocksReachedBy(() => runner.playSome(moves)));
  const calls = explorer.agenda.goals
    .filter(({ form }) => !form.creates)
    .flatMap((it) => (it.achievement ?? it.approach)?.attempt.move ?? []);
  const blocks = [
    ...tours.flatMap(({ after, attempts }) =>
      reachedFrom(
        after,
        attempts.map(({ move }) => move),
      ),
    ),
    ...calls.flatMap((move) => reachedFrom(trail.kept.length, [move])),
    // A contract that is made again loses its name, so the moves that need it come first.
    ...trail.moves
      .map((move, at) => ({ move, at }))
      .reverse()
      .flatMap(({ move, at }) => reachedFrom(at, [move])),
  ];
  return [...new Set(blocks)].sort((left, right) => left - right);
}
