// Nobody's tokens or records should be at the disposal of someone who has not their signature.
import { isStrkey, nameOf } from "../../../chains/soroban/index.js";
import { type Edit, slotText } from "../observing/edits.js";
import type { Move } from "../observing/move.js";
import { finding, type Rule } from "../observing/pack.js";
import { agentsOf } from "../observing/past.js";
import { isAmount, size, TELLING } from "../observing/values.js";
import { says } from "../../../infer/words/says.js";

const signedBy = ({ signers }: Move): string =>
  signers.length === 0 ? "nobody's signature" : `the signature of only ${signers.map(nameOf).join(" and ")}`;

export const paysOnlyWhoSigned: Rule = ({ subject, move, past, isPrivileged }) => {
  if (move.payments.length === 0 || isPrivileged) return undefined;
  // One who has called before may have agreed to it then, as to a subscription.
  const taken = move.payments.find(
    ({ holder }) => !move.signers.includes(holder) && !past.named.has(holder) && !past.trusted.has(holder),
  );
  if (!taken) return true;
  return finding(
    `${move.function} took ${subject.amountText(taken)} from ${nameOf(taken.holder)}, through an allowance, with ${signedBy(move)}.`,
  );
};

export const lowersOnlyOwnRecords: Rule = ({ subject, move, past, isPrivileged }) => {
  const amounts = move.scalars
    .filter(isAmount)
    .map(({ value }) => size(value))
    .filter((it) => it >= TELLING);
  if (amounts.length === 0 || isPrivileged || move.payments.length > 0) return undefined;
  // One who gives something up may be repaying another's debt, or liquidating it.
  if (move.edits.some((it) => it.change < 0n && subject.holdersOf(it).some((holder) => move.signers.includes(holder))))
    return true;
  for (const edit of move.edits) {
    const [holder, ...others] = subject.holdersOf(edit);
    if (holder === undefined || others.length > 0 || !amounts.includes(-edit.change) || subject.isPooled(edit))
      continue;
    if (move.signers.some((signer) => agentsOf(holder, past).has(signer))) continue;
    return finding(
      `${move.function} lowered a record of ${nameOf(holder)}'s, ${slotText(edit)}, by the caller's own choice of ${-edit.change}, with ${signedBy(move)}.`,
    );
  }
  return true;
};

/** Of numbered things, such as NFTs. Only a transfer counts, as what has expired may be anyone's to take. */
export const handsOverOnlyOwnItems: Rule = ({ subject, move, past, isPrivileged }) => {
  if (!says(move.function, "sends") || isPrivileged || move.payments.length > 0) return undefined;
  const isHandedOver = ({ before, after, isNumbered, form }: Edit): boolean =>
    isNumbered && says(form, "holder") && isStrkey(before) && isStrkey(after) && subject.isPerson(before);
  const items = move.edits.filter(isHandedOver);
  const taken = items.find(
    ({ before }) => !move.signers.some((signer) => agentsOf(before as string, past).has(signer)),
  );
  if (!taken) return items.length > 0 || undefined;
  return finding(
    `${move.function} took ${slotText(taken)} from ${nameOf(taken.before as string)}, with ${signedBy(move)}.`,
  );
};
