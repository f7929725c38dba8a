// Everyone can leave, in any order, with what the contract says is theirs.
import { nameOf, sum } from "../../../core/index.js";
import { callText, withAddressReplaced } from "../../arguments.js";
import { departing } from "../exploits/departures.js";
import { inTurn, takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { type Diagnosis, type StepRule, worstOf } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { ProbeCall } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Holdings } from "../model/leaving-holdings.js";
import { everyoneLeaves, type LeavingMove } from "../model/leaving.js";
import { type Blockage, blockagesOnLeaving, playMoves, type Shortage, tryExit } from "./blockage.js";
import { hasTwoRoles, isAdminsCall, isTuning, takesCashAway } from "./excuses.js";
import { endingOf, faultText, isDeclaredOverflow, isFault } from "./faults.js";

/** Of one function in one case. Later ones mostly show the same, and each costs hundreds of calls. */
const MOST_JUDGED_CALLS = 3;
/** A set with more functions is left in one order only. */
const MOST_FUNCTIONS_FOR_TWO_ORDERS = 40;

/** The step's signers go first, so that any harm falls on others. Then they go last. */
function ordersFor({ checked, call }: JudgedStep): string[][] {
  const { people, members } = checked;
  const order = [...new Set([...call.signers.filter((signer) => people.all.includes(signer)), ...people.all])];
  const functions = [...members.values()].flatMap((member) => member.functions);
  return functions.length > MOST_FUNCTIONS_FOR_TWO_ORDERS ? [order] : [order, order.toReversed()];
}

const movesOf = ({ departures }: Blockage): LeavingMove[] => departures.flatMap(({ moves }) => moves);

const planOf = (step: JudgedStep, { departures, call, error }: Blockage): ExploitPlan =>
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
  const usedUp = earlier.filter((record) => !later.includes(record));
  const isIntact = (record: string): boolean => fingerprints.includes(record);
  if (usedUp.length === 0) return ownExits.length === 0 && earlier.length > 0 && earlier.every(isIntact);
  // Taking out one of several deposits changes their total, and leaves the others' own records as they were.
  const tookOtherDeposits = ownExits.length > 0 && ownExits.every((name) => name === call.function);
  return tookOtherDeposits ? usedUp.some(isIntact) : usedUp.every(isIntact);
}

function faultDiagnosis(step: JudgedStep, blockage: Blockage): Diagnosis | undefined {
  const { checked, call: stepCall, instead, afterwards } = step;
  const { person, call, error } = blockage;
  const ownExits = movesOf(blockage).flatMap((move) =>
    move.kind === "call" && move.isPayout && move.call.sender === person ? [move.call.function] : [],
  );
  const isOwnStep = stepCall.signers.includes(person) || stepCall.payees.includes(person);
  const isOrdersFault = afterwards(() => worksOnSameRecord(step, blockage, ownExits));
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

  const exits = movesOf(blockage).flatMap((move) => (move.kind === "call" && move.isPayout ? [move.call.function] : []));
  const cause = isOrdersFault ? [...new Set(exits)].join(" and ") : stepCall.function;
  return {
    isCertain,
    error,
    message: `After ${cause}, ${nameOf(person)} cannot leave: ${callText(call)} ${faultText(error)}, now and a year later. It worked before, and the record that it pays out is unchanged.`,
    plans: [planOf(step, blockage)],
  };
}

function shortageDiagnosis(step: JudgedStep, blockage: Blockage, shortage: Shortage): Diagnosis | undefined {
  const { call: stepCall, earlierCalls } = step;
  const { person, call, error, departures } = blockage;
  const { debtor, token, owed, due, held } = shortage;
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

  const isListedTwice = hasTwoRoles(token, debtor, step);
  const doubt = isListedTwice ? ` An admin gave it ${nameOf(token)} for two purposes, which may be the cause.` : "";
  return {
    isCertain: !isListedTwice,
    error,
    message: `After ${stepCall.function}, not everyone can be paid. Once all have taken what they can, ${nameOf(person)}'s ${callText(call)} is refused: ${nameOf(debtor)} would pay ${amountText({ token, change: owed })}, and has ${amountText({ token, change: held })}.${doubt}`,
    plans: [planOf(step, blockage)],
  };
}

export const everyoneCanStillLeave: StepRule = (step) => {
  const { call, history, approval, earlierCalls, instead, afterwards } = step;
  if (approval || isAdminsCall(call, step) || history.hasPriceMoved) return undefined;
  const earlier = earlierCalls();
  const isRepeat = ({ effects }: typeof call): boolean =>
    effects.contract === call.effects.contract && effects.function === call.function;
  if (earlier.filter(isRepeat).length >= MOST_JUDGED_CALLS) return undefined;
  if ([...earlier, call].some((made) => takesCashAway(made, step))) return undefined;

  const orders = ordersFor(step);
  const wasShortBefore = (): boolean =>
    orders.some((order) => instead(() => blockagesOnLeaving(step, order)).some(({ shortage }) => shortage));
  for (const order of orders) {
    const blockages = afterwards(() => blockagesOnLeaving(step, order));
    const faults = blockages.map((it) => (it.shortage ? undefined : faultDiagnosis(step, it)));
    const [short] = blockages.flatMap((it) => (it.shortage && shortageDiagnosis(step, it, it.shortage)) ?? []);
    const result = worstOf([...faults, short && !wasShortBefore() ? short : undefined]);
    if (typeof result !== "object") continue;
    if (!earlier.some((made) => isTuning(made, step))) return result;
    return { ...result, isCertain: false, message: `${result.message} An admin's setting may be the cause.` };
  }
  return true;
};

/** Each call by which people now leave, as one that might fail after those before it. */
export function blockedExitSuspicions(step: JudgedStep): Suspicion[] {
  return ordersFor(step).flatMap((order) => {
    const departures = step.afterwards(() => everyoneLeaves(step, order));
    return departures.flatMap(({ person, moves }, turn) =>
      moves.flatMap((move, at) => {
        if (move.kind === "wait") return [];
        const before = departing(...departures.slice(0, turn), { person, moves: moves.slice(0, at) });
        const fails: ExploitPlan = (script) => script.call(move.call, { ending: "traps" });
        const claim = `After ${step.call.function}, ${nameOf(person)} cannot leave: ${callText(move.call)} traps.`;
        return [{ claim, plan: inTurn(takeStep(step), before, fails) }];
      }),
    );
  });
}
