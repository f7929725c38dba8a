// What a contract pays out should not be at the disposal of a newcomer.
import type { Form, NamedForm } from "../../../contract/index.js";
import { fc, nameOf, spell, sum } from "../../../core/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { anyOf } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, callText, isAmount, withAddressReplaced } from "../../arguments.js";
import { newcomerCausesPayment } from "../exploits/auth.js";
import { finding, type StepRule, warning } from "../framework/detector.js";
import { amountText, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";

/** A payment that can be had so many times in a row is a drain, however small it is. */
const REPEATS_OF_A_DRAIN = 5;
/** A keeper's tip is at most this part of what the call pays others. */
const TIP_DIVISOR = 10n;
const VARIANT_SAMPLES = 8;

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
  return history.wasDonatedTo || paid.isTip ? true : warning(`${message}.`, plan);
};

/** Whether the value picks one of a few cases, and holds no data. */
function isPlainCase(form: Form, value: unknown): boolean {
  if (form.kind === "optional") return value !== undefined && isPlainCase(form.item, value);
  if (form.kind === "union") return Object.keys(value ?? {}).join() === "tag";
  return form.kind === "flag" || form.kind === "enum";
}

/** What could stand in place of a flag, a variant or a person among the call's arguments. */
function otherValuesFor({ name, form }: NamedForm, { checked, call, instead }: JudgedStep): unknown[] {
  const { people, port } = checked;
  const value = call.args[name];
  if (isPlainCase(form, value)) {
    const arbitrary = anyOf(form, people.all);
    return arbitrary ? fc.sample(arbitrary, { seed: 1, numRuns: VARIANT_SAMPLES }) : [];
  }
  if (!port.addresses.isAddress(value) || !people.isPerson(value) || call.signers.includes(value)) return [];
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
