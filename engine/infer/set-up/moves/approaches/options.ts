// A call may succeed and skip much of its work, since a fee or a reward that it looked for has not been set up.
import { says } from "../../../words/says.js";
import { missingKeysOf } from "../../evidence/suggestions.js";
import type { Achievement, Approach } from "../goal.js";
import { isAdminsMove } from "../kinds.js";
import { functionIdOf } from "../move.js";
import type { MoveRunner } from "../move-runner.js";

const MOST_OPTIONS = 3;

/** With the admins' settings first that it found missing, if it then does more. The ledger must be at the trail's end. */
export function withOptions(runner: MoveRunner, found: Approach, achieved: readonly Achievement[]): Approach {
  if (isAdminsMove(found.attempt)) return found;
  const options = achieved.filter(
    ({ kind, route, attempt }) =>
      kind === "setting" && route.length === 0 && isAdminsMove(attempt) && !says(attempt.move.form.name, "disruptive"),
  );
  if (options.length === 0) return found;
  const traced = runner.branch(() => runner.playAll(found.route) && found.attempt.traced());
  const missing = traced ? missingKeysOf(traced.operands).map(({ id }) => id) : [];
  const wanted = options.filter(({ attempt }) =>
    attempt.writes.some(({ key, isNew }) => isNew && missing.includes(key.id)),
  );
  let best = found;
  for (const {
    attempt: { move },
  } of wanted.slice(0, MOST_OPTIONS)) {
    if (best.route.some((it) => functionIdOf(it) === functionIdOf(move))) continue;
    const route = [move, ...best.route];
    const attempt = runner.branch(() =>
      runner.playAll(route) ? runner.probe(found.attempt.move).traced() : undefined,
    );
    // Finding the setting is one more question in itself.
    if (attempt?.tookEffect && attempt.questions > best.attempt.questions + 1) best = { route, attempt };
  }
  return best;
}
