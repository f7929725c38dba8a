// Arguments that bookkeeping often forgets: one address twice, and an amount below zero.
import { nameOf, spell, sum } from "../../../core/index.js";
import type { SlotChange } from "../../../infer/state/index.js";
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

/** The changes to the records of one kind, whoever's they are. */
const deltasLike = ({ write, slot }: SlotChange, changes: readonly SlotChange[]): bigint[] =>
  changes
    .filter((it) => it.write.contract === write.contract && it.slot.pattern === slot.pattern)
    .map((it) => it.delta);

const isTransfer = (deltas: readonly bigint[]): boolean =>
  deltas.some((delta) => delta > 0n) && sum(deltas, (delta) => delta) <= 0n;

export const sendingToOneselfMakesNothing: StepRule = (step) => {
  const { checked, call, instead } = step;
  const repeated = repeatedAddresses(step).filter(({ value }) => checked.people.isPerson(value));
  if (repeated.length === 0 || call.flows.length > 0) return undefined;
  for (const { value: person, changedTo } of repeated) {
    const gains = call.changes.filter(
      ({ slot, delta, after }) => delta > 0n && typeof after === "bigint" && slot.filedUnder.includes(person),
    );
    const unmatched = gains.filter((gain) => sum(deltasLike(gain, call.changes), (delta) => delta) > 0n);
    if (unmatched.length === 0 || !step.isDue("sending to oneself")) continue;
    const trial = { function: call.function, args: changedTo(checked.people.newcomer(0)), sender: call.signers[0] };
    const betweenTwo = instead(() => {
      const changes = checked.try(trial).kept?.changes ?? [];
      return unmatched.map((gain) => deltasLike(gain, changes));
    });
    const gain = unmatched.find((_, at) => isTransfer(betweenTwo[at] ?? []));
    if (!gain) continue;
    return finding(
      `With ${nameOf(person)} on both sides, ${call.function} raised ${call.placeOf(gain)} by ${gain.delta} and lowered no record to match. With two addresses it takes from one what it gives the other.`,
      changesBy(step, gain.write.contract, gain.delta, person),
    );
  }
  return true;
};

export const reservesAreHeld: StepRule = (step) => {
  const { checked, call } = step;
  const token = repeatedAddresses(step).find(({ value }) => checked.tokens.has(value))?.value;
  if (token === undefined) return undefined;
  // A router's call changes the reserves of its pools.
  for (const reserve of call.changes.filter((change) => checked.records.holdersOf(change).length === 0)) {
    const { contract } = reserve.write;
    const held = checked.balanceOf(token, contract);
    const heldBefore = held - call.changeFor(contract, token);
    const wasExact = heldBefore >= LEAST_DISTINCTIVE_AMOUNT && reserve.before === heldBefore;
    if (!wasExact || heldBefore + reserve.delta <= held) continue;
    if (contract !== checked.address && call.changeFor(contract, token) === 0n) continue;
    // A pool may have held as much of its other token.
    const isOfAnother = (other: string): boolean =>
      other !== token && call.changeFor(contract, other) === reserve.delta;
    if ([...checked.tokens.keys()].some(isOfAnother)) continue;
    return finding(
      `With ${nameOf(token)} on both sides, ${call.function} left ${call.placeOf(reserve)} at ${heldBefore + reserve.delta}, and the contract holds ${held}. Before it both were ${heldBefore}.`,
      changesBy(step, contract, reserve.delta),
    );
  }
  return true;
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
    // A new proposal or order that only notes the number is nobody's money yet.
    const isNoted = ({ slot, before, after }: SlotChange): boolean =>
      call.flows.length === 0 && slot.isNumbered && before === undefined && after === value;
    const record = call.changes.find(
      (change) =>
        absolute(change.delta) === -value &&
        records.holdersOf(change).length > 0 &&
        !records.isGlobal(change) &&
        !isNoted(change),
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
