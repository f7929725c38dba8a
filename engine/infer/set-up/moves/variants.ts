// The further goals that a function gives: one for each action that it can be asked for, and deposits by others.
import { type Assignment, withOperands } from "../../solver/index.js";
import { type ArgumentPart, meaningOfNumber } from "../../values/index.js";
import { says } from "../../words/says.js";
import { USERS } from "../defaults.js";
import type { Attempt } from "./attempt.js";
import { Goal } from "./goal.js";
import type { MoveRunner } from "./move-runner.js";
import type { Move } from "./move.js";

const MOST_ACTIONS = 16;
/** No contract has so many actions, so it shows how one refuses a number that selects none. */
const NO_ACTION = 97n;
/** So many numbers in a row that select nothing are the end of them. */
const LONGEST_HOLE = 2;

/** The same for a field of one struct in any function that takes it. */
const selectorIdOf = (goal: Goal, { place }: ArgumentPart): string =>
  `${goal.contract.name} ${place.record ?? goal.form.name} ${place.name}`;

function variant(goal: Goal, attempt: Attempt, pins: Assignment, isRepeat: boolean): Goal {
  const made = new Goal(goal.contract, goal.form, new Map([...goal.pins, ...pins]), isRepeat);
  made.start = attempt.move.assignment;
  return made;
}

/** The small numbers with which the call ends otherwise than with one that selects nothing. */
function actionNumbers(
  runner: MoveRunner,
  goal: Goal,
  attempt: Attempt,
  { path }: ArgumentPart,
  isNamed: boolean,
): bigint[] {
  const endingWith = (number: bigint): Attempt =>
    runner.probe(
      variant(goal, attempt, withOperands(new Map(), [[path, number]]), false).move(
        attempt.move.assignment,
        attempt.move.gap,
      ),
    );
  const none = endingWith(NO_ACTION);
  if (none.tookEffect && !isNamed) return [];
  const numbers: bigint[] = [];
  for (let number = 0n; number < MOST_ACTIONS && number - (numbers.at(-1) ?? 0n) <= LONGEST_HOLE + 1; number++)
    if (!endingWith(number).endsLike(none)) numbers.push(number);
  // An id or a count has a few values that work too, and they all do the same.
  const isSelector = numbers.length > 1 && numbers.length < MOST_ACTIONS;
  const [first, ...rest] = isSelector && !isNamed ? numbers.slice(0, 3).map(endingWith) : [];
  return isSelector && (isNamed || rest.some((it) => first && !it.endsLike(first))) ? numbers : [];
}

/**
 * A goal for each value of the first part that selects an action. The ledger must be as the attempt met it.
 * @param seen The selectors that already have goals. It is added to.
 */
export function actionVariants(runner: MoveRunner, goal: Goal, attempt: Attempt, seen: Set<string>): Goal[] {
  if (goal.pins.size > 0) return [];
  for (const part of attempt.chosen.parts) {
    const { form, path, place } = part;
    const id = selectorIdOf(goal, part);
    if (seen.has(id)) continue;
    let pins: Assignment[] = [];
    if (form.kind === "enum" && attempt.tookEffect)
      pins = [...form.values.keys()].slice(0, MOST_ACTIONS).map((rank) => new Map([[path, { rank }]]));
    if (form.kind === "flag" && place.depth === 0 && attempt.tookEffect && !goal.form.creates)
      pins = [0, 1].map((rank) => new Map([[path, { rank }]]));
    if (form.kind === "integer" && form.isNarrow) {
      const isNamed = says(place.name, "selects an action");
      const mayBeOne = isNamed || (attempt.tookEffect && meaningOfNumber(form, place.name) === undefined);
      const numbers = mayBeOne ? actionNumbers(runner, goal, attempt, part, isNamed) : [];
      pins = numbers.map((number) => withOperands(new Map(), [[path, number]]));
    }
    if (pins.length < 2) continue;
    seen.add(id);
    return pins.map((it) => variant(goal, attempt, it, false));
  }
  return [];
}

/** The same move with the next tokens, if it names any, and, unless it creates a contract, by each user. */
export function repeatVariants(runner: MoveRunner, goal: Goal, attempt: Attempt): Goal[] {
  const { ledger, assets, book } = runner.draft;
  const leaves = runner.leavesOf(attempt.chosen);
  const addressesOf = (names: readonly string[]): string[] => names.map((name) => ledger.addressOf(name));
  const none: Assignment = new Map();
  const next = leaves.substituted(none, addressesOf(assets), addressesOf([...assets.slice(1), ...assets.slice(0, 1)]));
  // The solver will find tokens for which there is no such contract yet.
  if (goal.form.creates) return next ? [variant(goal, attempt, none, true)] : [];
  const tokenCount = assets.filter((name) => leaves.holding(ledger.addressOf(name)).length > 0).length;
  const actor = addressesOf(attempt.signers.filter((name) => book.actors.includes(name)).slice(0, 1));
  const users = USERS.flatMap((name) => leaves.substituted(none, actor, addressesOf([name])) ?? []);
  const tokens = next && tokenCount < assets.length ? [none, next] : [none];
  return [none, ...users]
    .flatMap((user) => tokens.map((token): Assignment => new Map([...user, ...token])))
    .filter((pins) => pins.size > 0)
    .map((pins) => variant(goal, attempt, pins, true));
}

/** A setting that is filed under the first token, as a listing is, for the second. The ledger must hold what it did. */
export function forSecondToken(runner: MoveRunner, { move, chosen, writes }: Attempt): Move | undefined {
  const [first, second] = runner.draft.assets.map((name) => runner.draft.ledger.addressOf(name));
  const leaves = runner.leavesOf(chosen);
  const isOfFirst = writes.some(
    ({ key, value }) => key.data.includes(first) || (Array.isArray(value) && value.includes(first)),
  );
  const assignment =
    isOfFirst && leaves.holding(second).length === 0 && leaves.substituted(move.assignment, [first], [second]);
  return assignment ? { ...move, assignment, gap: undefined } : undefined;
}
