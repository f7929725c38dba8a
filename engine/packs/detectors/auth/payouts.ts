// What a contract pays out should not be at the disposal of a newcomer.
import type { NamedForm } from "../../../contract/index.js";
import { nameOf, spell, sum } from "../../../core/index.js";
import type { SlotChange } from "../../../infer/state/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, callText, isAmount, withAddressReplaced } from "../../arguments.js";
import { newcomerCausesPayment } from "../exploits/auth.js";
import { finding, type StepRule, warning } from "../framework/detector.js";
import { amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { otherCasesOf } from "./cases.js";
import { mayBeDue } from "./openness.js";

/** A payment that can be had so many times in a row is a drain, however small it is. */
const REPEATS_OF_A_DRAIN = 5;
/** A keeper's tip is at most this part of what the call pays others. */
const TIP_DIVISOR = 10n;

const isUnprivilegedPayout = ({ call, isPrivileged }: JudgedStep): boolean =>
  call.receipts.length > 0 && !call.isPaidFor && !isPrivileged;

interface NewcomerPayout extends Flow {
  readonly isTip: boolean;
  /** What the contract would still have had, had it paid nobody else. */
  readonly remaining: bigint;
}

/** Within a probe. */
function payoutToNewcomer({ checked, call, forgery }: JudgedStep, args: CallArguments): NewcomerPayout | undefined {
  const newcomer = checked.people.newcomer(0);
  const receipts = checked.tryAs([newcomer], call.function, forgery?.sign(args) ?? args)?.receipts ?? [];
  const receipt = receipts.find(({ holder }) => holder === newcomer);
  if (!receipt) return undefined;
  const toOthers = sum(receipts, (other) => (other !== receipt && other.token === receipt.token ? other.change : 0n));
  return {
    ...receipt,
    isTip: receipt.change * TIP_DIVISOR <= toOthers,
    remaining: checked.balanceOf(receipt.token, checked.address) + toOthers,
  };
}

/** One whose record fell by just what the newcomer is paid. A bond that is forfeit may be meant for whoever reports it. */
function ownerOfPayout(step: JudgedStep, paid: NewcomerPayout): string | undefined {
  const { checked, call } = step;
  if (paid.isTip || paid.change < LEAST_DISTINCTIVE_AMOUNT) return undefined;
  const owner = call.changes
    .filter((change) => change.delta === -paid.change && !checked.records.isGlobal(change))
    .flatMap((change) => checked.records.holdersOf(change))
    .find((holder) => !call.signers.includes(holder) && !call.payees.includes(holder));
  return owner && (says(call.function, "withdrawal", "claims") || !mayBeDue(step)) ? owner : undefined;
}

export const paysNoNewcomer: StepRule = (step) => {
  const { checked, call, history, forgery, instead } = step;
  // A swap, a skim or a flash loan pays out what was sent in beforehand, or is to be paid back.
  if (!isUnprivilegedPayout(step) || says(call.function, "pays anyone")) return undefined;
  // Bytes or text may be a secret or a proof, which is authority enough.
  const mayBeSecret = (value: unknown): boolean =>
    value instanceof Uint8Array || (typeof value === "string" && !checked.port.addresses.isAddress(value));
  if (call.scalars.some(({ value }) => mayBeSecret(value) && (forgery?.needs(value) ?? true))) return undefined;

  const newcomer = checked.people.newcomer(0);
  const args = withAddressReplaced(call.args, [...call.signers, ...call.payees], newcomer);
  const paid = instead(() => payoutToNewcomer(step, args));
  if (!paid) return true;

  const wasDeposited = history.calls.some(({ payments }) => payments.some(({ token }) => token === paid.token));
  const isLarge = paid.change >= LEAST_DISTINCTIVE_AMOUNT;
  const paysAgain = (): boolean =>
    (checked.tryAs([newcomer], call.function, forgery?.sign(args) ?? args)?.receipts.length ?? 0) > 0;
  // Dust that rounding gives away is as bad as a large sum, if it comes out of deposits as often as one asks.
  const isDrain = (): boolean => instead(() => Array.from({ length: REPEATS_OF_A_DRAIN }).every(paysAgain));
  const isAsked = call.scalars.some((scalar) => isAmount(scalar) && scalar.value === paid.change);
  const isChosen = isAsked && (isLarge || (wasDeposited && isDrain()));
  // A keeper's fee or a faucet's drip is a small part of what the contract holds, and a donation is anyone's.
  const isTheft =
    wasDeposited && isLarge && paid.change > paid.remaining && !history.wasReconfigured && !history.wasDonatedTo;
  const who = `A newcomer who has paid nothing${forgery ? ", and signs with a key of their own," : ""}`;
  const from = forgery ? call.function : callText({ function: call.function, args });
  const message = `${call.function} pays whoever asks. ${who} gets ${amountText(paid)} from ${from}`;
  const plan = newcomerCausesPayment(step, forgery?.sign(args) ?? args, paid);
  if (isChosen || isTheft)
    return finding(`${message}, ${isChosen ? "an amount of their own choosing" : "which others had paid in"}.`, plan);
  const owner = ownerOfPayout(step, paid);
  if (owner) return finding(`${message}, out of ${nameOf(owner)}'s record.`, plan);
  return history.wasDonatedTo || paid.isTip ? true : warning(`${message}.`, plan);
};

/** Whether the call changes the payee's own record, and nothing else but totals. No prize that others could win is used up. */
function paysOwnDue({ checked, call }: JudgedStep, payee: string): boolean {
  const others = call.changes.filter(({ slot }) => !slot.filedUnder.includes(payee));
  const isTotal = (change: SlotChange): boolean => change.delta !== 0n && checked.records.isGlobal(change);
  return call.payees.includes(payee) && others.length < call.changes.length && others.every(isTotal);
}

/** What could stand in place of a flag, a variant or a person among the call's arguments. */
function otherValuesFor({ name, form }: NamedForm, step: JudgedStep): unknown[] {
  const { checked, call, instead } = step;
  const { people, port } = checked;
  const value = call.args[name];
  if (!port.addresses.isAddress(value)) return otherCasesOf(form, value, people.all);
  if (!people.isPerson(value) || call.signers.includes(value) || paysOwnDue(step, value)) return [];
  // A payment that goes to whoever is named, such as a keeper's tip, is no choice between parties.
  const stranger = people.newcomer(1);
  const trial = { function: call.function, args: { ...call.args, [name]: stranger }, sender: call.signers[0] };
  const paysAnyone = instead(() => checked.try(trial).kept?.payees.includes(stranger));
  return paysAnyone ? [] : [...people.all];
}

/** The same call with one flag, variant or person changed. */
function alternativesTo(step: JudgedStep): CallArguments[] {
  const { checked, call } = step;
  const inputs = checked.functionNamed(call.function)?.inputs ?? [];
  return inputs.flatMap((input) => {
    const others = new Map(otherValuesFor(input, step).map((other) => [spell(other), other]));
    others.delete(spell(call.args[input.name]));
    return [...others.values()].map((other) => ({ ...call.args, [input.name]: other }));
  });
}

const payeesText = (call: ExecutedCall | undefined): string => call?.payees.map(nameOf).sort().join(" and ") ?? "";

export const decidesNoPayee: StepRule = (step) => {
  const { checked, call, instead, afterwards } = step;
  if (!isUnprivilegedPayout(step)) return undefined;
  const newcomer = checked.people.newcomer(0);
  const asNewcomer = (args: CallArguments): CallArguments => withAddressReplaced(args, call.signers, newcomer);
  const payeesWith = (args: CallArguments): string =>
    instead(() => payeesText(checked.tryAs([newcomer], call.function, asNewcomer(args))));
  const payees = payeesText(call);
  const alternatives = alternativesTo(step);
  if (alternatives.length === 0 || payeesWith(call.args) !== payees) return true;

  for (const args of alternatives) {
    const others = payeesWith(args);
    if (others === "" || others === payees) continue;
    // If both can be paid, the caller has only chosen who goes first. A token that refuses has merely run out.
    const trial = { function: call.function, args: asNewcomer(args), sender: newcomer };
    const isShutOut = afterwards(() => checked.try(trial).effects?.error?.contract === nameOf(checked.contract));
    if (isShutOut)
      return finding(
        `Anyone may call ${call.function}, and so decide who is paid. This call paid ${payees}. ${callText({ function: call.function, args })} would have paid ${others} instead.`,
        ...call.receipts.map((receipt) => newcomerCausesPayment(step, asNewcomer(call.args), receipt)),
      );
  }
  return true;
};
