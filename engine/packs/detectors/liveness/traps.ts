// A trap looks the same whether it is an overflow or a refusal. So these rules compare it with when there was none.
import { type CallError, days, SECONDS_PER_LEDGER } from "../../../core/index.js";
import { isWhole } from "../../../infer/state/index.js";
import { meaningOf } from "../../../infer/words/meaning.js";
import { type CallArguments, callText, mapScalars } from "../../arguments.js";
import { grouped } from "../../options.js";
import { inTurn, takeStep, waiting } from "../exploits/parts.js";
import type { ExploitPlan, Suspicion } from "../exploits/script.js";
import { type StepRule, warning } from "../framework/detector.js";
import { absolute } from "../model/amounts.js";
import type { CheckedContract, ProbeCall } from "../model/checked-contract.js";
import type { ExecutedCall } from "../model/executed-call.js";
import { ExitArguments } from "../model/exit-arguments.js";
import { exitsOf } from "../model/exits.js";
import type { JudgedStep } from "../model/judged-step.js";
import { faultText, isDeclaredOverflow, isFault } from "./faults.js";

const LARGE = 10n ** 12n;
const MODEST = 10n ** 8n;
const LEDGER = BigInt(SECONDS_PER_LEDGER);
const YEAR = BigInt(days(365)) * LEDGER;
const MOST_WAITS = 2;

/** A number whose name says nothing may be a time, unless it is too great for one or tokens moved by it. */
function isMagnitude(value: unknown, name: string, { flows }: ExecutedCall): value is bigint {
  if (typeof value !== "bigint") return false;
  const meaning = meaningOf(name, "number");
  if (meaning === undefined) return absolute(value) >= 2n ** 64n || flows.some(({ change }) => change === value);
  return ["amount", "price", "rate", "weight"].includes(meaning);
}

function greatestIn(call: ExecutedCall): bigint {
  let greatest = 0n;
  for (const { name, value } of call.scalars) {
    if (isMagnitude(value, name, call) && absolute(value) > greatest) greatest = absolute(value);
  }
  return greatest;
}

/** In ledgers: none, and to just before the longest times or spans that the call was given or stored, or a month. */
function waitsFor({ checked, call }: JudgedStep): number[] {
  const { timestamp } = checked.port.now;
  const stored = call.changes.map(({ after }) => (typeof after === "bigint" ? after - timestamp : 0n));
  const given = call.scalars.map(({ name, value }) =>
    isWhole(value) && meaningOf(name, "number") === "duration" ? BigInt(value) : 0n,
  );
  const spans = [...new Set([...stored, ...given])]
    .filter((seconds) => seconds > LEDGER && seconds < 10n * YEAR)
    .sort((left, right) => (left > right ? -1 : 1));
  const waits = [...spans, YEAR / 12n].slice(0, MOST_WAITS).map((seconds) => Number((seconds - 1n) / LEDGER));
  return [0, ...waits];
}

const identityOf = (trial: ProbeCall, { port }: CheckedContract): string =>
  `${port.hasSender ? trial.sender : ""} ${callText(trial)}`;

/** Likely calls of each read and exit, for the people whom a call concerned. */
function likelyCallsAfter(call: ExecutedCall, { checked, history }: JudgedStep): ProbeCall[] {
  const { people, records } = checked;
  const involved = [...call.addresses, ...call.signers];
  const concerned = people.all.filter((person) => involved.includes(person));
  // After a call that took something out, there may rightly be nothing left to take.
  const isLeaving =
    call.receipts.length > 0 || call.changes.some((change) => change.delta < 0n && !records.isGlobal(change));
  const views = checked.functions.filter(({ isView }) => isView);
  const functions = isLeaving ? views : [...views, ...exitsOf(checked, history.calls)];
  const trials = (concerned.length > 0 ? concerned : people.all.slice(-1)).flatMap((sender) => {
    const source = new ExitArguments(checked, sender, call);
    return functions.flatMap((called) =>
      source.likely(called).map((args) => ({ function: called.name, args, sender })),
    );
  });
  return [...new Map(trials.map((trial) => [identityOf(trial, checked), trial])).values()];
}

const trapsAfter = (step: JudgedStep, wait: number, trial: ProbeCall, error?: CallError): ExploitPlan =>
  inTurn(takeStep(step), waiting(wait), (script) =>
    script.call(trial, { ending: error && isDeclaredOverflow(error) ? "same_error" : "traps" }),
  );

