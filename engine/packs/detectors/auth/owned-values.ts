// A value that changes only with its owner's signature in some functions should do so in all.
import { nameOf } from "../../../core/index.js";
import { isSameScalar, type SlotChange } from "../../../infer/state/index.js";
import { says } from "../../../infer/words/says.js";
import { isAmount } from "../../arguments.js";
import { unsignedChange } from "../exploits/auth.js";
import { type Diagnosis, finding, type RuleResult, type StepRule, warning, worstOf } from "../framework/detector.js";
import { LEAST_DISTINCTIVE_AMOUNT } from "../model/amounts.js";
import type { JudgedStep } from "../model/judged-step.js";
import { freelyChosenPlace, holds } from "./choices.js";
import { harmTo } from "./harm.js";
import { isFreeUserCall, isOpenToAll, mayBeDue, signatureText } from "./openness.js";
import { earlierCalls, isSameSlot, type Ownership, ownershipOf } from "./ownership.js";

function lawText({ owner, signedCalls }: Ownership): string {
  const functions = [...new Set(signedCalls.map((earlier) => earlier.function))].join(", ");
  const calls = signedCalls.length === 1 ? "the one earlier call" : `all ${signedCalls.length} earlier calls`;
  const isAlone = signedCalls.every(({ signers }) => signers.includes(owner));
  const who = isAlone ? nameOf(owner) : `${nameOf(owner)} or another party to it`;
  return signedCalls.length === 0
    ? `It is filed under ${who}.`
    : `${who} had to sign ${calls} that wrote its record (${functions}).`;
}

const causeText = (how: string, change: SlotChange, ownership: Ownership, { call }: JudgedStep): string =>
  `${call.function} lets anyone ${how} ${call.placeOf(change)}, with ${signatureText(call)}. ${lawText(ownership)}`;

/** Undefined unless it has an owner, who did not sign. */
function absentOwnerOf(change: SlotChange, step: JudgedStep): Ownership | undefined {
  const ownership = ownershipOf(change, step);
  return ownership && !step.call.signers.includes(ownership.owner) ? ownership : undefined;
}

/** Whether the signer's own record changed too, as in any dealing between two people. To take a record over is none. */
function involvesSigner({ checked, call }: JudgedStep): boolean {
  const takesOver = call.changes.some(
    ({ before, after }) => call.signers.includes(after as string) && checked.port.addresses.isAddress(before),
  );
  const isSigners = (change: SlotChange): boolean =>
    (takesOver ? change.slot.filedUnder : change.slot.about).some((holder) => call.signers.includes(holder));
  return call.changes.some(isSigners);
}

/** For an argument that is stored in someone's record. */
function judgeChoice(change: SlotChange, ownership: Ownership, step: JudgedStep): Diagnosis | undefined {
  const { owner, signedCalls } = ownership;
  const cause = causeText("choose", change, ownership, step);
  const harm = harmTo(owner, step);
  if (harm) return finding(`${cause} ${harm.text}`, harm.plan);
  const plan = unsignedChange(step, change.write.contract, owner);
  const wasOwnersChoice = signedCalls.some(
    ({ changes, scalars }) =>
      changes.some((other) => isSameSlot(other, change) && isSameScalar(other.after, change.before)) &&
      scalars.some(({ value }) => isSameScalar(value, change.before)),
  );
  // A page that all may edit asks each editor to sign.
  if (wasOwnersChoice && step.call.signers.length === 0)
    return finding(`${cause} What ${nameOf(owner)} chose is lost.`, plan);
  // Such as a delegate or a payee. That is given at its owner's word, whatever the contract then makes of it.
  const namesAnother = change.slot.filedUnder.includes(owner) && step.checked.port.addresses.isAddress(change.after);
  if (namesAnother && step.call.signers.length === 0) return finding(cause, plan);
  // One who signs may leave something new under another's name, as a message or a rating.
  const replacesSigned = change.before !== undefined && signedCalls.length > 0;
  return step.call.signers.length === 0 || replacesSigned ? warning(cause, plan) : undefined;
}

