import { type Call, nameOf } from "../../../chains/soroban/index.js";
import type { Move } from "../observing/move.js";
import { type Remark, warning } from "../observing/pack.js";
import { isAsUser, type Past } from "../observing/past.js";
import type { Subject } from "../observing/subject.js";
import { callText, isAmount, scalarsOf, withStrkeys } from "../observing/values.js";

/** A payout whose size the contract chose, and which is refused only because the contract holds too little. */
export function payoutsAreCovered(
  subject: Subject,
  { function: name, args, error }: Call,
  past: Past,
): Remark | undefined {
  const token = [...subject.tokens.keys()].find((it) => nameOf(it) === error?.contract);
  // Whoever names an amount can ask for too much.
  if (token === undefined || error?.function !== "transfer" || scalarsOf(args).some(isAmount)) return undefined;
  const isAdminsWithdrawal = (move: Move): boolean =>
    move.changeFor(subject.address, token) < 0n &&
    move.signers.some((it) => past.trusted.has(it)) &&
    !isAsUser(move, subject);
  if (past.moves.some(isAdminsWithdrawal)) return undefined;
  const held = subject.balanceOf(token, subject.address);
  const plain = withStrkeys(args);
  const payout = subject.world.probe({ signers: "everyone", quiet: true }, () => {
    const donor = subject.people.find((it) => subject.balanceOf(token, it) > 0n);
    if (donor !== undefined) subject.give(donor, subject.address, token);
    return subject.try(name, plain).move?.changeFor(subject.address, token) ?? 0n;
  });
  if (-payout <= held) return undefined;
  const [owed, has] = [payout, held].map((change) => subject.amountText({ token, change }));
  return warning(
    `${callText({ function: name, args: plain })} is refused: it would pay ${owed}, and the contract has ${has}.`,
  );
}
