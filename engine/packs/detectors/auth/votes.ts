// A vote or an approval should be cast by the one in whose name it counts.
import { nameOf } from "../../../core/index.js";
import { isWhole, type SlotChange } from "../../../infer/state/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { type CallArguments, isAmount } from "../../arguments.js";
import { locksOut, unsignedChange } from "../exploits/auth.js";
import { finding, type RuleResult, type StepRule } from "../framework/detector.js";
import type { ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { otherCasesOf } from "./cases.js";
import { freshValueLike } from "./choices.js";
import { absentPeople, isFreeUserCall, isOpenToAll, type PersonArgument, signatureText } from "./openness.js";

/** A new record under the person's key, or a new place for them in a list. */
const marks = ({ slot, before, after }: SlotChange, person: string): boolean =>
  before === undefined &&
  (slot.filedUnder.includes(person) || (after === person && (slot.isListItem || slot.parent?.isListItem === true)));

/** The numbers that it moved, and that are neither the voter's own nor times. */
const talliesOf = ({ changes }: ExecutedCall, voter: string): SlotChange[] =>
  changes.filter(
    ({ slot, delta }) =>
      delta !== 0n && !slot.filedUnder.includes(voter) && !says(slot.name, "clock", "time", "ledger"),
  );

const movementsOf = (call: ExecutedCall, voter: string): string =>
  talliesOf(call, voter)
    .map(({ slot, delta }) => `${slot.path} ${delta > 0n}`)
    .join();

/** The same call with one thing chosen otherwise. An id says what is voted on, unless the function's name says more. */
function otherChoices({ name: voterName }: PersonArgument, { checked, call }: JudgedStep): CallArguments[] {
  const { people, port } = checked;
  const isOption = (name: string): boolean =>
    says(call.function, "gives consent") || meaningOf(name, "number") === undefined;
  return (checked.functionNamed(call.function)?.inputs ?? []).flatMap(({ name, form }) => {
    const value = call.args[name];
    let others = otherCasesOf(form, value, people.all);
    if (port.addresses.isAddress(value)) others = name !== voterName && people.isPerson(value) ? [...people.all] : [];
    else if (isWhole(value) && others.length === 0)
      others = isOption(name) && !isAmount({ name, value }) ? [BigInt(value) + 1n, BigInt(value) - 1n] : [];
    else if (typeof value === "string" && others.length === 0) others = [freshValueLike(value, checked)];
    return others.filter((other) => other !== value).map((other) => ({ ...call.args, [name]: other }));
  });
}

/** A choice that the voter could have made before the step and cannot after it, and that would have counted otherwise. */
function lostChoice(party: PersonArgument, step: JudgedStep): ProbeCall | undefined {
  const { checked, call, instead, afterwards } = step;
  const voter = party.value;
  const countsOtherwise = (made: ExecutedCall): boolean => movementsOf(made, voter) !== movementsOf(call, voter);
  const args = otherChoices(party, step).find(
    (other) =>
      instead(() => checked.tryAs([voter, ...call.signers], call.function, other, countsOtherwise) !== undefined) &&
      afterwards(() => checked.tryAs([voter, ...call.signers], call.function, other) === undefined),
  );
  return args && { function: call.function, args, sender: voter };
}

function judgeVoter(party: PersonArgument, step: JudgedStep): RuleResult {
  const { call } = step;
  const voter = party.value;
  const mark = call.changes.find((change) => marks(change, voter));
  if (!mark) return undefined;
  const [tally] = talliesOf(call, voter);
  const isConsent =
    says(call.function, "gives consent") && !(says(call.function, "token's approval") && call.scalars.some(isAmount));
  if (!tally && !isConsent) return true;
  const lost = tally && lostChoice(party, step);
  if ((!lost && !isConsent) || !isOpenToAll(step)) return true;

  const name = nameOf(voter);
  const counted = tally ? ` It moved ${call.placeOf(tally)}` : "";
  const cause = `${call.function} recorded ${call.placeOf(mark)} in ${name}'s name, with ${signatureText(call)}.`;
  if (lost)
    return finding(`${cause}${counted}, and ${name} can no longer choose otherwise.`, locksOut(step, voter, lost));
  return finding(tally ? `${cause}${counted}.` : cause, unsignedChange(step, mark.write.contract, voter));
}

export const votesNeedTheirVoter: StepRule = (step) => {
  const { checked, call } = step;
  if (!isFreeUserCall(step) || call.flows.length > 0) return undefined;
  // One who signs and is recorded is the voter. Another whom they name is a candidate or a delegate.
  const isSigners = (change: SlotChange): boolean =>
    checked.records.holdersOf(change).some((holder) => call.signers.includes(holder)) ||
    call.signers.includes(change.after as string);
  if (call.changes.some(isSigners)) return undefined;
  // Of two people that a vote names, the first casts it and the second gets it.
  const [party] = absentPeople(step);
  return party && judgeVoter(party, step);
};
