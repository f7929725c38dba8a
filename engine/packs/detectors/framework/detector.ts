// A detector is one invariant, made of rules that each judge one step.
import type { Capability, Effects } from "../../../contract/index.js";
import type { CallError } from "../../../core/index.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import type { CheckedContract } from "../model/checked-contract.js";
import type { CaseHistory } from "../model/history.js";
import type { JudgedStep } from "../model/judged-step.js";

export interface Diagnosis {
  readonly message: string;
  /** False makes it a warning. */
  readonly isCertain: boolean;
  /** Ways to show it in a test outside Squall, the best first. None may work once the bug is fixed. */
  readonly plans: readonly ExploitPlan[];
  /** That of the failed call which it is about. */
  readonly error?: CallError;
}

export const finding = (message: string, ...plans: ExploitPlan[]): Diagnosis => ({ message, isCertain: true, plans });
export const warning = (message: string, ...plans: ExploitPlan[]): Diagnosis => ({ message, isCertain: false, plans });

/** True for a step that passed, and undefined for one that the rule has no bearing on. */
export type RuleResult = Diagnosis | true | undefined;

export type StepRule = (step: JudgedStep) => RuleResult;

/** A step whose last call, to a checked contract, was refused. */
export interface RefusedStep {
  readonly checked: CheckedContract;
  readonly effects: Effects;
  /** The step's actor. */
  readonly sender: string;
  readonly history: CaseHistory;
}

export interface Detector {
  /** The invariant's. Repros have it, so it must not change. */
  readonly name: string;
  readonly rules: readonly StepRule[];
  readonly refusalRule?: (step: RefusedStep) => Diagnosis | undefined;
  /** Without any of these it would miss bugs, or accuse a sound contract. It is then inconclusive. */
  readonly needs: readonly Capability[];
  /** Why a run may have had no step for it to judge. */
  readonly undecided: string;
  /** Whether it accuses a call of leaving out a check or a record, which the call may have left to another contract. */
  readonly findsOmissions?: boolean;
  /** Whether the fault lies in the call that it judges, so that refusing an earlier one cannot be the fix. */
  readonly blamesCall?: boolean;
  /** Whether the tokens that its exploits move were meant to move, so that they are nobody's gain or loss. */
  readonly movesNoValue?: boolean;
  /** What a test should try on the last step of a repro whose bug is gone. */
  readonly suspicions: (step: JudgedStep) => Suspicion[];
  readonly costly?: boolean;
  /** Whether a run in which it had no step to judge is inconclusive. */
  readonly mustDecide?: boolean;
}

/** A finding before a warning, and a warning before a pass. */
export function worstOf(results: readonly RuleResult[]): RuleResult {
  const diagnoses = results.filter((result) => typeof result === "object");
  return diagnoses.find(({ isCertain }) => isCertain) ?? diagnoses[0] ?? results.find((result) => result === true);
}
