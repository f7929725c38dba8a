// A call that works only for one address, and takes that address on the caller's word.
import { nameOf } from "../../../core/index.js";
import type { Slot, SlotChange } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { unsignedChange, unsignedPayment } from "../exploits/auth.js";
import { finding, type RuleResult, type StepRule, warning, worstOf } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { JudgedStep } from "../model/judged-step.js";
import { freelyChosenPlace } from "./choices.js";
import {
  absentPeople,
  hasEffect,
  isFreeUserCall,
  isOpenToAll,
  mayBeDue,
  type PersonArgument,
  signatureText,
  testOperands,
  worksForNewcomer,
} from "./openness.js";

/** A contract finds such a record by comparing the address with each in the list. */
const isInListedRecordOf = (slot: Slot | undefined, person: string): boolean =>
  slot !== undefined &&
  slot.about.includes(person) &&
  (slot.parent?.isListItem || isInListedRecordOf(slot.parent, person));

/** Whether the address only says whom the call is for, as in a claim or an accrual that anyone may start. */
function isSubject({ name, value: person }: PersonArgument, { call }: JudgedStep): boolean {
  const isDecider = says(name, "decider");
  if (call.payees.includes(person)) return !isDecider || call.payees.every((payee) => payee === person);
  const concerns = ({ slot, before, after }: SlotChange): boolean =>
    slot.filedUnder.includes(person) ||
    (!isDecider &&
      ((before === person && !(slot.parent?.value instanceof Map)) ||
        after === person ||
        isInListedRecordOf(slot, person)));
  return call.changes.some(concerns) || call.uncheckedChanges.some(concerns);
}

/** Whether the contract, given a stranger, compares them with the person or seeks them in a list that has the person. */
function isCompared({ value: person, changedTo }: PersonArgument, stranger: string, step: JudgedStep): boolean {
  return testOperands(
    step,
    changedTo(stranger),
    ({ comparisons, members }) =>
      members.some(
        ({ collection, sought }) => sought === stranger && Array.isArray(collection) && collection.includes(person),
      ) || comparisons.some(({ left, right }) => [left, right].includes(stranger) && [left, right].includes(person)),
  );
}

function judgeParty(party: PersonArgument, step: JudgedStep): RuleResult {
  const { checked, call } = step;
  const isNamedAsActor = says(party.name, "decider", "acting party");
  // Beside one who signs, another address may only say which deal is meant.
  if ((call.signers.length > 0 && !says(party.name, "decider")) || isSubject(party, step)) return true;
  const stranger = checked.people.newcomer(1);
  if (worksForNewcomer(step, party.changedTo(stranger))) return true;
  // An address that is only a key may select a record to read, and be no role.
  if (!isNamedAsActor && !isCompared(party, stranger, step)) return true;
  if (says(party.name, "owner") && !isCompared(party, stranger, step)) return true;
  if (!isOpenToAll(step)) return true;

  const person = nameOf(party.value);
  const cause = `${call.function} checks that \`${party.name}\` is ${person}, and never asks ${person} to sign. With ${signatureText(call)}, it`;
  const [receipt] = call.receipts.filter(({ holder }) => holder !== party.value);
  if (receipt) {
    const message = `${cause} paid ${nameOf(receipt.holder)} ${amountText(receipt)}.`;
    const plan = unsignedPayment(step, receipt, party.value);
    return isNamedAsActor || !mayBeDue(step) ? finding(message, plan) : warning(message, plan);
  }
  const chosen = call.scalars.map((scalar) => freelyChosenPlace(scalar, step)).find((change) => change !== undefined);
  const change = chosen ?? call.changes.find(({ after }) => typeof after !== "bigint") ?? call.changes[0];
  if (!change) return true;
  const isCertain = chosen !== undefined || says(party.name, "decider") || !mayBeDue(step);
  // Amounts that follow the clock are an accrual, which harms nobody.
  if (!isCertain && typeof change.after === "bigint") return true;
  const plans = [unsignedChange(step, change.write.contract, party.value)];
  return { message: `${cause} changed ${call.placeOf(change)}.`, isCertain, plans };
}

export const namedPartiesSign: StepRule = (step) => {
  if (!isFreeUserCall(step) || !hasEffect(step.call)) return undefined;
  return worstOf(absentPeople(step).map((party) => judgeParty(party, step)));
};