export const ownersChooseTheirValues: StepRule = (step) => {
  const { checked, call } = step;
  if (!isFreeUserCall(step) || call.receipts.length > 0 || involvesSigner(step)) return undefined;
  const judge = (scalar: (typeof call.scalars)[number]): RuleResult => {
    const isOwned = (change: SlotChange): boolean => {
      const ownership = holds(change, scalar.value) ? absentOwnerOf(change, step) : undefined;
      // To say whose record is meant is not to choose what it holds.
      return ownership !== undefined && ownership.owner !== scalar.value;
    };
    if (!call.changes.some(isOwned)) return undefined;
    const change = freelyChosenPlace(scalar, step, isOwned);
    const ownership = change && absentOwnerOf(change, step);
    return (ownership && isOpenToAll(step) && judgeChoice(change, ownership, step)) || true;
  };
  const results = call.scalars.map(judge);
  if (results.some((result) => typeof result === "object")) return worstOf(results);

  // An amount that is added to someone's record for nothing may be a gift, or a debt.
  const amounts = call.scalars.filter(isAmount).map(({ value }) => value);
  const raised = call.changes.find(
    (change) =>
      change.delta >= LEAST_DISTINCTIVE_AMOUNT &&
      amounts.includes(change.delta) &&
      checked.records.holdersOf(change).length > 0,
  );
  const ownership = raised && absentOwnerOf(raised, step);
  const harm = ownership && isOpenToAll(step) && !mayBeDue(step) && harmTo(ownership.owner, step);
  return harm ? finding(`${causeText("add to", raised, ownership, step)} ${harm.text}`, harm.plan) : worstOf(results);
};

/** A flag, a status or a removal. An accrual moves only amounts and times. */
const isSwitch = ({ before, after }: SlotChange): boolean =>
  after === undefined || (typeof after !== "bigint" && typeof before !== "bigint");

/** For a call that stores no choice of the caller's. One that settles or expires a record is meant to be open to all. */
export const ownersSwitchTheirRecords: StepRule = (step) => {
  const { checked, call } = step;
  if (!isFreeUserCall(step) || involvesSigner(step)) return undefined;
  const isCallingOff = says(call.function, "calls off");
  const credits = (change: SlotChange): boolean =>
    typeof change.after === "bigint" &&
    change.delta > 0n &&
    !checked.records.isGlobal(change) &&
    !says(change.slot.name, "clock", "time");
  if ((call.receipts.length > 0 || call.changes.some(credits)) && !isCallingOff) return undefined;
  const owned = call.changes.filter(isSwitch).flatMap((change) => {
    const ownership = absentOwnerOf(change, step);
    return ownership && ownership.signedCalls.length > 0 ? [{ change, ownership }] : [];
  });
  const [first] = owned;
  if (!first) return undefined;
  if (mayBeDue(step) || !isOpenToAll(step)) return true;

  const { change, ownership } = first;
  const cause = causeText(change.after === undefined ? "remove" : "change", change, ownership, step);
  // Nothing can have made a cancellation due if nothing has happened since the owner's call.
  if (isCallingOff && ownership.signedCalls.at(-1) === earlierCalls(step).at(-1))
    return finding(`${cause} That is undone at once.`, unsignedChange(step, change.write.contract, ownership.owner));
  const harm = call.receipts.length === 0 ? harmTo(ownership.owner, step) : undefined;
  if (!harm?.cutsOff) return true;
  const wasSwitchedByOwner = ownership.signedCalls.some(({ changes }) =>
    changes.some((other) => isSameSlot(other, change) && other.before !== undefined),
  );
  const isCertain = wasSwitchedByOwner || isCallingOff || says(call.function, "setter", "disruptive");
  return { message: `${cause} ${harm.text}`, isCertain, plans: [harm.plan] };
};
