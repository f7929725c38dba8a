// A payment that uses nothing up can be had again and again.
import { nameOf } from "../../../chains/soroban/index.js";
import type { Move } from "../observing/move.js";
import { finding, type Rule } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { isAmount, mapScalars } from "../observing/values.js";
import { says } from "../../../infer/words/says.js";

/** Undefined if the step is no payout, or is an admin's to make as often as they like. */
function payeesOf({ subject, move, past, isPrivileged }: Situation): string[] | undefined {
  const payees = move.receipts.map(({ holder }) => holder);
  if (
    payees.length === 0 ||
    move.payments.length > 0 ||
    [...move.signers, ...payees].some((it) => subject.admins.includes(it))
  )
    return undefined;
  // One whom an admin has named may be a treasurer, or only on a list of those who may claim.
  const isChosen =
    move.scalars.some(isAmount) ||
    payees.some((it) => past.trusted.has(it) && !move.signers.includes(it) && move.signers.length > 0);
  return isPrivileged && isChosen ? undefined : payees;
}

/** One who is named in a lone slot may own all that the contract holds. */
const holdsARole = ({ subject, move }: Situation): boolean =>
  subject
    .slots()
    .some(
      (slot) =>
        !slot.isNumbered &&
        !/[GC][A-Z2-7]{55}/.test(slot.path) &&
        [...move.signers, ...move.receipts.map(({ holder }) => holder)].includes(slot.value as string),
    );

/** As a faucet does. Then there was no entitlement to use up, and it is a matter for the auth checks. */
function paysAnyone({ subject, move, afterwards }: Situation): boolean {
  const newcomer = subject.newcomer(0);
  const args = mapScalars(move.args, (it) => (subject.people.includes(it as string) ? newcomer : it));
  return afterwards(
    () => subject.tryAs([newcomer], move.function, args, ({ receipts }) => receipts.length > 0) !== undefined,
  );
}

export const payoutsUseSomethingUp: Rule = (situation) => {
  const { subject, move, past, afterwards } = situation;
  const payees = payeesOf(situation);
  if (!payees) return undefined;
  // A mark against the wallet that was paid is no bar to one who can name another.
  const named = payees.filter((it) => !move.signers.includes(it) && move.scalars.some(({ value }) => value === it));
  const usesNothing = ({ edits }: Move, wallets: readonly string[]): boolean =>
    edits.every(
      (it) =>
        subject.isPooled(it) ||
        (it.about.length > 0 &&
          subject.holdersOf(it).length > 0 &&
          subject.holdersOf(it).every((holder) => wallets.includes(holder))),
    );
  // More often than the earlier steps could have queued payments for.
  const times = past.moves.length + 2;
  const [receipt = { token: "", change: 0n }] = move.receipts;
  const repeats = (replaced: readonly string[], isAsGood: (it: Move) => boolean): boolean =>
    Array.from({ length: times }).every((_, nth) => {
      const wallet = subject.newcomer(nth);
      const args = mapScalars(move.args, (it) => (replaced.includes(it as string) ? wallet : it));
      return subject.tryAs(move.signers, move.function, args, (it) => isAsGood(it) && usesNothing(it, [wallet]));
    });
  const repeatsWith = (replaced: readonly string[]): boolean =>
    usesNothing(move, replaced) && afterwards(() => repeats(replaced, (it) => it.receipts.length > 0));
  // The contract may only have run out, where on a network it would hold others' tokens too.
  const repeatsIfFunded = (): boolean => {
    const lender = subject.people.find((it) => !payees.includes(it));
    if (lender !== undefined) subject.give(lender, subject.address, receipt.token);
    return repeats([], (it) =>
      it.receipts.some(({ token, change }) => token === receipt.token && change === receipt.change),
    );
  };
  const isAsItWas = repeatsWith([]) || (!move.scalars.some(isAmount) && afterwards(repeatsIfFunded));
  if (!isAsItWas && (named.length === 0 || !repeatsWith(named))) return true;
  if (holdsARole(situation) || (named.length > 0 && paysAnyone(situation))) return true;
  const how = isAsItWas ? "with the same arguments" : "each time to a new address";
  return finding(
    `${move.function} paid ${nameOf(payees[0] ?? "")} ${subject.amountText(receipt)} and used up no record of the caller's. It paid ${times} more times, ${how}.`,
  );
};

export const lapsesPayNothing: Rule = (situation) => {
  const { subject, move, afterwards } = situation;
  const marks = move.edits.filter(({ entry }) => entry.kind === "temporary" && entry.after);
  if (!payeesOf(situation) || marks.length === 0) return undefined;
  if (!move.edits.every((it) => marks.includes(it) || subject.isPooled(it))) return true;
  const { world } = subject;
  const wait = Math.max(...marks.map(({ entry }) => entry.after?.liveUntil ?? 0)) + 1 - world.now.ledger;
  const paysAgain = (): boolean =>
    subject.tryAs(move.signers, move.function, move.args, (it) => it.receipts.length > 0) !== undefined;
  const paysIfKept = (): boolean => {
    for (const entry of world.entries({ loaded: 0 }))
      if (marks.some((it) => it.entry.id === entry.id)) world.extendTtl(entry, wait);
    return afterwards(paysAgain, wait);
  };
  if (wait >= world.settings.ttl.max || !afterwards(paysAgain, wait) || afterwards(paysIfKept)) return true;
  const message = `Only a temporary entry records that ${move.function} has paid. When it lapses, in ${wait.toLocaleString("en-US")} ledgers, the same call pays again.`;
  // A daily limit or a faucet's pause may be meant to lapse.
  return { message, isCertain: says(move.function, "pays once") && !move.scalars.some(isAmount) };
};
