// Whether an exit that stays shut is the contract's fault, and how to show it.
import { nameOf, sum } from "../../../core/index.js";
import { callText, withAddressReplaced } from "../../arguments.js";
import { departing } from "../exploits/departures.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan } from "../exploits/script.js";
import type { Diagnosis } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ProbeCall } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Holdings } from "../model/leaving-holdings.js";
import type { LeavingMove } from "../model/leaving.js";
import { type Blockage, playMoves, type Shortage, tryExit } from "./blockage.js";
import { hasTwoRoles } from "./excuses.js";
import { endingOf, faultText, isDeclaredOverflow, isFault } from "./faults.js";

const movesOf = ({ departures }: Blockage): LeavingMove[] => departures.flatMap(({ moves }) => moves);

const countOf = (record: string, records: readonly string[]): number => records.filter((it) => it === record).length;

export const planOf = (step: JudgedStep, { departures, call, error }: Blockage): ExploitPlan =>
  inTurn(takeStep(step), departing(...departures), (script) => script.call(call, { ending: endingOf(error) }));

/** Within a probe: lets the same time pass, and has the person make the same requests, with nobody taking anything out. */
function prepareAlone({ checked }: JudgedStep, blockage: Blockage): void {
  const isKept = (move: LeavingMove): boolean =>
    move.kind === "wait" || (move.call.sender === blockage.person && !move.isPayout);
  playMoves(checked, movesOf(blockage).filter(isKept));
}

/** Within a probe: whether the call works there, and uses up a record that the person still has when it fails. */
function worksOnSameRecord(step: JudgedStep, blockage: Blockage, ownExits: readonly string[]): boolean {
  const { checked } = step;
  const { person, call, fingerprints } = blockage;
  prepareAlone(step, blockage);
  const earlier = new Holdings(checked, person).fingerprints();
  if (!tryExit(checked, person, call, ["payout", "request"])) return false;
  const later = new Holdings(checked, person).fingerprints();
  const usedUp = earlier.filter((record) => countOf(record, later) < countOf(record, earlier));
  const isIntact = (record: string): boolean => fingerprints.includes(record);
  if (usedUp.length === 0) return ownExits.length === 0 && earlier.length > 0 && earlier.every(isIntact);
  // Taking out one of several deposits changes their total, and leaves the others' own records as they were.
  const tookOtherDeposits = ownExits.length > 0 && ownExits.every((name) => name === call.function);
  return tookOtherDeposits ? usedUp.some(isIntact) : usedUp.every(isIntact);
}

/** Whether the same calls worked before the step, and left the same records and a fault. An earlier step then has the blame. */
function failedAlready({ checked, instead }: JudgedStep, blockage: Blockage): boolean {
  return instead(() => {
    if (!playMoves(checked, movesOf(blockage))) return false;
    const outcome = checked.outcomeOf(blockage.call);
    const records = new Holdings(checked, blockage.person).fingerprints();
    return typeof outcome === "object" && isFault(outcome) && records.join() === blockage.fingerprints.join();
  });
}

export function faultDiagnosis(step: JudgedStep, blockage: Blockage): Diagnosis | undefined {
  const { checked, call: stepCall, instead, afterwards } = step;
  const { person, call, error } = blockage;
  const ownExits = movesOf(blockage).flatMap((move) =>
    move.kind === "call" && move.isPayout && move.call.sender === person ? [move.call.function] : [],
  );
  const isOwnStep = stepCall.signers.includes(person) || stepCall.payees.includes(person);
  const isOrdersFault = afterwards(() => worksOnSameRecord(step, blockage, ownExits));
  if (isOrdersFault && failedAlready(step, blockage)) return undefined;
  const ownCalls = isOwnStep ? [...ownExits, stepCall.function] : ownExits;
  if (!isOrdersFault && !instead(() => worksOnSameRecord(step, blockage, ownCalls))) return undefined;

  // A function that traps for someone who has nothing may be refusing this person in the same way.
  const stranger = checked.people.newcomer(0);
  const asStranger: ProbeCall = { ...call, args: withAddressReplaced(call.args, [person], stranger), sender: stranger };
  const strangersOutcome = instead(() => checked.outcomeOf(asStranger));
  const refusesByTrapping =
    !checked.calleeOf(call).declaresErrors || (typeof strangersOutcome === "object" && isFault(strangersOutcome));
  const isCertain = isDeclaredOverflow(error) || !refusesByTrapping;
  // A bid or a pledge may rightly close someone else's way out.
  if (!isCertain && !isOrdersFault) return undefined;

  const exits = movesOf(blockage).flatMap((move) =>
    move.kind === "call" && move.isPayout ? [move.call.function] : [],
  );
  const cause = isOrdersFault ? [...new Set(exits)].join(" and ") : stepCall.function;
  return {
    isCertain,
    error,
    message: `After ${cause}, ${nameOf(person)} cannot leave: ${callText(call)} ${faultText(error)}, now and a year later. It worked before, and the record that it pays out is unchanged.`,
    plans: [planOf(step, blockage)],
  };
}

export const shortageText = ({ person, call }: Blockage, { debtor, token, owed, held }: Shortage): string =>
  `Once all have taken what they can, ${nameOf(person)}'s ${callText(call)} is refused: ${nameOf(debtor)} would pay ${amountText({ token, change: owed })}, and has ${amountText({ token, change: held })}.`;

export function shortageDiagnosis(step: JudgedStep, blockage: Blockage, shortage: Shortage): Diagnosis | undefined {
  const { call: stepCall, earlierCalls } = step;
  const { person, error, departures } = blockage;
  const { debtor, token, due } = shortage;
  const flows = [...earlierCalls(), stepCall, ...departures].flatMap((it) => it.flows);
  // An order that is recorded first and funded later costs nothing to someone who has paid nothing.
  if (!flows.some(({ holder, change }) => holder === person && change < 0n)) return undefined;

  const { isPerson, isAdmin } = step.checked.people;
  const isUser = (holder: string): boolean => holder === person || (isPerson(holder) && !isAdmin(holder));
  const takenOut = flows.filter((flow) => flow.token === token && isUser(flow.holder));
  const owesMoreThanWasPaid = sum(takenOut, ({ change }) => change) + due > 0n;
  const isInterest = stepCall.payments.length > 0 && movesOf(blockage).some(({ kind }) => kind === "wait");
  const isAlone = stepCall.signers.includes(person) && departures.every((it) => it.person === person);
  // Interest or a bonus that nobody has funded yet is the admin's to provide.
  if (owesMoreThanWasPaid && (isInterest || isAlone)) return undefined;
  if (hasTwoRoles(token, debtor, step)) return undefined;
  return {
    isCertain: true,
    error,
    message: `After ${stepCall.function}, not everyone can be paid. ${shortageText(blockage, shortage)}`,
    plans: [planOf(step, blockage)],
  };
}
