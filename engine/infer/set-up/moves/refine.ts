// Makes an accepted move one worth keeping: a deposit large, a setting generous, and a role the admin's.
import { ADMIN_NAME } from "../../../contract/usual-names.js";
import { withOperands } from "../../solver/index.js";
import { type ArgumentPart, meaningOfNumber } from "../../values/index.js";
import { says } from "../../words/says.js";
import { USERS } from "../defaults.js";
import type { Attempt } from "./attempt.js";
import { isAdminsMove } from "./kinds.js";
import type { Move } from "./move.js";
import { isAmount } from "./move-arguments.js";
import type { MoveRunner } from "./move-runner.js";

/** A hundredth of what each actor holds, and less. A market may open only once it has a large deposit. */
const DEPOSITS = [10n ** 14n, 10n ** 13n, 10n ** 12n];
/** What "all" may be for a setting, the largest first. */
const WHOLES = [10n ** 18n, 10n ** 9n, 10n ** 7n, 10n ** 6n, 10_000n, 100n];
/** From more than any deposit, down to a hundred units. */
const MAGNITUDES = Array.from({ length: 14 }, (_, at) => 10n ** BigInt(15 - at));
const HALVINGS = 6;

const withValues = (move: Move, parts: readonly ArgumentPart[], value: (part: ArgumentPart) => unknown): Move => ({
  ...move,
  assignment: withOperands(
    move.assignment,
    parts.map((part) => [part.id, value(part)]),
  ),
});

const amountsIn = ({ chosen }: Attempt): ArgumentPart[] =>
  chosen.parts.filter((it) => isAmount(it.form, it.place.name));

/** With every address as it is now, whatever is later added to those that could be passed. */
export function pinned(runner: MoveRunner, attempt: Attempt): Move {
  const leaves = runner.leavesOf(attempt.chosen);
  const addresses = leaves.all.filter(
    (it) => it.form.kind === "address" && leaves.operandFor(it, it.value) !== undefined,
  );
  return withValues(attempt.move, addresses, (it) => leaves.operandFor(it, it.value));
}

/** Half of the largest that is accepted, so that the actor has some left. */
export function enlarged(runner: MoveRunner, attempt: Attempt): Attempt {
  const amounts = amountsIn(attempt);
  if (amounts.length === 0) return attempt;
  const largest = amounts.reduce((most, { value }) => ((value as bigint) > most ? (value as bigint) : most), 0n);
  const scaled = (size: bigint): Attempt =>
    runner.probe(withValues(attempt.move, amounts, ({ value }) => ((value as bigint) * size) / largest));
  for (const size of DEPOSITS.filter((it) => it > largest)) {
    const whole = scaled(size);
    if (!whole.tookEffect) continue;
    const half = size === DEPOSITS[0] && scaled(2n * size).tookEffect ? whole : scaled(size / 2n);
    return half.tookEffect ? half : whole;
  }
  return attempt;
}

/** With its amounts nearly the greatest that are accepted. Undefined if none is. */
export function maximized(runner: MoveRunner, move: Move): Move | undefined {
  const amounts = amountsIn(runner.probe(move));
  const sized = (amount: bigint): Move => ({ ...withValues(move, amounts, () => amount), isExtreme: true });
  const isAccepted = (amount: bigint): boolean => runner.probe(sized(amount)).tookEffect;
  let least = amounts.length > 0 ? MAGNITUDES.find(isAccepted) : undefined;
  if (least === undefined) return undefined;
  let most = least * 10n;
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle: bigint = (least + most) / 2n;
    if (isAccepted(middle)) least = middle;
    else most = middle;
  }
  return sized(least);
}

/** In percent of the whole, for a setting that a small value would make useless. A fee is harmless when it is small. */
function shareOf({ form, place: { name } }: ArgumentPart): bigint | undefined {
  if (form.kind !== "integer" || says(name, "selects an action")) return undefined;
  const meaning = meaningOfNumber(form, name);
  if (meaning === "rate" && says(name, "ceiling")) return 95n;
  if (says(name, "share of a whole")) return 75n;
  return (meaning === "rate" || meaning === undefined) && !says(name, "fee", "floor") && !isAmount(form, name)
    ? 1n
    : undefined;
}

/** The likeliest rate is one that any contract accepts. Where a contract bounds it, the bound shows the scale. */
export function tuned(runner: MoveRunner, attempt: Attempt): Attempt {
  const settings = attempt.chosen.parts
    .flatMap((part) => ({ part, share: shareOf(part) ?? 0n }))
    .filter((it) => it.share > 0n);
  let best = attempt;
  // A ceiling must be raised before what it bounds.
  for (const { part, share } of settings.sort((left, right) => Number(right.share - left.share))) {
    const { form, value } = part;
    const tryValue = (it: bigint): Attempt => runner.probe(withValues(best.move, [part], () => it));
    if (form.kind !== "integer" || tryValue(form.max).tookEffect) continue;
    const whole = WHOLES.find(
      (it) =>
        it <= form.max && (it * share) / 100n > BigInt(value as bigint | number) && tryValue((it * 3n) / 4n).tookEffect,
    );
    const raised = whole === undefined ? undefined : tryValue((whole * share) / 100n);
    const fallback = whole !== undefined && share > 75n && !raised?.tookEffect ? tryValue((whole * 3n) / 4n) : raised;
    if (fallback?.tookEffect) best = fallback;
  }
  return best;
}

/** What only an admin may do for a user is a role or a right. The checks take whoever has one for an admin. */
export function forTheAdmin(runner: MoveRunner, attempt: Attempt): Attempt {
  if (!isAdminsMove(attempt) || attempt.effects.transfers.length > 0) return attempt;
  const { ledger } = runner.draft;
  const users = USERS.map((name) => ledger.addressOf(name));
  const assignment = runner.leavesOf(attempt.chosen).substituted(
    attempt.move.assignment,
    users,
    users.map(() => ledger.addressOf(ADMIN_NAME)),
  );
  const changed = assignment && runner.probe({ ...attempt.move, assignment });
  return changed?.tookEffect ? changed : attempt;
}
