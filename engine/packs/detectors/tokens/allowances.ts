// An allowance should be what was approved, less what was spent, and should end when it was to.
import { nameOf } from "../../../core/index.js";
import { takeStep } from "../exploits/parts.js";
import type { Suspicion } from "../exploits/script.js";
import { leavesAllowance, misspends, overspends } from "../exploits/tokens.js";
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

function judgeApproval(approval: AllowanceUse, step: JudgedStep): RuleResult {
  const { checked, call, afterwards } = step;
  const { from, spender, amount, lastLedger } = approval;
  const { now, lifetimes } = checked.port;
  const read = (): bigint | undefined => checked.asToken.allowance(from, spender);
  const ledgersLeft = lastLedger === undefined ? 0 : lastLedger - now.ledger;
  if (amount < 0n || ledgersLeft > (lifetimes?.longest ?? Infinity)) return undefined;
  const allowed = read();
  if (ledgersLeft >= 0 && allowed !== undefined && allowed !== amount)
    return finding(
      `${call.function} of ${amount} left ${allowanceText(approval)} at ${allowed}.`,
      leavesAllowance(step, approval, 0, "!=", amount),
    );
  if (lastLedger === undefined) return true;

  const wait = Math.max(0, ledgersLeft + 1);
  const afterEnd = afterwards(read, wait);
  if (afterEnd)
    return finding(
      `${allowanceText(approval)} was to end with ledger ${lastLedger}, and is still ${afterEnd} after it.`,
      leavesAllowance(step, approval, wait, "!=", 0n),
    );
  const endsEarly = amount > 0n && ledgersLeft > 0 && afterwards(read, ledgersLeft) === 0n;
  if (!endsEarly) return true;
  return warning(
    `${allowanceText(approval)} was to last until ledger ${lastLedger}, and is gone by then.`,
    leavesAllowance(step, approval, ledgersLeft, "==", 0n),
  );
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
      plans: [takeStep(step)],
    };
  if (allowed < amount)
    return {
      isCertain: !isPrivileged,
      message: `${spent}, which was only ${allowed}.`,
      plans: [overspends(step, spending, amount)],
    };
  if (left !== undefined && left !== allowed - amount && allowed < ENDLESS)
    return {
      isCertain: left > allowed - amount,
      message: `${spent}, which went from ${allowed} to ${left}.`,
      plans: [misspends(step, spending, amount)],
    };
  const wait = lastLedger === undefined ? Infinity : lastLedger + 1 - ledger;
  const afterEnd = left && wait <= (checked.port.lifetimes?.longest ?? 0) ? step.afterwards(read, wait) : undefined;
  // One that outlives its ledger unspent is the approval's fault.
  if (afterEnd && !before(() => checked.probe(read, wait)))
    return finding(
      `${spent}, which was to end with ledger ${lastLedger}, and is now still ${afterEnd} after it.`,
      leavesAllowance(step, spending, wait, "!=", 0n),
    );
  return true;
}

function allowanceUseIn({ checked, call }: JudgedStep): AllowanceUse | undefined {
  const operation = operationOf(call, checked);
  if (!operation || operation.item !== undefined || !checked.asToken.functions.allowance) return undefined;
  const { from, spender } = operation;
  if (from === undefined || spender === undefined) return undefined;
  return { ...operation, from, spender };
}

export const allowancesFollowTheModel: StepRule = (step) => {
  const use = allowanceUseIn(step);
  return use && (use.isApproval ? judgeApproval(use, step) : judgeSpending(use, step));
};

export function allowanceSuspicions(step: JudgedStep): Suspicion[] {
  const use = allowanceUseIn(step);
  if (!use) return [];
  const { amount, lastLedger } = use;
  const { now, lifetimes } = step.checked.port;
  const whose = allowanceText(use);
  if (!use.isApproval)
    return [{ claim: `${whose} does not fall by what is spent.`, plan: misspends(step, use, amount) }];
  const wrong = { claim: `${whose} is not what was approved.`, plan: leavesAllowance(step, use, 0, "!=", amount) };
  const left = lastLedger === undefined ? Infinity : Math.max(0, lastLedger - now.ledger);
  if (left >= (lifetimes?.longest ?? Infinity)) return [wrong];
  return [
    wrong,
    { claim: `${whose} ends early.`, plan: leavesAllowance(step, use, left, "==", 0n) },
    { claim: `${whose} outlives its ledger.`, plan: leavesAllowance(step, use, left + 1, "!=", 0n) },
  ];
}
