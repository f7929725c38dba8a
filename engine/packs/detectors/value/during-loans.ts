// While a flash loan is out, the lender's balance is not what it owns. The borrower cannot call the lender then, but
// can deal with another contract that goes by that balance, or that pays into it.
import { nameOf } from "../../../core/index.js";
import type { Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { isUsersDeal, type JudgedStep } from "../model/judged-step.js";
import { Attack, type AttackResult, type OwnCall, profitIn } from "./attack.js";
import { repeatedBy, repeatedWith } from "./likely-calls.js";

/** Of one function in a case, from its first loan on. */
const CALLS_TRIED = 2;
/** The first sends nothing, which also suits a lender that takes the deal's payment for its repayment. */
const REPAYMENTS = ["Approve", "SkipFee", "Transfer"] as const;

type Repayment = (typeof REPAYMENTS)[number];

interface FlashLoan {
  readonly call: ExecutedCall;
  readonly lender: string;
  readonly borrower: string;
  readonly token: string;
}

function loanIn(call: ExecutedCall, { checked: { port } }: JudgedStep): FlashLoan | undefined {
  const { transfers, writes } = call.effects;
  const lent = transfers.find(({ to }) => to !== undefined && port.mockAt?.(to) === "borrower");
  if (lent?.from === undefined || lent.to === undefined) return undefined;
  // The mock counts its callbacks, so a plain payment to it writes nothing there.
  const wasCalledBack = writes.some(({ contract }) => contract === lent.to);
  return wasCalledBack ? { call, lender: lent.from, borrower: lent.to, token: lent.token } : undefined;
}

/** The latest loan of each function, unless the step calls its contract, which a callback may not. */
function loansAround(step: JudgedStep): FlashLoan[] {
  if (!isUsersDeal(step)) return [];
  const { contract, reached } = step.call.effects;
  const loans = step
    .earlierCalls()
    .filter(({ effects }) => effects.contract !== contract && !reached.includes(effects.contract))
    .flatMap((call) => loanIn(call, step) ?? []);
  return [...new Map(loans.map((loan) => [`${loan.call.effects.contract}.${loan.call.function}`, loan])).values()];
}

/**
 * A newcomer makes the step's call in the loan's callback, and leaves. Undefined if that is refused.
 * @param repayment Undefined makes the call with no loan.
 */
function dealDuring(step: JudgedStep, loan: FlashLoan, repayment: Repayment | undefined): AttackResult | undefined {
  const { checked, call, history, instead } = step;
  const { port } = checked;
  const caller = call.signers[0] as string;
  const newcomer = checked.people.newcomer(0);
  const sized = (made: ExecutedCall, amount: bigint): OwnCall => repeatedWith(checked, made, newcomer, amount);
  return instead(() => {
    const deposit =
      call.payments.length > 0
        ? call
        : history.calls.findLast(({ payments }) => payments.some(({ holder }) => holder === caller));
    const paid = deposit?.payments.map(({ token }) => token) ?? [];
    const attack = new Attack(checked, newcomer, caller, paid);
    const held = checked.balanceOf(loan.token, loan.lender);
    const funds = paid.map((token) => checked.balanceOf(token, newcomer));
    const stake = funds.reduce((least, amount) => (amount < least ? amount : least), held);
    if (deposit && deposit !== call) attack.call(sized(deposit, stake));

    const deal = sized(call, stake);
    const request = { ...deal, contract: checked.contract };
    const args = port.fits(request) ? port.untypedArgumentsOf?.(request) : undefined;
    if (!args) return undefined;
    if (repayment !== undefined) {
      attack.instruct(loan.borrower, "set_mode", { mode: repayment });
      attack.instruct(loan.borrower, "call_during_loan", { contract: checked.address, function: deal.function, args });
    }
    // A tenth is left, as a contract may refuse to divide by nothing.
    const made = attack.call(repayment === undefined ? deal : sized(loan.call, (stake * 9n) / 10n));
    if (!made || (repayment !== undefined && !made.effects.reached.includes(checked.address))) return undefined;
    attack.leave(attack.wayOut({ mayWait: false }));
    return attack.result();
  });
}

function canBeKept({ checked, instead }: JudgedStep, { call, borrower }: FlashLoan, mode: Repayment): boolean {
  return instead(() => {
    const attack = new Attack(checked, checked.people.newcomer(0));
    attack.instruct(borrower, "set_mode", { mode });
    attack.call(repeatedBy(checked, call, attack.attacker));
    return profitIn(attack.result()) !== undefined;
  });
}

function triesBefore(step: JudgedStep): number {
  const earlier = step.earlierCalls();
  const { contract, function: name } = step.call.effects;
  const sinceLoan = earlier.slice(earlier.findIndex((call) => loanIn(call, step)));
  return sinceLoan.filter(({ effects }) => effects.contract === contract && effects.function === name).length;
}

export const dealsDuringLoansGainNothing: StepRule = (step) => {
  const { call } = step;
  const loans = loansAround(step);
  if (loans.length === 0 || triesBefore(step) >= CALLS_TRIED || !step.isDue("deal during a loan")) return undefined;
  let wasTried: true | undefined;
  for (const loan of loans) {
    for (const repayment of REPAYMENTS) {
      const result = dealDuring(step, loan, repayment);
      if (!result) continue;
      wasTried = true;
      const profit = profitIn(result);
      if (!profit || profit.change < LEAST_DISTINCTIVE_AMOUNT) continue;
      // A deal that pays with no loan, or a loan that may be kept, is another check's finding.
      const alone = dealDuring(step, loan, undefined);
      if ((alone && profitIn(alone)) || canBeKept(step, loan, repayment)) continue;
      const lending = `${nameOf(loan.call.effects.contract)}.${loan.call.function}`;
      return finding(
        `${call.function} can be called while ${lending} has a loan out. A newcomer who does that, and then leaves, gains ${amountText(profit)} after the loan's fee.`,
        result.planGaining(profit.token),
      );
    }
  }
  return wasTried;
};

export function loanSuspicions(step: JudgedStep): Suspicion[] {
  const claim = `Whoever calls ${step.call.function} during a loan, and then leaves, gains.`;
  return loansAround(step).flatMap((loan) =>
    REPAYMENTS.flatMap((repayment) => {
      const result = dealDuring(step, loan, repayment);
      return result ? [{ claim, plan: result.planGaining(loan.token) }] : [];
    }),
  );
}
