// Nobody's tokens or records should be at the disposal of someone who has not their signature.
import { nameOf } from "../../../core/index.js";
import type { SlotChange } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount } from "../../arguments.js";
import { unsignedChange } from "../exploits/auth.js";
import { attackersIn, charging, takeStep } from "../exploits/parts.js";
import { finding, type StepRule } from "../framework/detector.js";
import { absolute, amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import { isSignedFor } from "../model/history.js";
import { isFreeUserCall, signatureText } from "./openness.js";

export const takesOnlyFromSigners: StepRule = (step) => {
  const { checked, call, history, isPrivileged } = step;
  if (call.payments.length === 0 || isPrivileged) return undefined;
  // One who has called before may have agreed to it then, as to a subscription.
  const taken = call.payments.find(
    ({ holder }) => !call.signers.includes(holder) && !history.named.has(holder) && !history.trusted.has(holder),
  );
  if (!taken) return true;
  return finding(
    `${call.function} took ${amountText(taken)} from ${nameOf(taken.holder)}, through an allowance, with ${signatureText(call)}.`,
    charging(checked, taken, takeStep(step, { signers: attackersIn(step, taken.holder) })),
  );
};

export const lowersOnlyOwnRecords: StepRule = (step) => {
  const { checked, call, history } = step;
  const { records } = checked;
  const amounts = call.scalars
    .filter(isAmount)
    .map(({ value }) => absolute(value))
    .filter((amount) => amount >= LEAST_DISTINCTIVE_AMOUNT);
  if (amounts.length === 0 || !isFreeUserCall(step)) return undefined;
  // One who gives something up may be repaying another's debt, or liquidating it.
  const costsSigner = (change: SlotChange): boolean =>
    change.delta < 0n && records.holdersOf(change).some((holder) => call.signers.includes(holder));
  if (call.changes.some(costsSigner)) return true;

  for (const change of call.changes) {
    const [holder, ...others] = records.holdersOf(change);
    if (holder === undefined || others.length > 0 || records.isGlobal(change)) continue;
    // A new record that notes a number below zero has taken nothing.
    if (change.before === undefined && change.slot.isNumbered) continue;
    // The caller may say what is to be paid out, and leave the contract to work out what that costs.
    const payout = call.receipts.find((receipt) => receipt.holder === holder && amounts.includes(receipt.change));
    const isChosen = amounts.includes(-change.delta) || (payout !== undefined && change.delta < 0n);
    if (!isChosen || isSignedFor(holder, call, history)) continue;
    // A claim pays what has already fallen due. A withdrawal that is forced on someone ends their position.
    const isOwnDue =
      call.payees.every((payee) => payee === holder) && call.receipts.some(({ change: paid }) => paid >= -change.delta);
    if ((isOwnDue || !amounts.includes(-change.delta)) && says(call.function, "claims")) continue;
    return finding(
      `${call.function} lowered a record of ${nameOf(holder)}'s, ${call.placeOf(change)}, by the caller's own choice of ${amounts.includes(-change.delta) ? -change.delta : payout?.change}, with ${signatureText(call)}.`,
      unsignedChange(step, change.write.contract, holder),
    );
  }
  return true;
};

/** Of numbered things, such as NFTs. Only a transfer counts, as what has expired may be anyone's to take. */
export const handsOverOnlyOwnItems: StepRule = (step) => {
  const { checked, call, history, isPrivileged } = step;
  if (!says(call.function, "sends") || isPrivileged || call.isPaidFor) return undefined;
  const { isAddress } = checked.port.addresses;
  const changesHolder = ({ slot, before, after }: SlotChange): boolean =>
    slot.isNumbered &&
    says(slot.pattern, "holder") &&
    isAddress(before) &&
    isAddress(after) &&
    checked.people.isPerson(before);
  const items = call.changes.filter(changesHolder);
  if (items.length === 0) return undefined;
  const taken = items.find(({ before }) => !isSignedFor(before as string, call, history));
  if (!taken) return true;
  return finding(
    `${call.function} took ${call.placeOf(taken)} from ${nameOf(taken.before as string)}, with ${signatureText(call)}.`,
    unsignedChange(step, taken.write.contract, taken.before as string),
  );
};