/** For each wait, one call of each read and exit that now works. */
export function trapSuspicions(step: JudgedStep): Suspicion[] {
  const { checked, call, afterwards } = step;
  const trials = likelyCallsAfter(call, step);
  return waitsFor(step).flatMap((wait) => {
    const working = afterwards(() => trials.filter((trial) => checked.outcomeOf(trial) === "works"), wait);
    return working
      .filter((trial, at) => working.findIndex((other) => other.function === trial.function) === at)
      .map((trial) => ({
        claim: `${callText(trial)} traps ${grouped(wait)} ledgers after ${call.function}.`,
        plan: trapsAfter(step, wait, trial),
      }));
  });
}

/** A call that traps after the step, and works if the step is made with modest numbers. */
function callBrokenBy(
  step: JudgedStep,
  modestArgs: CallArguments,
  wait: number,
): { readonly trial: ProbeCall; readonly error: CallError | undefined } | undefined {
  const { checked, call, instead, afterwards } = step;
  const works = (trial: ProbeCall): boolean => checked.outcomeOf(trial) === "works";
  // What a probe returns is a copy, and only the error itself leads to its call's line.
  const errors = new Map<string, CallError>();
  const traps = (trial: ProbeCall): boolean => {
    const outcome = checked.outcomeOf(trial);
    if (typeof outcome !== "object" || !isFault(outcome)) return false;
    errors.set(identityOf(trial, checked), outcome);
    return true;
  };
  const thoseThat = (endsSo: (trial: ProbeCall) => boolean, trials: readonly ProbeCall[]): ProbeCall[] =>
    afterwards(() => trials.filter(endsSo), wait);
  const suspects = new Set(thoseThat(traps, likelyCallsAfter(call, step)).map((trial) => trial.function));
  if (suspects.size === 0) return undefined;
  const working = instead(() => {
    const modestCall = checked.try({ function: call.function, args: modestArgs, sender: call.signers[0] }).kept;
    if (!modestCall) return [];
    const trials = likelyCallsAfter(modestCall, step).filter((trial) => suspects.has(trial.function));
    return thoseThat(works, trials);
  });
  const [trial] = working.length > 0 ? thoseThat(traps, working) : [];
  return trial && { trial, error: errors.get(identityOf(trial, checked)) };
}

export const largeInputsBreakNothing: StepRule = (step) => {
  const { checked, call, history, isPrivileged } = step;
  const greatest = greatestIn(call);
  // One that is no greater than an earlier would mostly show the same.
  const isSurpassed = (): boolean =>
    history.calls.some((earlier) => earlier.function === call.function && greatestIn(earlier) >= greatest);
  if (greatest < LARGE || isSurpassed() || !step.isDue(`large input of ${String(greatest).length >> 2}`))
    return undefined;
  const modestArgs = mapScalars(call.args, (value, name) =>
    isMagnitude(value, name, call) && absolute(value) > MODEST ? (value * MODEST) / greatest || 1n : value,
  );

  for (const wait of waitsFor(step)) {
    const { trial, error } = callBrokenBy(step, modestArgs, wait) ?? {};
    const broken = trial && checked.functionNamed(trial.function);
    if (!trial || !broken) continue;
    const when = wait > 0 ? `, ${grouped(wait)} ledgers later,` : "";
    const message = `${call.function} accepted ${greatest}, and after that${when} ${callText(trial)} ${error ? faultText(error) : "traps"}. After ${callText({ function: call.function, args: modestArgs })} it works.`;
    // An absurd number that is only the caller's own affair, or an admin's choice, is not yet harm.
    const locksPayment = call.payments.some(({ change }) => -change >= LARGE);
    const breaksForAll = !isPrivileged && !history.wasReconfigured && broken.inputs.length === 0;
    const cannotBeRefusal = broken.isView || checked.declaresErrors;
    const mayBeAdminsFault = history.wasReconfigured && (broken.inputs.length === 0 || !isPrivileged);
    const isCertain = (locksPayment || breaksForAll) && cannotBeRefusal && !mayBeAdminsFault;
    return { message, error, isCertain, plans: [trapsAfter(step, wait, trial, error)] };
  }
  return true;
};

export const readsKeepWorking: StepRule = (step) => {
  const { checked, call, isPrivileged, before } = step;
  // A read may be meant to fail once what it reads is gone, or an admin has switched it off.
  if (isPrivileged || call.changes.some(({ after }) => after === undefined || after === 0n)) return undefined;
  const views = checked.functions.filter(({ isView, inputs }) => isView && inputs.length === 0);
  for (const { name } of views) {
    const errorOfRead = (): CallError | undefined => checked.read(name).error;
    const error = errorOfRead();
    if (isFault(error) && before(errorOfRead) === undefined)
      return {
        ...warning(
          `${name}() worked before ${call.function}, and now fails: ${error.message}`,
          trapsAfter(step, 0, { function: name, args: {}, sender: call.signers[0] }, error),
        ),
        error,
      };
  }
  return views.length > 0 ? true : undefined;
};
