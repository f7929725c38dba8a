// What a contract pays out should not be at the disposal of a newcomer.
import { anyValue, fc, isStrkey, nameOf, spell, sum } from "../../../chains/soroban/index.js";
import type { Move } from "../observing/move.js";
import { finding, type Rule, warning } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { type Args, callText, isAmount, mapScalars, TELLING } from "../observing/values.js";
import { says } from "../../../infer/words/says.js";

const DRAINS = 5;
/** These pay out what was sent in beforehand, or is to be paid back. */

/** The step's arguments with a newcomer in place of these people. */
const asNewcomer = ({ move, subject }: Situation, people: readonly string[]): Args =>
  mapScalars(move.args, (it) => (people.includes(it as string) ? subject.newcomer(0) : it));

export const paysNoNewcomer: Rule = (situation) => {
  const { subject, move, past, isPrivileged, instead } = situation;
  if (move.receipts.length === 0 || move.payments.length > 0 || isPrivileged || says(move.function, "pays anyone"))
    return undefined;
  // Bytes or text may be a secret or a proof, which is authority enough.
  if (move.scalars.some(({ value }) => value instanceof Uint8Array || (typeof value === "string" && !isStrkey(value))))
    return undefined;
  const newcomer = subject.newcomer(0);
  const args = asNewcomer(situation, [...move.signers, ...move.receipts.map(({ holder }) => holder)]);
  const paid = instead(() => {
    const receipts = subject.tryAs([newcomer], move.function, args)?.receipts ?? [];
    const receipt = receipts.find(({ holder }) => holder === newcomer);
    if (!receipt) return undefined;
    const toOthers = sum(receipts, (it) => (it !== receipt && it.token === receipt.token ? it.change : 0n));
    return {
      ...receipt,
      isTip: receipt.change * 10n <= toOthers,
      left: subject.balanceOf(receipt.token, subject.address) + toOthers,
    };
  });
  if (!paid) return true;
  const wasDeposited = past.moves.some(({ payments }) => payments.some(({ token }) => token === paid.token));
  // Dust that rounding gives away is as bad as a large sum, if it comes out of deposits as often as one asks.
  const isDrain = (): boolean =>
    instead(() =>
      Array.from({ length: DRAINS }).every(() => subject.tryAs([newcomer], move.function, args)?.receipts.length),
    );
  const isAsked = move.scalars.some((it) => isAmount(it) && it.value === paid.change);
  const isChosen = isAsked && (paid.change >= TELLING || (wasDeposited && isDrain()));
  // A keeper's fee or a faucet's drip is a small part, and a gift is anyone's.
  const isTheft =
    wasDeposited && paid.change >= TELLING && paid.change > paid.left && !past.wasHelped && !past.wasDonatedTo;
  const message = `${move.function} pays whoever asks. A newcomer who has paid nothing gets ${subject.amountText(paid)} from ${callText({ function: move.function, args })}`;
  if (isChosen || isTheft)
    return finding(`${message}, ${isChosen ? "an amount of their own choosing" : "which others had paid in"}.`);
  return past.wasDonatedTo || paid.isTip ? true : warning(`${message}.`);
};

/** The same call with one flag, variant or person changed. */
function alternativesTo({ subject, move, instead }: Situation): Args[] {
  const inputs = subject.functions.find(({ name }) => name === move.function)?.inputs ?? [];
  // A payment that goes to whoever is named, such as a keeper's tip, is no choice between parties.
  const stranger = subject.newcomer(1);
  const paysAnyone = (name: string): boolean =>
    instead(
      () =>
        subject
          .try(move.function, { ...move.args, [name]: stranger })
          .move?.receipts.some(({ holder }) => holder === stranger) ?? false,
    );
  return inputs.flatMap(({ name, type }) => {
    const value = move.args[name];
    const isVariant =
      typeof value === "boolean" ||
      (/^[A-Z]/.test(type) && (typeof value === "number" || Object.keys(value ?? {}).join() === "tag"));
    const isPerson = isStrkey(value) && subject.isPerson(value) && !move.signers.includes(value) && !paysAnyone(name);
    const others = isPerson
      ? subject.people
      : isVariant
        ? fc.sample(anyValue<unknown>(subject.contract, type, subject.people), { seed: 1, numRuns: 8 })
        : [];
    return [...new Map(others.map((it) => [spell(it), it])).values()]
      .filter((it) => spell(it) !== spell(value))
      .map((it) => ({ ...move.args, [name]: it }));
  });
}

export const decidesNoPayee: Rule = (situation) => {
  const { subject, move, isPrivileged, instead, afterwards } = situation;
  if (move.receipts.length === 0 || move.payments.length > 0 || isPrivileged) return undefined;
  const newcomer = subject.newcomer(0);
  const payees = (it: Move | undefined): string =>
    it?.receipts
      .map(({ holder }) => nameOf(holder))
      .sort()
      .join(" and ") ?? "";
  const byNewcomer = (args: Args): Args =>
    mapScalars(args, (it) => (move.signers.includes(it as string) ? newcomer : it));
  const paidBy = (args: Args): string =>
    instead(() => payees(subject.tryAs([newcomer], move.function, byNewcomer(args))));
  const alternatives = alternativesTo(situation);
  if (alternatives.length === 0 || paidBy(move.args) !== payees(move)) return true;
  for (const args of alternatives) {
    const others = paidBy(args);
    if (others === "" || others === payees(move)) continue;
    // If both can be paid, the caller has only chosen who goes first. A token that refuses has merely run out.
    const isShutOut = afterwards(
      () => subject.try(move.function, byNewcomer(args)).error?.contract === nameOf(subject.contract),
    );
    if (isShutOut)
      return finding(
        `Anyone may call ${move.function}, and so decide who is paid. This call paid ${payees(move)}. ${callText({ function: move.function, args })} would have paid ${others} instead.`,
      );
  }
  return true;
};
