// A payout that uses nothing up can be had again and again.
import { Inconclusive, nameOf } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount, withAddressReplaced } from "../../arguments.js";
import { grouped } from "../../options.js";
import { inTurn, takeStep, waiting } from "../exploits/parts.js";
import { donating, namedPayeesOf, paysAgain, repeatsOfAPayout } from "../exploits/value.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { extendEntries, ledgersUntilLapse, longestExtension } from "../model/expiry.js";
import type { JudgedStep } from "../model/judged-step.js";

const paysSomeone = ({ receipts }: ExecutedCall): boolean => receipts.length > 0;

/** False also for a payout that is an admin's to make as often as they like. */
function isUsersPayout({ checked, call, history, isPrivileged, approval }: JudgedStep): boolean {
  const { signers, payees } = call;
  if (payees.length === 0 || call.isPaidFor) return false;
  if ([...signers, ...payees].some(checked.people.isAdmin)) return false;
  // One whom an admin has named may be a treasurer, or only on a list of those who may claim.
  const isAtSignersDiscretion =
    call.scalars.some(isAmount) || payees.some((payee) => history.trusted.has(payee) && !signers.includes(payee));
  return approval !== undefined || !(isPrivileged && isAtSignersDiscretion);
}

/** One who is named in a lone slot may own all that the contract holds. */
function involvesRoleHolder({ checked, call }: JudgedStep): boolean {
  const involved = [...call.signers, ...call.payees];
  return checked.records
    .slotsOf(checked.contract)
    .some((slot) => !slot.isNumbered && slot.filedUnder.length === 0 && involved.includes(slot.value as string));
}

/** A payee whom the call did not name comes from storage, and on a fork perhaps from such a slot that is not listed. */
function requireKnownPayees({ checked: { records, contract }, call }: JudgedStep): void {
  if (!records.isPartial) return;
  const stored = records.slotsOf(contract).flatMap(({ value, filedUnder }) => [value, ...filedUnder]);
  const known = [...call.signers, ...call.addresses, ...stored];
  const stranger = call.payees.find((payee) => !known.includes(payee));
  if (stranger === undefined) return;
  throw new Inconclusive(
    `${call.function} pays ${nameOf(stranger)} again and again, and the fork has not listed the entry that names them, which may give them the right. Read it in set-up.`,
  );
}

/** As a faucet does. Then there was no entitlement to use up, and it is a matter for the auth checks. */
function paysAnyone({ checked, call, afterwards }: JudgedStep): boolean {
  const newcomer = checked.people.newcomer(0);
  const args = withAddressReplaced(call.args, checked.people.all, newcomer);
  return afterwards(() => checked.tryAs([newcomer], call.function, args, paysSomeone) !== undefined);
}

/** Whether it changed nothing, in any contract, but totals and marks against these wallets. */
function usesNothingUp(call: ExecutedCall, wallets: readonly string[], { records }: CheckedContract): boolean {
  return [...call.changes, ...call.uncheckedChanges].every((change) => {
    const holders = records.holdersOf(change);
    return records.isGlobal(change) || (holders.length > 0 && holders.every((holder) => wallets.includes(holder)));
  });
}

export const payoutsUseSomethingUp: StepRule = (step) => {
  const { checked, call, afterwards } = step;
  const [receipt] = call.receipts;
  if (!receipt || !isUsersPayout(step)) return undefined;
  // A mark against the wallet that was paid is no bar to one who can name another.
  const namedPayees = namedPayeesOf(step);
  const times = repeatsOfAPayout(step);

  /** Within a probe, with a new wallet each time in place of those that are replaced. */
  const repeats = (replaced: readonly string[], isAsGood: (made: ExecutedCall) => boolean): boolean =>
    Array.from({ length: times }).every((_, nth) => {
      const wallet = checked.people.newcomer(nth);
      const args = withAddressReplaced(call.args, replaced, wallet);
      const isFree = (made: ExecutedCall): boolean => isAsGood(made) && usesNothingUp(made, [wallet], checked);
      return checked.tryAs(call.signers, call.function, args, isFree);
    });
  const repeatsWith = (replaced: readonly string[]): boolean =>
    usesNothingUp(call, replaced, checked) && afterwards(() => repeats(replaced, paysSomeone));
  // The contract may only have run out, where on a network it would hold others' tokens too.
  const repeatsIfFunded = (): boolean => {
    const donor = checked.people.all.find((person) => !call.payees.includes(person));
    if (donor !== undefined) checked.transferAll(donor, checked.address, receipt.token);
    return repeats([], ({ receipts }) =>
      receipts.some(({ token, change }) => token === receipt.token && change === receipt.change),
    );
  };

  const repeatsAsItWas = repeatsWith([]) || (!call.scalars.some(isAmount) && afterwards(repeatsIfFunded));
  if (!repeatsAsItWas && (namedPayees.length === 0 || !repeatsWith(namedPayees))) return true;
  if (involvesRoleHolder(step) || (namedPayees.length > 0 && !step.approval && paysAnyone(step))) return true;
  requireKnownPayees(step);
  const how = repeatsAsItWas ? "with the same arguments" : "each time to a new address";
  const repetition = paysAgain(step, receipt, times, repeatsAsItWas ? [] : namedPayees);
  return finding(
    `${call.function} paid ${nameOf(receipt.holder)} ${amountText(receipt)} and used up no record of the caller's. It paid ${times} more times, ${how}.`,
    inTurn(takeStep(step), repetition),
    inTurn(takeStep(step), donating(step, receipt.token), repetition),
  );
};

export const lapsesPayNothing: StepRule = (step) => {
  const { checked, call, afterwards } = step;
  if (!isUsersPayout(step)) return undefined;
  const marks = call.changes.filter(({ write }) => write.isTemporary && write.after !== undefined);
  if (marks.length === 0) return undefined;
  if (!call.changes.every((change) => marks.includes(change) || checked.records.isGlobal(change))) return true;

  const wait = ledgersUntilLapse(checked, marks);
  const repeats = (): boolean => checked.tryAs(call.signers, call.function, call.args, paysSomeone) !== undefined;
  const paysIfExtended = (): boolean => {
    extendEntries(checked, marks, wait);
    return afterwards(repeats, wait);
  };
  if (wait > longestExtension(checked) || !afterwards(repeats, wait) || afterwards(paysIfExtended)) return true;
  const message = `Only a temporary entry records that ${call.function} has paid. When it lapses, in ${grouped(wait)} ledgers, the same call pays again.`;
  const plans = call.receipts.map((receipt) => inTurn(takeStep(step), waiting(wait), paysAgain(step, receipt, 1)));
  // A daily limit or a faucet's pause may be meant to lapse.
  return { message, isCertain: says(call.function, "pays once") && !call.scalars.some(isAmount), plans };
};
