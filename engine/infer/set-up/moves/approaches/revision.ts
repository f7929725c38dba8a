// A move may be accepted with arguments that leave a later function shut, as a schedule that pays nothing does.
import { type Assignment, solve, type Trial } from "../../../solver/index.js";
import type { Attempt } from "../attempt.js";
import { writersFor } from "../enablers/index.js";
import type { Achievement, Approach } from "../goal.js";
import type { Move } from "../move.js";
import type { MoveRunner } from "../move-runner.js";
import type { Trail } from "../trail.js";
import { isAmount } from "../move-arguments.js";
import { says } from "../../../words/says.js";

const MOST_WRITERS = 2;
/** What was read before these is seldom what caused the refusal. */
const LAST_LOOKUPS = 4;
const MOST_FOLLOWERS = 6;

export interface Revision {
  /** The one that it takes the place of, if that is on the trail. */
  readonly replaced: Move | undefined;
  readonly move: Move;
}

/** Amounts are already as large as they can be, and each action is a goal of its own. */
const hasSettings = ({ attempt: { chosen } }: Achievement): boolean =>
  chosen.parts.some(({ form, place: { name } }) =>
    form.kind === "integer"
      ? !isAmount(form, name) && !says(name, "selects an action")
      : form.kind === "flag" || (form.kind === "bytes" && says(name, "hash")),
  );

/** Other arguments for a move that writes what the refused call read, with which that call gets further. */
export function revisionFor(
  runner: MoveRunner,
  trail: Trail,
  { route, attempt }: Approach,
  achieved: readonly Achievement[],
  tries: number,
): Revision | undefined {
  const tables = new Set(attempt.lookups.map(({ table }) => table));
  const last = attempt.lookups.slice(0, LAST_LOOKUPS).map(({ id }) => id);
  const writers = writersFor(attempt, achieved)
    .map(({ writer }) => writer)
    .filter(
      (it) => it.kind !== "creation" && it.attempt.writes.some(({ key }) => last.includes(key.id)) && hasSettings(it),
    );
  for (const writer of writers.slice(0, MOST_WRITERS)) {
    const { move } = writer.attempt;
    const at = trail.moves.indexOf(move);
    const later = at < 0 ? [] : trail.kept.slice(at + 1);
    const followers = later.filter((it) => it.attempt.writes.some(({ key }) => tables.has(key.table)));
    if (followers.length > MOST_FOLLOWERS || later.some(({ kind }) => kind === "creation")) continue;
    const rest = [...followers.map((it) => it.move), ...route.filter((it) => it !== move)];

    const { assignment, isAccepted } = trail.from(trail.kept[at]?.before, () => {
      if (at < 0) runner.playSome(writer.route);
      /** Runs code on the state that the revised move and those after it leave. */
      const after = <T>(revised: Assignment, code: (made: Attempt) => T): T =>
        runner.branch(() => {
          const made = runner.play({ ...move, assignment: revised });
          if (made.tookEffect) runner.playSome(rest);
          return code(made);
        });
      const usual = after(move.assignment, () => runner.probe(attempt.move).traced());
      const trialOf = (revised: Assignment): Trial =>
        after(revised, (made) => {
          if (!made.tookEffect) return { effects: made.effects, isAccepted: false };
          const next = runner.probe(attempt.move);
          return {
            effects: { error: next.effects.error, progress: next.work },
            depth: 1,
            isAccepted: next.tookEffect || (next.reason !== usual.reason && next.isFurtherThan(usual)),
            sent: made.chosen.sent,
            comparisons: () => after(revised, () => runner.probe(attempt.move).operands.comparisons),
          };
        });
      const isOpen = ({ id }: { readonly id: string }): boolean =>
        !writer.attempt.chosen.parts.some(({ path, form }) => path === id && form.kind === "address") &&
        !id.startsWith("(");
      const parameters = writer.attempt.chosen.parameters.filter(isOpen);
      return solve(parameters, trialOf, { mostTries: tries, start: move.assignment, simplestRanks: 0 });
    });
    if (isAccepted && assignment !== move.assignment)
      return { replaced: at < 0 ? undefined : move, move: { ...move, assignment } };
  }
  return undefined;
}
