// Arguments that bookkeeping often forgets: one address twice, and an amount below zero.
import { isStrkey, nameOf, spell } from "../../../chains/soroban/index.js";
import { slotText } from "../observing/edits.js";
import { finding, type Rule } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { isAmount, type Scalar, size, TELLING } from "../observing/values.js";
import { says } from "../../../infer/words/says.js";

/** Each that repeats an earlier one. */
const aliasesIn = ({ move: { scalars } }: Situation): Scalar[] =>
  scalars.filter(({ value }, at) => isStrkey(value) && scalars.slice(0, at).some((it) => it.value === value));

export const sendingToOneselfMakesNothing: Rule = (situation) => {
  const { subject, move, instead } = situation;
  const alias = aliasesIn(situation).find(({ value }) => subject.isPerson(value as string));
  if (!alias || move.flows.length > 0) return undefined;
  const gain = move.edits.find(
    (it) =>
      it.change > 0n &&
      it.path.includes(alias.value as string) &&
      move.scalars.some((scalar) => isAmount(scalar) && scalar.value === it.change),
  );
  if (!gain || move.edits.some(({ change }) => change < 0n)) return true;
  const isTransfer = instead(() => {
    const changes = subject
      .try(move.function, alias.changedTo(subject.newcomer(0)))
      .move?.edits.filter(({ form }) => form === gain.form)
      .map(({ change }) => change);
    return changes?.includes(gain.change) && changes.includes(-gain.change);
  });
  if (!isTransfer) return true;
  return finding(
    `With ${nameOf(alias.value as string)} on both sides, ${move.function} raised ${slotText(gain)} by ${gain.change} and lowered nothing. With two addresses it moves that amount from one to the other.`,
  );
};

export const reservesAreHeld: Rule = (situation) => {
  const { subject, move } = situation;
  const token = aliasesIn(situation).find(({ value }) => subject.tokens.has(value as string))?.value as
    string | undefined;
  if (token === undefined) return undefined;
  const held = subject.balanceOf(token, subject.address);
  const heldBefore = held - move.changeFor(subject.address, token);
  const book = move.edits.find(
    (it) =>
      subject.holdersOf(it).length === 0 &&
      heldBefore >= TELLING &&
      it.before === heldBefore &&
      heldBefore + it.change > held,
  );
  if (!book) return true;
  return finding(
    `With ${nameOf(token)} on both sides, ${move.function} left ${slotText(book)} at ${heldBefore + book.change}, and the contract holds ${held}. Before it both were ${heldBefore}.`,
  );
};

export const amountsAreNotNegative: Rule = ({ subject, move, isPrivileged }) => {
  const amounts = move.scalars.filter(isAmount);
  if (amounts.length === 0) return undefined;
  // A small one may be matched by chance.
  for (const { name, value } of amounts.filter((it) => it.value <= -TELLING)) {
    const edit = move.edits.find(
      (it) => size(it.change) === -value && subject.holdersOf(it).length > 0 && !subject.isPooled(it),
    );
    if (!edit || says(`${move.function} ${name}`, "signed change") || move.function === "approve") continue;
    const message = `${move.function} accepted ${value} for \`${name}\`, and ${slotText(edit)} went from ${spell(edit.before ?? 0n)} to ${spell(edit.after ?? 0n)}.`;
    // A limit or a score that an admin sets below zero may do no harm. Where tokens move, it is money.
    const isMoney = move.flows.length > 0 || says(name, "money") || edit.change > 0n;
    return { message, isCertain: isMoney && (!isPrivileged || move.flows.length > 0 || !says(move.function, "sets")) };
  }
  return true;
};
