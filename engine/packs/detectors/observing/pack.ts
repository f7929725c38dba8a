// Turns rules about one step into a suite's invariants.
import {
  addressOf,
  type Call,
  checkOptions,
  Concern,
  type Contract,
  functionsOf,
  Inconclusive,
  type LoggedStep,
  nameOf,
  type Observation,
  type SuiteContext,
  SuiteError,
} from "../../../chains/soroban/index.js";
import { suiteContext } from "../../options.js";
import { type CheckOptions, checkOptionsSchema } from "./options.js";
import type { Past } from "./past.js";
import { changesOf, digestOf, type Situation, situationOf } from "./situation.js";
import { Subject } from "./subject.js";

export interface Remark {
  readonly message: string;
  /** False makes it a warning. */
  readonly isCertain: boolean;
}

/** It gives true for a step that passed, and nothing for one that it has no bearing on. */
export type Rule = (situation: Situation) => Remark | true | undefined;

export interface Check {
  readonly name: string;
  readonly rules: readonly Rule[];
  /** For a step whose last call, to the subject, was refused. */
  readonly refusalRule?: (subject: Subject, call: Call, past: Past) => Remark | undefined;
  /** Why a run may have had no step for it to judge. */
  readonly undecided: string;
  readonly costly?: boolean;
}

export const finding = (message: string): Remark => ({ message, isCertain: true });
export const warning = (message: string): Remark => ({ message, isCertain: false });

interface Hearing {
  readonly subject: Subject;
  readonly function: string;
  readonly judge: () => ReturnType<Rule>[];
}

function hearingOf(
  subject: Subject,
  observation: Observation,
  { rules, refusalRule }: Pick<Check, "rules" | "refusalRule">,
): Hearing | undefined {
  const situation = situationOf(subject, observation);
  if (situation) return { subject, function: situation.move.function, judge: () => rules.map((it) => it(situation)) };
  const { step } = observation;
  const call = step?.calls.at(-1);
  if (!refusalRule || !step || !call?.error || call.contract !== subject.address) return undefined;
  const { past } = digestOf(subject, step, observation);
  return { subject, function: call.function, judge: () => [refusalRule(subject, call, past)] };
}

/** One of several calls cannot be tried again from the state before the step, which is how the checks judge it. */
function requireOneChange(step: LoggedStep | undefined, subjects: readonly Subject[], accept: readonly string[]): void {
  const calls = step ? changesOf(step) : [];
  const isChecked = (call: Call): boolean =>
    subjects.some(({ address }) => address === call.contract) && !accept.includes(call.function);
  const unjudged = calls.length > 1 ? calls.find(isChecked) : undefined;
  if (!step || !unjudged) return;
  const what = `${nameOf(unjudged.contract)}.${unjudged.function}`;
  throw new Inconclusive(
    `handler "${step.handler}" changes the state by several calls, so ${what} was not judged there. Give each call a handler of its own.`,
  );
}

/** Packs that are told the same share their work. */
const subjects = new WeakMap<object, Map<string, Subject>>();

export function declareChecks(
  pack: string,
  context: SuiteContext,
  options: CheckOptions,
  checks: readonly Check[],
  isFit?: (subject: Subject) => void,
): void {
  const { world, invariant } = checkOptions(suiteContext, context, pack);
  const { contracts, accept, ...cast } = checkOptions(checkOptionsSchema, options, pack);
  const key = JSON.stringify([cast.actors, cast.admins, cast.tokens].map((list) => list.map(addressOf)));
  const checked = contracts.map((contract) => {
    const known = subjects.get(contract) ?? new Map<string, Subject>();
    const subject = known.get(key) ?? new Subject(world, contract as Contract, cast);
    subjects.set(contract, known.set(key, subject));
    isFit?.(subject);
    return subject;
  });
  const unknown = accept.find(
    (name) => !contracts.some((contract) => functionsOf(contract).some((it) => it.name === name)),
  );
  if (unknown !== undefined)
    throw new SuiteError(`${pack}: \`accept\` has "${unknown}", and no contract has such a function`);

  for (const { name, undecided, costly, ...check } of checks) {
    invariant(
      name,
      (observation) => {
        const [hearing] = checked.flatMap((subject) => hearingOf(subject, observation, check) ?? []);
        requireOneChange(observation.step, checked, accept);
        if (!hearing || accept.includes(hearing.function)) return undefined;
        const about = `${nameOf(hearing.subject.contract)}.${hearing.function}`;
        if (observation.isKnown(about)) return undefined;
        const results = hearing.judge();
        const remarks = results.filter((result) => typeof result === "object");
        const worst = remarks.find(({ isCertain }) => isCertain) ?? remarks[0];
        if (!worst) return results.find((result) => result === true);
        const advice = `If that is meant, give ${pack} accept: ["${hearing.function}"] in the suite. \`squall init\` writes one.`;
        throw new Concern(about, `${worst.message}\n${advice}`, { warning: !worst.isCertain });
      },
      { undecided, optional: true, costly },
    );
  }
}
