// Seeks a call that goes worse for a record's owner after the step than it would have before it.
import { nameOf, spell } from "../../../core/index.js";
import type { Flow } from "../../../infer/tokens/index.js";
import { callText, type CallArguments, scalarsOf } from "../../arguments.js";
import { locksOut, paysOtherwise } from "../exploits/auth.js";
import type { ExploitPlan } from "../exploits/script.js";
import { amountText } from "../model/amounts.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { ExitArguments } from "../model/exit-arguments.js";
import type { JudgedStep } from "../model/judged-step.js";
import { earlierCalls } from "./ownership.js";

/** At once, and when a lock of up to a year has ended. */
const WAITS = [0, 6_400_000];
const MOST_GUESSES = 2;
const MOST_TRIALS = 40;

export interface Harm {
  /** A sentence. */
  readonly text: string;
  readonly plan: ExploitPlan;
  /** Whether no call after the step pays the owner as much as one before it. */
  readonly cutsOff: boolean;
}

interface Parties {
  readonly owner: string;
  /** The one whom the step may favour, or else someone who can pay for things. */
  readonly other: string;
}

/** The owner's arguments, and the same with the other party in all places, in one, or in all but one. */
function withEitherParty(args: CallArguments, owner: string, other: string): CallArguments[] {
  const places = scalarsOf(args).flatMap(({ value }, at) => (value === owner ? [at] : []));
  const replacedAt = (chosen: readonly number[]): CallArguments =>
    chosen.reduce((changed, at) => scalarsOf(changed)[at]?.changedTo(other) ?? changed, args);
  const choices = [[], places, ...places.flatMap((at) => [[at], places.filter((it) => it !== at)])];
  return choices.map(replacedAt);
}

/** What the owner has done before, and the likely calls of each function that could pay someone. */
function trialsFor({ owner, other }: Parties, step: JudgedStep): ProbeCall[] {
  const { checked, call } = step;
  const own = earlierCalls(step).filter(({ signers }) => signers.includes(owner));
  const likelyCalls = (member: CheckedContract): ProbeCall[] => {
    const entries = [own.findLast(({ effects }) => effects.contract === member.address) ?? [], call].flat();
    const payers = member.functions.filter(({ isView, callsOthers }) => callsOthers && !isView);
    return entries.flatMap((entry) => {
      const candidates = new ExitArguments(member, owner, entry);
      return payers.flatMap((form) =>
        candidates
          .likely(form)
          .slice(0, MOST_GUESSES)
          .flatMap((args) => withEitherParty(args, owner, other))
          .map((args) => ({ contract: member.address, function: form.name, args, sender: owner })),
      );
    });
  };
  const repeated = own.map(({ effects, args }) => ({
    contract: effects.contract,
    function: effects.function,
    args,
    sender: owner,
  }));
  const trials = [...new Set([checked, ...checked.members.values()])].flatMap(likelyCalls);
  const isTheStep = (trial: ProbeCall): boolean =>
    trial.contract === checked.address && trial.function === call.function;
  const distinct = new Map([...repeated.slice(-MOST_GUESSES), ...trials].map((trial) => [spell(trial), trial]));
  return [...distinct.values()].filter((trial) => !isTheStep(trial)).slice(0, MOST_TRIALS);
}

/** What a trial did, as plain data, since whatever leaves a probe is copied. */
type TrialOutcome = Pick<ExecutedCall, "signers" | "receipts" | "isPaidFor"> & { readonly changedState: boolean };

/** Within a probe. Each is undone, and is undefined if it is refused or needs a third party's signature. */
function outcomesOf(
  trials: readonly ProbeCall[],
  parties: readonly string[],
  checked: CheckedContract,
): (TrialOutcome | undefined)[] {
  return trials.map((trial) => {
    let outcome: TrialOutcome | undefined;
    checked.try(trial, ({ signers, receipts, isPaidFor, effects: { changedState } }) => {
      if (signers.every((signer) => parties.includes(signer))) outcome = { signers, receipts, isPaidFor, changedState };
      return false;
    });
    return outcome;
  });
}

const receiptOf = (made: TrialOutcome | undefined, person: string): Flow | undefined =>
  made?.receipts.find(({ holder }) => holder === person);

const mostPaidTo = (person: string, results: readonly (TrialOutcome | undefined)[]): bigint =>
  results.map((made) => receiptOf(made, person)?.change ?? 0n).reduce((most, it) => (it > most ? it : most), 0n);

/** One trial, made after the same wait in place of the step and after it. A refused call is undefined. */
interface Comparison {
  readonly trial: ProbeCall;
  readonly wait: number;
  readonly without: TrialOutcome | undefined;
  readonly withStep: TrialOutcome | undefined;
}

type Difference = (compared: Comparison, parties: Parties, step: JudgedStep) => Omit<Harm, "cutsOff"> | undefined;

const paysLess: Difference = ({ trial, wait, without, withStep }, { owner, other }, step) => {
  const paid = ({ holder, token }: Flow): bigint =>
    withStep?.receipts.find((it) => it.holder === holder && it.token === token)?.change ?? 0n;
  const due = without?.receipts.find((receipt) => receipt.holder !== other && paid(receipt) < receipt.change);
  if (!due) return undefined;
  const now = withStep ? `pays them ${amountText({ ...due, change: paid(due) })}` : "is refused";
  return {
    text: `${callText(trial)} would have paid ${nameOf(due.holder)} ${amountText(due)}, and now ${now}.`,
    plan: withStep ? paysOtherwise(step, owner, trial, wait, due, "<") : locksOut(step, owner, trial, wait),
  };
};

const paysIntruder: Difference = ({ trial, wait, without, withStep }, { owner, other }, step) => {
  const gain = receiptOf(withStep, other);
  if (!gain || without || withStep?.isPaidFor || withStep?.signers.includes(owner)) return undefined;
  return {
    text: `${callText(trial)} was refused, and now pays ${nameOf(other)} ${amountText(gain)}.`,
    plan: paysOtherwise(step, owner, trial, wait, { ...gain, change: 0n }, ">"),
  };
};

const refusesOwner: Difference = ({ trial, wait, without, withStep }, { owner }, step) =>
  without?.signers.includes(owner) && without.changedState && !withStep
    ? { text: `${nameOf(owner)} can no longer call ${trial.function}.`, plan: locksOut(step, owner, trial, wait) }
    : undefined;

export function harmTo(owner: string, step: JudgedStep): Harm | undefined {
  const { checked, call, instead, afterwards } = step;
  const named = [...call.signers, ...call.addresses].find((it) => it !== owner && checked.people.isPerson(it));
  const other = named ?? checked.people.all.findLast((person) => person !== owner) ?? checked.people.newcomer(0);
  const trials = trialsFor({ owner, other }, step);
  const tryAll = (): (TrialOutcome | undefined)[] => outcomesOf(trials, [owner, other], checked);

  for (const wait of WAITS) {
    const before = instead(() => checked.probe(tryAll, wait));
    const after = afterwards(tryAll, wait);
    const compared = trials.map((trial, at) => ({ trial, wait, without: before[at], withStep: after[at] }));
    const [harm] = [paysLess, paysIntruder, refusesOwner].flatMap((differs) =>
      compared.flatMap((comparison) => differs(comparison, { owner, other }, step) ?? []),
    );
    if (harm) return { ...harm, cutsOff: mostPaidTo(owner, after) < mostPaidTo(owner, before) };
  }
  return undefined;
}
