// A call that a contract stores for later, as a proposal or a queued transaction, should run once.
import type { FunctionForm } from "../../../contract/index.js";
import { days, nameOf, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { isWhole, type Slot } from "../../../infer/state/index.js";
import { leavesOf } from "../../../infer/values/index.js";
import { says } from "../../../infer/words/says.js";
import { callText, scalarsOf } from "../../arguments.js";
import { inTurn, paying } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { finding, type StepRule } from "../framework/detector.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import type { JudgedStep } from "../model/judged-step.js";
import { Attack, type OwnCall } from "./attack.js";
import { likelyCall } from "./likely-calls.js";
import { isUntyped, type OutsideCall, withOutsideCall } from "./outside-calls.js";

const PAYMENT = 1_000_000_000n;
/** Voting power may come only after a case's first proposal. */
const PROPOSALS_TRIED = 2;
/** A vote has up to three sides, in any order. */
const CHOICES = [0, 1, 2];
/** For a delay that the record does not hold. There is a round of calls before each wait, and after the last. */
const USUAL_WAITS = [days(1), days(3), days(8), days(31)];
const LONGEST_WAIT = days(400);

interface Repetition {
  readonly run: OwnCall;
  readonly paysAgain: boolean;
  readonly plan: ExploitPlan;
}

const keysAbove = (slot: Slot | undefined): unknown[] => (slot ? [...slot.keyData, ...keysAbove(slot.parent)] : []);

/** What the proposal returned, and the keys under which it was stored. */
function idsOf({ effects, ownChanges }: ExecutedCall, { function: name }: OutsideCall): unknown[] {
  const returned = scalarsOf({ returned: effects.returned }).map(({ value }) => value);
  const keys = ownChanges.filter(({ after }) => after === name).flatMap(({ slot }) => keysAbove(slot));
  return [...returned, ...keys].filter((id) => id !== undefined);
}

/** The ledgers until just after the next moment that these calls stored, if any is ahead. */
function nextWait({ port }: CheckedContract, calls: readonly ExecutedCall[]): number | undefined {
  const { ledger, timestamp } = port.now;
  const stored = calls.flatMap(({ ownChanges }) => ownChanges.map(({ after }) => after)).filter(isWhole);
  const waits = stored
    .map((moment) => (typeof moment === "number" ? moment - ledger : Number(moment - timestamp) / SECONDS_PER_LEDGER))
    .filter((ledgers) => ledgers >= 0 && ledgers <= LONGEST_WAIT);
  return waits.length > 0 ? Math.floor(Math.min(...waits)) + 1 : undefined;
}

/** The functions that may carry a proposal on, with those that approve it first. */
function stagesAfter({ checked, call }: JudgedStep): FunctionForm[] {
  const stages = checked.functions.filter(
    ({ name, isView }) =>
      !isView &&
      name !== call.function &&
      !says(name, "undoing", "opposes", "initializer", "administration") &&
      (says(name, "approves") || !says(name, "token's own function", "withdrawal")),
  );
  const approves = ({ name }: FunctionForm): number => Number(says(name, "approves"));
  return stages.sort((left, right) => approves(right) - approves(left));
}

/** Has everyone make each call that they can, as time passes. It gives the call that paid the attacker. */
function carryOut(
  attack: Attack,
  step: JudgedStep,
  proposal: ExecutedCall,
  ids: unknown[],
  choice: number,
): OwnCall | undefined {
  const { checked, attacker } = attack;
  const callsOf = (stage: FunctionForm): OwnCall[] =>
    checked.people.all.flatMap(
      (person) => likelyCall(checked, stage, { person, after: proposal.args, ids, choice }) ?? [],
    );
  const calls = stagesAfter(step).flatMap(callsOf);
  const keyOf = (trial: OwnCall): string => callText(trial) + (checked.port.hasSender ? trial.sender : "");
  const pending = new Map(calls.map((trial) => [keyOf(trial), trial]));
  const made = [proposal];
  for (const usualWait of [...USUAL_WAITS, undefined]) {
    for (const [key, trial] of pending) {
      const call = attack.callWithConsent(trial, ({ effects }) => effects.changedState);
      if (!call) continue;
      if (call.payees.includes(attacker)) return trial;
      pending.delete(key);
      made.push(call);
    }
    if (usualWait !== undefined) attack.wait(nextWait(checked, made) ?? usualWait);
  }
  return undefined;
}

/** Within a probe, stores a transfer of the contract's tokens in place of the step's call, passes it, and runs it twice. */
function repetition(step: JudgedStep, token: string, choice: number): Repetition | undefined {
  const { checked, call } = step;
  const holder = checked.people.newcomer(0);
  const transfer = {
    contract: token,
    function: checked.tokens.get(token)?.functions.transfer?.name ?? "",
    args: [checked.address, holder, PAYMENT],
  };
  const args = withOutsideCall(checked.functionNamed(call.function)?.inputs ?? [], call.args, transfer);
  const attack = new Attack(checked, holder);
  const donor = checked.people.all.find((person) => checked.balanceOf(token, person) >= 2n * PAYMENT);
  if (!args || donor === undefined || !attack.send(token, donor, checked.address, 2n * PAYMENT)) return undefined;
  const paysHolder = ({ payees }: ExecutedCall): boolean => payees.includes(holder);
  const proposal = attack.callWithConsent({ function: call.function, args, sender: call.signers[0] });
  // A contract that makes the call at once has stored nothing.
  if (!proposal || paysHolder(proposal)) return undefined;
  const run = carryOut(attack, step, proposal, idsOf(proposal, transfer), choice);
  if (!run) return undefined;

  const again: ExploitPlan = (script) => script.call(run);
  const plan = inTurn(attack.result().plan, paying(checked, { token, holder }, again));
  // A job that is meant to run several times counts them in its record.
  const usesNothingUp = ({ ownChanges }: ExecutedCall): boolean => ownChanges.every(checked.records.isGlobal);
  const paysAgain = checked.try(run, (made) => paysHolder(made) && usesNothingUp(made)).kept !== undefined;
  return { run, paysAgain, plan };
}

function repetitionAfter(step: JudgedStep): (Repetition & { readonly token: string }) | undefined {
  const { checked, call, instead } = step;
  const [token] = checked.tokens.keys();
  const inputs = checked.functionNamed(call.function)?.inputs ?? [];
  if (token === undefined || !leavesOf(inputs).some(({ form }) => isUntyped(form))) return undefined;
  const hasSides = stagesAfter(step).some((stage) =>
    leavesOf(stage.inputs).some(({ form, place }) => form.kind !== "flag" && says(place.name, "side of a vote")),
  );
  for (const choice of hasSides ? CHOICES : [0]) {
    const found = instead(() => repetition(step, token, choice));
    if (found) return { ...found, token };
  }
  return undefined;
}

export const storedCallsRunOnce: StepRule = (step) => {
  const { checked, call, history, instead } = step;
  if (history.calls.filter((earlier) => earlier.function === call.function).length >= PROPOSALS_TRIED) return undefined;
  const found = repetitionAfter(step);
  if (!found) return undefined;
  const { run, token, paysAgain, plan } = found;
  const holder = checked.people.newcomer(0);
  // A function that makes whatever call it is given needs no proposal.
  const needsProposal = (): boolean =>
    instead(() => {
      for (const person of checked.people.all) checked.transferAll(person, checked.address, token);
      return checked.try(run, ({ payees }) => payees.includes(holder)).kept === undefined;
    });
  if (!paysAgain || !needsProposal()) return true;
  const payment = amountText({ token, change: PAYMENT });
  return finding(
    `${run.function} makes the call that ${call.function} stored, and nothing marks it as done. One transfer of ${payment} to ${nameOf(holder)} was approved, and was paid twice.`,
    plan,
  );
};

export function storedCallSuspicions(step: JudgedStep): Suspicion[] {
  const found = repetitionAfter(step);
  return found ? [{ claim: `${found.run.function} makes a stored call twice.`, plan: found.plan }] : [];
}
