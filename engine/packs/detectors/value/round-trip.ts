// Paying in and leaving again in the same ledger should never make money.
import { cashOut, exitsOf } from "../observing/exits.js";
import { type Move, netted } from "../observing/move.js";
import { finding, type Rule } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { callText, mapScalars } from "../observing/values.js";

/** Within a probe, has a newcomer make the step's call with the payer's tokens, and then leave. */
function tour({ subject, move, past }: Situation, lender: string, nth: number): Move[] {
  const newcomer = subject.newcomer(nth);
  subject.lend(
    lender,
    newcomer,
    move.payments.map(({ token }) => token),
  );
  const args = mapScalars(move.args, (it) => (typeof it === "string" && subject.people.includes(it) ? newcomer : it));
  const entry = subject.tryAs([newcomer], move.function, args);
  return entry ? [entry, ...cashOut(subject, newcomer, entry, exitsOf(subject, past.moves))] : [];
}

export const roundTripsMakeNothing: Rule = (situation) => {
  const { subject, move, instead } = situation;
  const payer = move.payments[0]?.holder;
  if (payer === undefined) return undefined;
  let exits: readonly Move[] = [];
  const remark = instead(() => {
    let account = "";
    // Once may be a prize, or what the last to leave had left behind. Twice is a pump.
    for (const nth of [0, 1]) {
      const newcomer = subject.newcomer(nth);
      const moves = tour(situation, nth === 0 ? payer : subject.newcomer(0), nth);
      const net = netted(moves.flatMap(({ flows }) => flows)).filter(({ holder }) => holder === newcomer);
      // A liquidation's bonus comes out of the position that it changes.
      const touchesOthers = moves.some(({ edits }) =>
        edits.some(
          (it) => !subject.isPooled(it) && subject.holdersOf(it).some((holder) => subject.people.includes(holder)),
        ),
      );
      if (moves.length < 2 && nth === 0) return undefined;
      if (net.length === 0 || net.some(({ change }) => change < 0n) || touchesOthers) return true;
      if (nth === 0) exits = moves.slice(1);
      account ||= `A newcomer who calls ${moves.map(callText).join(", then ")}, all in one ledger, gains ${net.map((it) => subject.amountText(it)).join(" and ")}.`;
    }
    return finding(`${account} A second newcomer then does the same. This is so in the state before the last step.`);
  });
  // What is paid without the entry too is a gift, and no round trip.
  const isGift = (exit: Move): boolean =>
    instead(() => {
      // The entry may only have brought the tokens to give.
      for (const { token } of move.payments) subject.give(payer, subject.address, token);
      return (
        subject.tryAs([subject.newcomer(0)], exit.function, exit.args, (it) => it.receipts.length > 0) !== undefined
      );
    });
  return typeof remark === "object" && exits.every(isGift) ? true : remark;
};
