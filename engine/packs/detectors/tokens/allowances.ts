// An allowance should be what was approved, less what was spent, and should end when it was to.
import { nameOf } from "../../../core/index.js";
import { finding, type RuleResult, type StepRule, warning } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";
import { operationOf, type TokenOperation } from "./operation.js";

/** Some tokens never lower an allowance this great. */
const ENDLESS = 2n ** 126n;

interface AllowanceUse extends TokenOperation {
  readonly from: string;
  readonly spender: string;
}

const allowanceText = ({ from, spender }: AllowanceUse): string => `${nameOf(from)}'s allowance to ${nameOf(spender)}`;

/** Of the last approval. Undefined if it has no end, or a function outside the standard may have changed it since. */
function approvedUntil({ from, spender }: AllowanceUse, { checked, history }: JudgedStep): number | undefined {
  for (const call of history.calls.toReversed()) {
    const operation = operationOf(call, checked);
    if (!operation && call.addresses.includes(from) && call.addresses.includes(spender)) return undefined;
    if (operation?.isApproval && operation.from === from && operation.spender === spender) return operation.lastLedger;
  }
  return undefined;
}

function judgeApproval(approval: AllowanceUse, { checked, call, afterwards }: JudgedStep): RuleResult {
  const { from, spender, amount, lastLedger } = approval;
  const { now, lifetimes } = checked.port;
  const read = (): bigint | undefined => checked.asToken.allowance(from, spender);
  const ledgersLeft = lastLedger === undefined ? 0 : lastLedger - now.ledger;
  if (amount < 0n || ledgersLeft > (lifetimes?.longest ?? Infinity)) return undefined;
  const allowed = read();
  if (ledgersLeft >= 0 && allowed !== undefined && allowed !== amount)
    return finding(`${call.function} of ${amount} left ${allowanceText(approval)} at ${allowed}.`);
  if (lastLedger === undefined) return true;

  const afterEnd = afterwards(read, Math.max(0, ledgersLeft + 1));
  if (afterEnd)
    return finding(
      `${allowanceText(approval)} was to end with ledger ${lastLedger}, and is still ${afterEnd} after it.`,
    );
  const endsEarly = amount > 0n && ledgersLeft > 0 && afterwards(read, ledgersLeft) === 0n;
  if (!endsEarly) return true;
  return warning(`${allowanceText(approval)} was to last until ledger ${lastLedger}, and is gone by then.`);
}

function judgeSpending(spending: AllowanceUse, step: JudgedStep): RuleResult {
  const { checked, call, before, isPrivileged } = step;
  const { from, spender, amount } = spending;
  // Some tokens ask for no allowance of an owner who spends their own.
  if (from === spender || amount <= 0n) return undefined;
  const read = (): bigint | undefined => checked.asToken.allowance(from, spender);
  const allowed = before(read) ?? amount;
  const left = read();
  const lastLedger = approvedUntil(spending, step);
  const { ledger } = checked.port.now;
  const spent = `${call.function} spent ${amount} of ${allowanceText(spending)}`;
  if (lastLedger !== undefined && ledger > lastLedger)
    return {
      isCertain: !isPrivileged,
      message: `${spent} in ledger ${ledger}. It had ended with ledger ${lastLedger}.`,
    };
  if (allowed < amount) return { isCertain: !isPrivileged, message: `${spent}, which was only ${allowed}.` };
  if (left !== undefined && left !== allowed - amount && allowed < ENDLESS)
    return { isCertain: left > allowed - amount, message: `${spent}, which went from ${allowed} to ${left}.` };
  return true;
}

export const allowancesFollowTheModel: StepRule = (step) => {
  const { checked, call } = step;
  const operation = operationOf(call, checked);
  if (!operation || operation.item !== undefined || !checked.asToken.functions.allowance) return undefined;
  const { from, spender } = operation;
  if (from === undefined || spender === undefined) return undefined;
  const use = { ...operation, from, spender };
  return operation.isApproval ? judgeApproval(use, step) : judgeSpending(use, step);
};
