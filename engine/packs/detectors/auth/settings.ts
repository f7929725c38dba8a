// What set-up or an admin decides should not be open to everyone.
import { nameOf } from "../../../core/index.js";
import { isSameScalar, isWhole, type SlotChange } from "../../../infer/state/index.js";
import { isInitializerName } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, type ScalarArgument, withAddressReplaced } from "../../arguments.js";
import { newcomerCausesChange, unsignedChange } from "../exploits/auth.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import { type Diagnosis, finding, type StepRule, warning, worstOf } from "../framework/detector.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";

/** With one more letter, it still fits the shortest kind of text that a chain has. */
const KEPT_LETTERS = 30;
const MOST_PLACES_SHOWN = 3;

/** A value like this one that no step has used, so that finding it in storage is no coincidence. */
function freshValueLike(value: unknown, { port, people }: CheckedContract): unknown {
  if (port.addresses.isAddress(value)) return people.newcomer(1);
  if (typeof value === "bigint") return value > 1n ? value - 1n : value + 1n;
  if (typeof value === "number") return value > 1 ? value - 1 : value + 1;
  if (typeof value === "string") return `${value.slice(0, KEPT_LETTERS)}q`;
  if (value instanceof Uint8Array) return value.map((byte) => byte ^ 0x55);
  return typeof value === "boolean" ? !value : value;
}

/** Whether the value was stored there, or is an address that the slot is filed under. */
const holds = ({ slot, after }: SlotChange, value: unknown): boolean =>
  isSameScalar(after, value) || slot.filedUnder.includes(value as string);

const placeKey = ({ write, slot }: SlotChange): string => write.contract + slot.pattern;

/** The step's call as a newcomer makes it, with a fresh value for one argument. */
function newcomersCall(
  scalar: ScalarArgument,
  { checked, call, forgery }: JudgedStep,
): { caller: string; fresh: unknown; args: CallArguments } {
  // One who names themselves to a place is followed by a newcomer who does the same.
  const namesSelf = call.signers.includes(scalar.value as string);
  const caller = checked.people.newcomer(namesSelf ? 1 : 0);
  const fresh = freshValueLike(scalar.value, checked);
  const args = withAddressReplaced(scalar.changedTo(fresh), call.signers, caller);
  return { caller, fresh, args: forgery?.sign(args) ?? args };
}

/** The newcomer follows the step, or else takes its place. */
function plansOfChoice(scalar: ScalarArgument, { write }: SlotChange, step: JudgedStep): ExploitPlan[] {
  const choose: ExploitPlan = (script) => {
    const { caller, args } = newcomersCall(scalar, step);
    newcomerCausesChange(step, args, caller, write.contract)(script);
  };
  return [inTurn(takeStep(step), choose), choose];
}

/** Where the argument ends up, if a newcomer who follows this call with one of their own can put what they like there. */
function freelyChosenPlace(scalar: ScalarArgument, step: JudgedStep): SlotChange | undefined {
  const { checked, call, forgery, afterwards, instead } = step;
  const places = call.changes.filter((change) => holds(change, scalar.value) && (forgery?.reaches(change) ?? true));
  if (places.length === 0) return undefined;
  const { caller, fresh, args } = newcomersCall(scalar, step);
  const placesReached = (): string[] | undefined =>
    checked
      .tryAs([caller], call.function, args)
      ?.changes.filter((change) => holds(change, fresh))
      .map(placeKey);
  // Following the call shows that a number is set and not added to. A place that is taken once cannot be followed.
  const reached = afterwards(placesReached) ?? (isWhole(scalar.value) ? undefined : instead(placesReached)) ?? [];
  const chosen = places.filter((change) => reached.includes(placeKey(change)));
  return chosen.find(({ before }) => checked.people.isAdmin(before)) ?? chosen[0];
}

/** A contract that never stored an admin may have meant to have none. */
const hasStoredAdmin = ({ records, people, address }: CheckedContract): boolean =>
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

  const isSetting = isUnsigned || records.isGlobal(change) ? isSetter : givesPower;
  // To choose whose record is brought up to date is not to choose what it holds. A pair mints for what was sent to it.
  const mintsForDonation = history.wasDonatedTo && says(call.function, "mints");
  if (!isStoredAsGiven && (!isSetting || mintsForDonation)) return undefined;
  // Many lists are open to all, so adding to one shows little unless it gives a power.
  const needsAdmin = givesPower || !says(call.function, "adds");
  if (isSetting && needsAdmin && hasStoredAdmin(checked))
    return finding(`${message} The contract has an admin, who was not asked.`, ...plans);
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
  if (call.changes.length === 0) return true;
  const stopsContract = says(call.function, "stops the contract") && call.changes.every(records.isGlobal);
  if (stopsContract && people.admins.length > 0 && !isPrivileged)
    return finding(
      `${call.function} changed the contract for everyone, and no admin had to sign.`,
      ...call.changes.map(({ write }) => unsignedChange(step, write.contract)),
    );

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
