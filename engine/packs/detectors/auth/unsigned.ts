// Calls that nobody had to sign, although what they do is for an admin or for one person to decide.
import { nameOf } from "../../../core/index.js";
import { isSameScalar, type SlotChange } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { addressesIn, isAmount } from "../../arguments.js";
import { unsignedChange } from "../exploits/auth.js";
import { takeStep } from "../exploits/parts.js";
import { finding, type StepRule } from "../framework/detector.js";
import type { JudgedStep } from "../model/judged-step.js";
import { absentPeople, isFreeUserCall, isOpenToAll, mayBeDue, type PersonArgument } from "./openness.js";
import { hasStoredAdmin } from "./settings.js";

const isUnsigned = (step: JudgedStep): boolean => step.call.signers.length === 0 && isFreeUserCall(step);

const isFlagOrRemoval = ({ after }: SlotChange): boolean => after === undefined || typeof after === "boolean";

/** Such as a list of trusted chains or of minters. Many lists are open to all who would add to them. */
export const listsNeedAnAdmin: StepRule = (step) => {
  const { checked, call } = step;
  const isSetter =
    says(call.function, "setter") && (says(call.function, "gives power") || !says(call.function, "adds"));
  if (!isUnsigned(step) || !isSetter || !call.changes.every(isFlagOrRemoval) || !hasStoredAdmin(checked))
    return undefined;
  const listed = call.changes.find(({ slot }) =>
    slot.root.keyData.concat(slot.keyData).some((part) => call.scalars.some(({ value }) => isSameScalar(part, value))),
  );
  if (!listed) return undefined;
  if (mayBeDue(step) || !isOpenToAll(step)) return true;
  return finding(
    `${call.function} lets anyone ${listed.after === true ? "set" : "clear"} ${call.placeOf(listed)}, with nobody's signature. The contract has an admin, who was not asked.`,
    unsignedChange(step, listed.write.contract),
  );
};

/** Whoever comes first after an upgrade would choose what the new code begins from. */
export const migrationNeedsAnAdmin: StepRule = (step) => {
  const { checked, call } = step;
  if (!says(call.function, "migrates") || Object.keys(call.args).length === 0 || !isUnsigned(step)) return undefined;
  if (call.ownChanges.length === 0 || !call.ownChanges.every(checked.records.isGlobal) || !hasStoredAdmin(checked))
    return true;
  return finding(
    `${call.function} changed the contract for everyone by arguments of the caller's, and no admin had to sign.`,
    unsignedChange(step, checked.address),
  );
};

/** A handover takes two steps so that its receiver shows that they hold their key. */
export const acceptanceNeedsItsParty: StepRule = (step) => {
  const { checked, call } = step;
  if (!says(call.function, "accepts") || !isUnsigned(step)) return undefined;
  const given = call.changes.find(
    ({ before, after }) => after !== before && typeof after === "string" && checked.people.isPerson(after),
  );
  if (!given || !isOpenToAll(step)) return true;
  const party = given.after as string;
  return finding(
    `${call.function} made ${call.placeOf(given)} ${nameOf(party)}, with nobody's signature. ${nameOf(party)} never had to accept.`,
    unsignedChange(step, given.write.contract, party),
  );
};

/** What the call does in that person's name, if it is more than to pay them or to bring their amounts up to date. */
function actOf({ value: person }: PersonArgument, { checked, call }: JudgedStep): string | undefined {
  const isCredited =
    call.payees.includes(person) || call.changes.some(({ slot, delta }) => delta > 0n && slot.about.includes(person));
  if (isCredited || says(call.function, "claims", "exit")) return undefined;
  if (call.effects.created.length > 0) return "made a contract";
  const change = call.changes.find(
    ({ before, after }) => typeof (after ?? before) !== "bigint" && typeof (after ?? before) !== "number",
  );
  if (change) return `changed ${call.placeOf(change)}`;
  const event = call.effects.events.find(({ topics, data }) =>
    addressesIn({ topics, data }, checked.port.addresses).includes(person),
  );
  // Where nothing is stored, whoever reads the event is the one who acts on it.
  return event && call.changes.length === 0 ? `emitted ${event.name}` : undefined;
}

/** A contract that takes its caller as an argument can know who that is only by their signature. */
export const callerSigns: StepRule = (step) => {
  const { call } = step;
  const caller = isUnsigned(step) ? absentPeople(step).find(({ name }) => says(name, "the caller")) : undefined;
  if (!caller) return undefined;
  const act = actOf(caller, step);
  if (act === undefined) return true;
  const person = nameOf(caller.value);
  return finding(
    `${call.function} takes \`${caller.name}\` to be ${person}, and never asks ${person} to sign. With nobody's signature, it ${act} in their name.`,
    takeStep(step, { signers: [] }),
  );
};

/** Whether the call sends something where the caller likes, or changes the holder's record by an amount that the caller likes. */
function choiceOver(holder: string, step: JudgedStep): string | undefined {
  const { checked, call, instead } = step;
  const isStored = call.changes.some(({ slot }) => slot.filedUnder.includes(holder));
  const destination = call.scalars.find(
    ({ name, value }) => says(name, "the destination") && checked.port.addresses.isAddress(value),
  );
  if (!destination) return isStored && !says(call.function, "claims") ? call.scalars.find(isAmount)?.name : undefined;
  if (!isStored && !call.effects.events.some(({ topics }) => topics.includes(holder))) return undefined;
  const elsewhere = {
    function: call.function,
    args: destination.changedTo(checked.people.newcomer(0)),
    sender: undefined,
  };
  return instead(() => checked.try(elsewhere).kept?.signers.length === 0) ? destination.name : undefined;
}

/** What becomes of someone's holdings is for them to say, however little they hold just now. */
export const sourceSigns: StepRule = (step) => {
  const { call, isPrivileged } = step;
  // A token's own functions are held to its standard, which lets a spender sign.
  if (
    call.signers.length > 0 ||
    isPrivileged ||
    call.payments.length > 0 ||
    says(call.function, "token's own function")
  )
    return undefined;
  const source = absentPeople(step).find(({ name }) => says(name, "the source"));
  const choice = source && choiceOver(source.value, step);
  if (!source || choice === undefined || !isOpenToAll(step)) return source && true;
  return finding(
    `${call.function} acts on what is ${nameOf(source.value)}'s, and lets anyone choose \`${choice}\`, with nobody's signature.`,
    takeStep(step, { signers: [] }),
  );
};
