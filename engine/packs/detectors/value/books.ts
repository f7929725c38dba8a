// Arguments that bookkeeping often forgets: one address twice, and an amount below zero.
import { nameOf, spell } from "../../../core/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount, type ScalarArgument } from "../../arguments.js";
import { changesBy } from "../exploits/value.js";
import { finding, type StepRule } from "../framework/detector.js";
import { absolute, LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { JudgedStep } from "../model/judged-step.js";

type AddressArgument = ScalarArgument & { readonly value: string };

/** Each address that the call has already had: as an earlier argument, or as its sender where a call has one. */
function repeatedAddresses({ checked: { port }, call }: JudgedStep): AddressArgument[] {
  const addresses = call.scalars.filter((scalar): scalar is AddressArgument => port.addresses.isAddress(scalar.value));
  const implied = port.hasSender ? call.signers : [];
  return addresses.filter(
    ({ value }, at) => implied.includes(value) || addresses.slice(0, at).some((earlier) => earlier.value === value),
  );
}

export const sendingToOneselfMakesNothing: StepRule = (step) => {
  const { checked, call, instead } = step;
  const repeated = repeatedAddresses(step).find(({ value }) => checked.people.isPerson(value));
  if (!repeated || call.flows.length > 0) return undefined;
  const amounts = call.scalars.filter(isAmount).map(({ value }) => value);
  const gain = call.changes.find(
    ({ slot, delta }) => delta > 0n && slot.filedUnder.includes(repeated.value) && amounts.includes(delta),
  );
  if (!gain || call.changes.some(({ delta }) => delta < 0n)) return true;

  const args = repeated.changedTo(checked.people.newcomer(0));
  const isTransfer = instead(() => {
    const changes = checked.try({ function: call.function, args, sender: call.signers[0] }).kept?.changes ?? [];
    const deltas = changes.filter(({ slot }) => slot.pattern === gain.slot.pattern).map(({ delta }) => delta);
    return deltas.includes(gain.delta) && deltas.includes(-gain.delta);
  });
  if (!isTransfer) return true;
  return finding(
    `With ${nameOf(repeated.value)} on both sides, ${call.function} raised ${call.placeOf(gain)} by ${gain.delta} and lowered nothing. With two addresses it moves that amount from one to the other.`,
    changesBy(step, gain.write.contract, gain.delta, repeated.value),
  );
};

export const reservesAreHeld: StepRule = (step) => {
  const { checked, call } = step;
  const token = repeatedAddresses(step).find(({ value }) => checked.tokens.has(value))?.value;
  if (token === undefined) return undefined;
  const held = checked.balanceOf(token, checked.address);
  const heldBefore = held - call.changeFor(checked.address, token);
  if (heldBefore < LEAST_DISTINCTIVE_AMOUNT) return true;
  const reserve = call.ownChanges.find(
    (change) =>
      checked.records.holdersOf(change).length === 0 &&
      change.before === heldBefore &&
      heldBefore + change.delta > held,
  );
  if (!reserve) return true;
  return finding(
    `With ${nameOf(token)} on both sides, ${call.function} left ${call.placeOf(reserve)} at ${heldBefore + reserve.delta}, and the contract holds ${held}. Before it both were ${heldBefore}.`,
    changesBy(step, checked.address, reserve.delta),
  );
};

export const amountsAreNotNegative: StepRule = (step) => {
  const { checked, call, isPrivileged } = step;
  const { records } = checked;
  const amounts = call.scalars.filter(isAmount);
  if (amounts.length === 0) return undefined;
  for (const { name, value } of amounts) {
    // A small one may be matched by chance.
    if (value > -LEAST_DISTINCTIVE_AMOUNT) continue;
    if (says(`${call.function} ${name}`, "signed change") || says(call.function, "token's approval")) continue;
    const record = call.changes.find(
      (change) =>
        absolute(change.delta) === -value && records.holdersOf(change).length > 0 && !records.isGlobal(change),
    );
    if (!record) continue;
    const message = `${call.function} accepted ${value} for \`${name}\`, and ${call.placeOf(record)} went from ${spell(record.before ?? 0n)} to ${spell(record.after ?? 0n)}.`;
    // A limit or a score that an admin sets below zero may do no harm. Where tokens move, it is money.
    const movesTokens = call.flows.length > 0;
    const isAdminsSetting = isPrivileged && says(call.function, "sets");
    return {
      message,
      isCertain: movesTokens || (!isAdminsSetting && (says(name, "money") || record.delta > 0n)),
      plans: [changesBy(step, record.write.contract, record.delta)],
    };
  }
  return true;
};
