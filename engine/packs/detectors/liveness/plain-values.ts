// A contract that declares its errors does not mean to trap. One that does so for 0, and not for 1, has forgotten a case.
import type { CallError } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { type Meaning, meaningOf } from "../../../infer/words/meaning.js";
import { says } from "../../../infer/words/says.js";
import { callText, type ScalarArgument } from "../../arguments.js";
import { inTurn, stepCall, takeStep } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { type Diagnosis, type StepRule, worstOf } from "../framework/detector.js";
import type { ProbeCall } from "../model/checked-contract.js";
import type { JudgedStep } from "../model/judged-step.js";

/** Of one function in one case. */
const MOST_JUDGED_CALLS = 2;
/** A number whose name says nothing is mostly one too. */
const AMOUNTS: readonly (Meaning | undefined)[] = ["amount", "floor", "ceiling", undefined];

/** Zero is how an approval, or anything else that lasts until some time, is taken back. */
const revokesWithZero = (name: string, { call }: JudgedStep): boolean =>
  says(name, "deadline") || says(call.function, "token's approval");

/** An id of 0 may name nothing, and many contracts that have errors still assert that an amount is above 0. */
function numbersOf(step: JudgedStep): ScalarArgument[] {
  return step.call.scalars.filter(({ name, value }) => {
    if (!isWhole(value) || value <= 1 || meaningOf(name, "number") === "id") return false;
    return revokesWithZero(name, step) || !AMOUNTS.includes(meaningOf(name, "number"));
  });
}

const callWith = (step: JudgedStep, { value, changedTo }: ScalarArgument, plain: number): ProbeCall => ({
  ...stepCall(step),
  args: changedTo(typeof value === "bigint" ? BigInt(plain) : plain),
});

const trapping =
  (call: ProbeCall): ExploitPlan =>
  (script) =>
    script.call(call, { ending: "traps" });

function judgeZero(step: JudgedStep, scalar: ScalarArgument): Diagnosis | true {
  const { checked, call, isPrivileged, instead, afterwards } = step;
  const zero = callWith(step, scalar, 0);
  const trapOf = (trial: ProbeCall): CallError | undefined => {
    const outcome = checked.outcomeOf(trial);
    return typeof outcome === "object" && outcome.kind === "panic" ? outcome : undefined;
  };
  const trapOfZeroAlone = (): CallError | undefined => {
    const trap = trapOf(zero);
    return trap && !trapOf(callWith(step, scalar, 1)) && !trapOf(stepCall(step)) ? trap : undefined;
  };

  const error = afterwards(trapOfZeroAlone);
  if (error && instead(() => checked.outcomeOf(zero)) === "works") {
    const message = `${callText(zero)} works until ${call.function} has been called with another \`${scalar.name}\`, and then traps. With 1 it does not, and the contract declares its errors.`;
    const isCertain = revokesWithZero(scalar.name, step);
    return { isCertain, message, error, plans: [inTurn(takeStep(step), trapping(zero))] };
  }
  // An admin who is stopped from choosing 0 has lost nothing.
  const always = isPrivileged ? undefined : instead(trapOfZeroAlone);
  if (!always) return true;
  const message = `${callText(zero)} traps, in a contract that declares its errors. With a \`${scalar.name}\` of 1 it does not.`;
  return { isCertain: false, message, error: always, plans: [trapping(zero)] };
}

export const zeroDoesNotTrap: StepRule = (step) => {
  const { checked, call, history } = step;
  if (!checked.declaresErrors) return undefined;
  if (history.calls.filter((earlier) => earlier.function === call.function).length >= MOST_JUDGED_CALLS)
    return undefined;
  const due = numbersOf(step).filter(({ name }) => step.isDue(`zero for ${name}`));
  return worstOf(due.map((scalar) => judgeZero(step, scalar)));
};

export const zeroSuspicions = (step: JudgedStep): Suspicion[] =>
  numbersOf(step).map((scalar) => ({
    claim: `After ${step.call.function}, the same call with a \`${scalar.name}\` of 0 traps.`,
    plan: inTurn(takeStep(step), trapping(callWith(step, scalar, 0))),
  }));
