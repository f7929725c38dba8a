// Packs the ways to the goals into a few sequences, each of which goes on from the busy state.
import { says } from "../../words/says.js";
import { isLeaf } from "../../values/index.js";
import type { Attempt } from "../moves/attempt.js";
import type { Achievement, Goal } from "../moves/goal.js";
import type { Move } from "../moves/move.js";
import type { MoveRunner } from "../moves/move-runner.js";
import type { Trail } from "../moves/trail.js";
import { functionsToReach } from "../moves/agenda.js";
import { isAdminsMove } from "../moves/kinds.js";

const LONGEST_TOUR = 16;
/** With more parts than this, chance seldom gets them all right. */
const FEW_PARTS = 3;
/** With more functions than this, a short run may never draw one of them. */
const FEW_FUNCTIONS = 32;

export interface Tour {
  /** How many moves of the trail come first. */
  readonly after: number;
  readonly attempts: readonly Attempt[];
  readonly goals: readonly Goal[];
}

type Reached = Goal & { readonly achievement: Achievement };

/** One that random steps reach as readily. It needs no other move, and took the likeliest of few arguments. */
function isEasy({ pins, achievement: { enablers, attempt } }: Reached): boolean {
  const { assignment, gap, form } = attempt.move;
  const leaves = attempt.chosen.parts.filter((it) => isLeaf(it.form));
  const addresses = leaves.filter((it) => it.form.kind === "address").map(({ id }) => id);
  const isPlain = !attempt.move.args && [...assignment.keys()].every((id) => addresses.includes(id));
  const hasBytes = leaves.some((it) => it.form.kind === "bytes");
  return (
    pins.size === 0 &&
    enablers.length === 0 &&
    !gap &&
    isPlain &&
    !hasBytes &&
    !form.verifies &&
    leaves.length <= FEW_PARTS
  );
}

/** In the order in which they are placed. A move of a later kind would spoil the steps after it. */
const HARMS = ["none", "moves a price", "lets time pass", "changes a setting", "shuts a contract"] as const;

function harmOf({ achievement: { enablers, attempt } }: Reached): (typeof HARMS)[number] {
  const moves = [...enablers, attempt.move];
  if (moves.some(({ form }) => says(form.name, "disruptive"))) return "shuts a contract";
  if (isAdminsMove(attempt) && attempt.writes.some(({ isNew, isRemoved }) => !isNew && !isRemoved))
    return "changes a setting";
  if (moves.some(({ isExtreme }) => isExtreme)) return "moves a price";
  return moves.some(({ gap }) => gap) ? "lets time pass" : "none";
}

/** Cases go on from where a tour ends, so each kind of harm is kept to tours of its own. */
function canShareTour(left: Reached, right: Reached): boolean {
  const kinds = [left, right].map(harmOf);
  return kinds[0] === kinds[1] || kinds.every((it) => it === "changes a setting" || it === "shuts a contract");
}

export class TourPlanner {
  readonly tours: Tour[] = [];

  /** @param setUpLength How many moves of the trail are set-up's. */
  constructor(
    private readonly runner: MoveRunner,
    private readonly trail: Trail,
    private readonly setUpLength: number,
  ) {}

  /** It gives the goals whose ways work no longer, or only in set-up. */
  place(goals: readonly Goal[]): Goal[] {
    const { trail } = this;
    const busy = trail.moves.slice(this.setUpLength);
    const reached = goals.filter((it): it is Reached => it.achievement !== undefined);
    const isSmall = this.runner.roster.contracts.flatMap(functionsToReach).length <= FEW_FUNCTIONS;
    const isCovered = (goal: Reached): boolean =>
      busy.includes(goal.achievement.attempt.move) ||
      (isSmall && isEasy(goal) && this.runner.probe(goal.achievement.attempt.move).tookEffect);
    let pending = reached
      .filter((it) => !isCovered(it))
      .sort((left, right) => HARMS.indexOf(harmOf(left)) - HARMS.indexOf(harmOf(right)));
    const lost: Goal[] = [];
    while (pending.length > 0) {
      const [first, ...rest] = pending as [Reached, ...Reached[]];
      // What worked early on may work no longer once the contracts are busy.
      const early = Math.max(
        this.setUpLength,
        trail.moves.findLastIndex((it) => first.achievement.after.includes(it)) + 1,
      );
      const places = [...new Set([trail.kept.length, early, this.setUpLength])];
      let tour: Tour | undefined;
      for (const after of places) tour ??= this.tourFrom(after, first, rest);
      if (tour) this.tours.push(tour);
      else lost.push(first);
      pending = rest.filter((it) => !tour?.goals.includes(it));
    }
    return lost;
  }

  /** Undefined unless the first goal can be reached from there. */
  private tourFrom(after: number, first: Reached, others: readonly Reached[]): Tour | undefined {
    const { trail } = this;
    return trail.from(trail.kept[after]?.before, () => {
      const attempts: Attempt[] = [];
      const goals: Goal[] = [];
      const isAlike = (goal: Reached): boolean => canShareTour(first, goal);
      for (const goal of [first, ...(after === trail.kept.length ? others.filter(isAlike) : [])]) {
        if (attempts.length >= LONGEST_TOUR) break;
        const isPassed = attempts.some(({ move }) => move === goal.achievement.attempt.move);
        const added = isPassed
          ? []
          : this.append(goal, [...trail.moves.slice(0, after), ...attempts.map(({ move }) => move)]);
        if (!added && goal === first) return undefined;
        if (added) goals.push(goal);
        attempts.push(...(added ?? []));
      }
      return { after, attempts, goals };
    });
  }

  /** Plays the shortest of the goal's ways that works here. If none does, the ledger is left as it was. */
  private append(
    { achievement: { attempt, enablers, after } }: Reached,
    played: readonly Move[],
  ): Attempt[] | undefined {
    const { runner } = this;
    const dropped = after.filter((it) => !played.includes(it) && !enablers.includes(it));
    const routes = [[], enablers, [...dropped, ...enablers]].filter((it, at, all) => it.length !== all[at - 1]?.length);
    for (const route of routes) {
      const moves = runner.branch(() => {
        const some = runner.playSome(route);
        return runner.play(attempt.move).tookEffect ? [...some, attempt.move] : undefined;
      });
      if (moves) return moves.map((move) => runner.play(move));
    }
    return undefined;
  }
}
