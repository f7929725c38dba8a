import { attempt, nameOf } from "../../../chains/soroban/index.js";
import { finding, type Rule, warning } from "../observing/pack.js";
import type { Situation } from "../observing/situation.js";
import { callInOrder } from "../observing/subject.js";
import { isWhole } from "../observing/values.js";
import { modelAllowance, type Operation, operationOf } from "./model.js";

/** Some tokens never lower an allowance this great. */
const ENDLESS = 2n ** 126n;

function allowanceOf({ subject }: Situation, { from, spender }: Operation): bigint | undefined {
  const { value } = attempt(() => callInOrder(subject.contract, "allowance", from, spender));
  return isWhole(value) ? BigInt(value) : undefined;
}

function judgeApproval(
  operation: Operation,
  lastLedger: number,
  whose: string,
  situation: Situation,
): ReturnType<Rule> {
  const { amount } = operation;
  const ledgersLeft = lastLedger - situation.subject.world.now.ledger;
  const read = (): bigint | undefined => allowanceOf(situation, operation);
  if (amount < 0n || ledgersLeft > situation.subject.world.settings.ttl.max) return undefined;
  const now = read();
  if (ledgersLeft >= 0 && now !== undefined && now !== amount)
    return finding(`approve of ${amount} left ${whose} at ${now}.`);
  const late = situation.afterwards(read, Math.max(0, ledgersLeft + 1));
  if (late) return finding(`${whose} was to end with ledger ${lastLedger}, and is still ${late} after it.`);
  const last = ledgersLeft > 0 ? situation.afterwards(read, ledgersLeft) : amount;
  return last === 0n && amount > 0n
    ? warning(`${whose} was to last until ledger ${lastLedger}, and is gone by then.`)
    : true;
}

export const allowancesFollowTheModel: Rule = (situation) => {
  const { subject, move, before, isPrivileged } = situation;
  const operation = operationOf(move, situation);
  const { from, spender, amount = 0n, lastLedger } = operation ?? {};
  if (
    !operation ||
    operation.item !== undefined ||
    from === undefined ||
    spender === undefined ||
    !subject.functions.some(({ name }) => name === "allowance")
  )
    return undefined;
  const whose = `${nameOf(from)}'s allowance to ${nameOf(spender)}`;
  if (lastLedger !== undefined) return judgeApproval(operation, lastLedger, whose, situation);
  // Some tokens ask for no allowance of an owner who spends their own.
  if (from === spender || amount <= 0n) return undefined;
  const allowed = before(() => allowanceOf(situation, operation)) ?? amount;
  const left = allowanceOf(situation, operation);
  const model = modelAllowance(from, spender, situation);
  const { ledger } = subject.world.now;
  const spent = `${move.function} spent ${amount} of ${whose}`;
  if (model && ledger > model.lastLedger)
    return {
      isCertain: !isPrivileged,
      message: `${spent} in ledger ${ledger}. It had ended with ledger ${model.lastLedger}.`,
    };
  if (allowed < amount) return { isCertain: !isPrivileged, message: `${spent}, which was only ${allowed}.` };
  if (left !== undefined && left !== allowed - amount && allowed < ENDLESS)
    return { isCertain: left > allowed - amount, message: `${spent}, which went from ${allowed} to ${left}.` };
  return true;
};
