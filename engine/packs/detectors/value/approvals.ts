// A signature or a Merkle proof for one payment should be good for one payment.
import { nameOf } from "../../../core/index.js";
import { isAmount } from "../../arguments.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import { paysAgain } from "../exploits/value.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";

export const approvalsPayOnce: StepRule = (step) => {
  const { checked, call, approval, instead, afterwards } = step;
  if (!approval || call.isPaidFor) return undefined;
  const amounts = call.scalars.filter(isAmount);
  const receipt = call.receipts.find(({ change }) => amounts.some(({ value }) => value === change));
  if (!receipt) return undefined;
  // What only admits someone, as to a list of who may withdraw their own deposit, is meant to be shown again.
  const spendsRecord = call.changes.some((change) => change.delta < 0n && !checked.records.isGlobal(change));
  if (spendsRecord && (call.signers.length > 0 || approval.by === "Merkle proof")) return true;

  const isPaid = ({ receipts }: ExecutedCall): boolean =>
    receipts.some(({ holder, change }) => holder === receipt.holder && change === receipt.change);
  if (!afterwards(() => checked.tryAs(call.signers, call.function, call.args, isPaid) !== undefined)) return true;
  // If the caller may choose the amount, what was approved is a limit, which two payments may stay within.
  const other = receipt.change > 1n ? receipt.change - 1n : 2n;
  const isChosen = amounts.some(({ value, changedTo }) => {
    const trial = { function: call.function, args: changedTo(other), sender: call.signers[0] };
    return value === receipt.change && instead(() => checked.outcomeOf(trial) === "works");
  });
  if (isChosen) return true;
  return finding(
    `${call.function} paid ${nameOf(receipt.holder)} ${amountText(receipt)}, and pays it again for the same ${approval.by}.`,
    inTurn(takeStep(step), paysAgain(step, receipt, 1)),
  );
};
