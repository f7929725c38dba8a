// One step, ready for the rules. It is worked out once, however many detectors look at it.
import type { Call, LoggedStep, Observation } from "../../../core/index.js";
import { authorityCarriedBy, type CarriedAuthority, NO_AUTHORITY } from "./approval.js";
import type { CheckedContract } from "./checked-contract.js";
import type { ExecutedCall } from "./executed-call.js";
import { type CaseHistory, emptyHistory, historyAfter } from "./history.js";

export interface JudgedStep extends CarriedAuthority {
  readonly checked: CheckedContract;
  /** The one call by which it changed the state. */
  readonly call: ExecutedCall;
  /** Up to the step before. */
  readonly history: CaseHistory;
  /** Whether someone trusted had to sign, or its arguments carry an approval of it. */
  readonly isPrivileged: boolean;
  /** The judged calls of the earlier steps, to any contract of the set, in order. */
  readonly earlierCalls: () => ExecutedCall[];
  /** Tries calls on the state that the step met, and undoes them. */
  readonly instead: <T>(trial: () => T) => T;
  /** The same on the state that it left, after so many ledgers. */
  readonly afterwards: <T>(trial: () => T, ledgers?: number) => T;
  readonly before: Observation["before"];
  /** Whether to run a slow probe. A call that changes the state in a new way always has it, and a common one seldom. */
  readonly isDue: (probe: string) => boolean;
}

/** Whether one ordinary person signed it, and paid or was paid. */
export const isUsersDeal = ({ call, isPrivileged }: JudgedStep): boolean =>
  !isPrivileged && call.signers.length === 1 && call.flows.some(({ holder }) => holder === call.signers[0]);

interface StepAnalysis {
  readonly call: ExecutedCall | undefined;
  /** It is not looked for in a call that someone trusted had to sign. */
  readonly carried: CarriedAuthority;
  readonly history: CaseHistory;
  readonly nextHistory: CaseHistory;
}

const analyses = new WeakMap<CheckedContract, WeakMap<LoggedStep, StepAnalysis>>();

export const stateChangingCalls = ({ calls }: LoggedStep): Call[] =>
  calls.filter((call) => call.changedState && !call.error && !call.rolledBack);

function analyse(
  checked: CheckedContract,
  step: LoggedStep,
  history: CaseHistory,
  before: Observation["before"],
): StepAnalysis {
  const all = stateChangingCalls(step).flatMap((made) => checked.port.effectsOf(made) ?? []);
  // What one of several calls did cannot be tried again from the state before them all.
  const [only] = all.length === 1 ? all : [];
  let call: ExecutedCall | undefined;
  if (only?.contract === checked.address) {
    const made = { args: only.args, sender: only.authorizers[0] };
    const balances = checked.flowReader.readsBalances ? before(() => checked.balancesBefore(made)) : [];
    call = checked.executed(only, balances);
  }
  const isUntrusted = only && !only.authorizers.some((signer) => history.trusted.has(signer));
  const carried = isUntrusted ? authorityCarriedBy(only, checked, before) : NO_AUTHORITY;
  const nextHistory = all.reduce(
    (earlier, effects) => historyAfter(earlier, effects, call, checked, carried.approval),
    history,
  );
  return { call, carried, history, nextHistory };
}

/** It must be asked of every step in turn, as each one's history comes from the one before. */
export function analysisOf(checked: CheckedContract, step: LoggedStep, observation: Observation): StepAnalysis {
  const known = analyses.get(checked) ?? new WeakMap<LoggedStep, StepAnalysis>();
  analyses.set(checked, known);
  let analysis = known.get(step);
  if (!analysis) {
    const previous = observation.log.at(-2);
    const history = (previous && known.get(previous)?.nextHistory) ?? emptyHistory(checked);
    analysis = analyse(checked, step, history, observation.before);
    known.set(step, analysis);
  }
  return analysis;
}

const judgedCallsIn = (step: LoggedStep, { members }: CheckedContract): ExecutedCall[] =>
  [...members.values()].flatMap((member) => analyses.get(member)?.get(step)?.call ?? []);

/** Undefined unless the step changed the state by one call, and that to this contract. */
export function judgedStepOf(checked: CheckedContract, observation: Observation): JudgedStep | undefined {
  const { step, before } = observation;
  if (!step) return undefined;
  const { call, carried, history } = analysisOf(checked, step, observation);
  if (!call) return undefined;
  return {
    checked,
    call,
    history,
    ...carried,
    isPrivileged: carried.approval?.coversAddresses ?? call.signers.some((signer) => history.trusted.has(signer)),
    earlierCalls: () => observation.log.slice(0, -1).flatMap((earlier) => judgedCallsIn(earlier, checked)),
    instead: (trial) => before(() => checked.probe(trial)),
    afterwards: (trial, ledgers) => checked.probe(trial, ledgers),
    before,
    isDue: (probe) => observation.isDue(`${probe} ${checked.address} ${call.kind}`),
  };
}
