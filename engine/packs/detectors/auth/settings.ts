// What set-up or an admin decides should not be open to everyone.
import { nameOf } from "../../../core/index.js";
import { isSameScalar, type SlotChange } from "../../../infer/state/index.js";
import { isInitializerName } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import type { ScalarArgument } from "../../arguments.js";
import { unsignedChange } from "../exploits/auth.js";
import { takeStep } from "../exploits/parts.js";
import { type Diagnosis, finding, type StepRule, warning, worstOf } from "../framework/detector.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import { freelyChosenPlace, plansOfChoice } from "./choices.js";
import { ownershipOf } from "./ownership.js";

const MOST_PLACES_SHOWN = 3;

/** A contract that never stored an admin may have meant to have none. */
export const hasStoredAdmin = ({ records, people, address }: CheckedContract): boolean =>
  records.initialSlotsOf(address).some(({ value, filedUnder }) => [value, ...filedUnder].some(people.isAdmin));

function judgeChoice(scalar: ScalarArgument, change: SlotChange, step: JudgedStep): Diagnosis | undefined {
  const { checked, call, history } = step;
  const { records, people, port } = checked;
  const isUnsigned = call.signers.length === 0;
  const isSetter = says(call.function, "setter");
  const givesPower = says(call.function, "gives power");
  const isStoredAsGiven = isSameScalar(change.after, scalar.value);
  const initial = records.initialValueOf(change);
  const signature = isUnsigned && !step.forgery ? "with nobody's signature" : "with no signature but their own";
  const message = `${call.function} lets anyone choose what is stored in ${call.placeOf(change)}, through \`${scalar.name}\` and ${signature}.`;
  const plans = plansOfChoice(scalar, change, step);

  if (people.isAdmin(initial) && port.addresses.isAddress(change.after) && change.after !== change.before)
    return finding(`${message} Set-up had put ${nameOf(initial as string)} there.`, ...plans);
  const isSignersOwn = records.holdersOf(change).some((holder) => call.signers.includes(holder));
  if (isSignersOwn) return undefined;
  if (initial && (isUnsigned || isSetter) && isStoredAsGiven)
    return finding(`${message} Set-up had decided that.`, ...plans);

  const isSetting = isUnsigned ? isSetter || givesPower : records.isGlobal(change) ? isSetter : givesPower;
  // To choose whose record is brought up to date is not to choose what it holds. A pair mints for what was sent to it.
  const mintsForDonation = history.wasDonatedTo && says(call.function, "mints");
  if (!isStoredAsGiven && (!isSetting || mintsForDonation)) return undefined;
  // Many lists are open to all, so adding to one shows little unless it gives a power.
  const needsAdmin = givesPower || !says(call.function, "adds");
  if (isSetting && needsAdmin && hasStoredAdmin(checked))
    return finding(`${message} The contract has an admin, who was not asked.`, ...plans);
  // A value that has an owner is judged by the harm to them, in `changes_need_their_signer`.
  if (isUnsigned && call.receipts.length === 0 && ownershipOf(change, step)) return undefined;
  return isUnsigned || isSetting ? warning(message, ...plans) : undefined;
}

export const settingsNeedAnAdmin: StepRule = (step) => {
  const { checked, call, isPrivileged, approval } = step;
  const { people, records } = checked;
  // An approval is of no use for a value that it does not cover, so its call is still tried with others.
  if (isPrivileged && !approval) return true;
  // What is paid for is bought, like the lead in an auction.
  if (call.isPaidFor || isInitializerName(call.function)) return undefined;
  if (call.effects.upgraded.length > 0 && !isPrivileged)
    return finding(`${call.function} replaced the contract's code, and no admin had to sign.`, takeStep(step));
  // To unpause what is not paused stores nothing, and shows as well that nobody is asked.
  const isForEveryone =
    call.changes.length > 0 ? call.changes.every(records.isGlobal) : call.signers.length + call.scalars.length === 0;
  const stopsContract = says(call.function, "stops the contract") && isForEveryone;
  if (stopsContract && people.admins.length > 0 && !isPrivileged)
    return finding(
      `${call.function} changed the contract for everyone, and no admin had to sign.`,
      ...call.changes.map(({ write }) => unsignedChange(step, write.contract)),
      takeStep(step),
    );
  if (call.changes.length === 0) return true;

  const mayBeSetting =
    call.signers.length === 0 ||
    says(call.function, "setter", "gives power") ||
    call.changes.some(({ before }) => people.isAdmin(before));
  if (!mayBeSetting) return true;
  const results = call.scalars.map((scalar) => {
    const change = freelyChosenPlace(scalar, step);
    return change && judgeChoice(scalar, change, step);
  });
  return worstOf(results) ?? true;
};

export const initializesOnce: StepRule = (step) => {
  const { checked, call, history, isPrivileged } = step;
  if (!checked.functions.some(({ name }) => isInitializerName(name))) return undefined;
  if (!isInitializerName(call.function)) return true;
  // A first call may well change another contract's settings, as when it registers there.
  const changes = call.ownChanges;
  const wasCalled =
    history.calls.some((earlier) => earlier.function === call.function) ||
    changes.some((change) => checked.records.initialValueOf(change) !== undefined);
  if (!wasCalled || changes.length === 0) return true;
  const places = changes.slice(0, MOST_PLACES_SHOWN).map((change) => call.placeOf(change));
  const message = `${call.function} worked a second time, and changed ${places.join(", ")}.`;
  const plan = unsignedChange(step, checked.address);
  return isPrivileged
    ? warning(`${message} An admin had to sign.`, plan)
    : finding(`${message} No admin had to sign.`, plan);
};
