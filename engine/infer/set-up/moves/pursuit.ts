// The search for one goal: its own arguments first, and then moves that get it further, one after another.
import { addGaps, type Gap } from "../../../core/time/gap.js";
import type { Assignment } from "../../solver/index.js";
import type { Attempt } from "./attempt.js";
import { type Enabler, enablersFor } from "./enablers/index.js";
import type { Achievement, Approach, Goal } from "./goal.js";
import type { Move } from "./move.js";
import type { MoveRunner } from "./move-runner.js";
import { FEW_TRIES, solveMove } from "./solve-move.js";
import type { Trail } from "./trail.js";
import type { Effort } from "./effort.js";

const MOST_EARLIER_CALLS = 12;

export class Pursuit {
  constructor(
    private readonly runner: MoveRunner,
    private readonly trail: Trail,
    private readonly achieved: readonly Achievement[],
    private readonly goal: Goal,
    private readonly effort: Effort,
  ) {}

  /** From the trail's end, and from the best route so far if that gets further. @param isFresh Whether to solve anew. */
  begin(isFresh: boolean): Approach {
    const { goal, runner } = this;
    const { approach } = goal;
    const start = approach?.attempt.move.assignment ?? goal.start;
    const resume = (gap: Gap | undefined): Attempt =>
      isFresh || !approach
        ? this.solve(start, gap, this.effort.tries).traced()
        : (this.retry(approach.attempt, gap) ?? runner.probe(goal.move(start, gap)).traced());
    if (!approach || (approach.route.length === 0 && !approach.attempt.move.gap))
      return { route: [], attempt: resume(undefined) };
    const direct = runner.probe(goal.move(start));
    if (direct.tookEffect || direct.endsLike(approach.attempt)) return { route: [], attempt: resume(undefined) };
    return runner.branch(() => ({
      route: runner.playSome(approach.route),
      attempt: resume(approach.attempt.move.gap),
    }));
  }

  /** Adds enablers to the route for as long as each gets the call further. */
  extend(from: Approach): Approach {
    const { runner, effort } = this;
    return runner.branch(() => {
      let approach = from;
      if (from.attempt.tookEffect || !runner.playAll(from.route)) return from;
      for (let added = 0; added < effort.longestRoute && !approach.attempt.tookEffect; added++) {
        const next = this.withAnEnabler(approach);
        if (!next || !runner.playAll(next.route.slice(approach.route.length))) break;
        approach = next;
      }
      return approach;
    });
  }

  /**
   * The call again, in a state that may have changed. Undefined unless it gets further.
   * @param mayWantOthers Whether the change may have made other arguments the right ones.
   */
  retry(before: Attempt, gap: Gap | undefined, mayWantOthers = true): Attempt | undefined {
    const glance = this.solve(before.move.assignment, gap, mayWantOthers ? FEW_TRIES : 0, before);
    if (!glance.isFurtherThan(before)) return undefined;
    return (glance.tookEffect ? glance : this.solve(glance.move.assignment, gap, this.effort.tries, glance)).traced();
  }

  /** Without the moves and the waits that its success does not need. */
  shortened({ route, attempt }: Approach): Approach {
    const { runner } = this;
    let shortest = { route, attempt };
    const tryWith = (moves: readonly Move[], move: Move): void => {
      const made = runner.branch(() => (runner.playAll(moves) ? runner.probe(move) : undefined));
      if (made?.tookEffect) shortest = { route: moves, attempt: made };
    };
    if (route.length + Number(attempt.move.gap !== undefined) < 2) return shortest;
    for (const move of route.toReversed())
      tryWith(
        shortest.route.filter((it) => it !== move),
        shortest.attempt.move,
      );
    if (attempt.move.gap) tryWith(shortest.route, { ...attempt.move, gap: undefined });
    return shortest;
  }

  private solve(start: Assignment, gap: Gap | undefined, tries: number, known?: Attempt): Attempt {
    const isRelated = ({ attempt }: Achievement): boolean => attempt.move.contract === this.goal.contract.name;
    const earlier = this.achieved
      .filter(isRelated)
      .slice(-MOST_EARLIER_CALLS)
      .map(({ attempt }) => attempt)
      .reverse();
    return solveMove(this.runner, { goal: this.goal, start, gap, tries, earlier, known });
  }

  /** The ledger must be at the end of the route. */
  private withAnEnabler({ route, attempt }: Approach): Approach | undefined {
    const { runner, goal, effort } = this;
    const enablers = enablersFor(runner, attempt, this.achieved, [...this.trail.moves, ...route]);
    const idOf = ({ id }: Enabler): string => `${attempt.reason} ${attempt.lookups.length} ${id}`;
    for (const enabler of enablers.filter((it) => !goal.triedEnablers.has(idOf(it))).slice(0, effort.enablers)) {
      const next = runner.branch((): Approach | undefined => {
        const played = this.play(enabler, attempt.move.gap);
        const gap = enabler.gap && attempt.move.gap ? addGaps(attempt.move.gap, enabler.gap) : enabler.gap;
        const further = played && this.retry(attempt, gap, enabler.offersChoice ?? false);
        return further && { route: [...route, ...played], attempt: further };
      });
      if (next) return next;
      goal.triedEnablers.add(idOf(enabler));
    }
    return undefined;
  }

  /** @param gap The wait that the route has come to, which now goes before these moves. */
  private play({ moves, isWhole }: Enabler, gap: Gap | undefined): Move[] | undefined {
    const { runner } = this;
    const afterGap = (some: readonly Move[]): Move[] =>
      some.map((move, at) =>
        at === 0 && gap ? { ...move, gap: addGaps(gap, move.gap ?? { ledgers: 0, seconds: 0 }) } : move,
      );
    if (moves.length === 0) return [];
    const last = isWhole ? [] : runner.playSome(afterGap(moves.slice(-1)));
    if (last.length > 0) return last;
    const all = afterGap(moves);
    const played = isWhole || moves.length > 1 ? runner.playSome(all) : [];
    return played.length > 0 && (isWhole || played.at(-1) === all.at(-1)) ? played : undefined;
  }
}
