// Turns rules about one step into a suite's invariants.
import {
  addressOf,
  checkOptions,
  Concern,
  type Contract,
  functionsOf,
  nameOf,
  type SuiteContext,
  SuiteError,
} from "../../index.js";
import { suiteContext } from "../options.js";
import { type CheckOptions, checkOptionsSchema } from "./options.js";
import { type Situation, situationOf } from "./situation.js";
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
  /** Why a run may have had no step for it to judge. */
  readonly undecided: string;
  readonly costly?: boolean;
}

export const finding = (message: string): Remark => ({ message, isCertain: true });
export const warning = (message: string): Remark => ({ message, isCertain: false });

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

  for (const { name, rules, undecided, costly } of checks) {
    invariant(
      name,
      (observation) => {
        const [situation] = checked.flatMap((subject) => situationOf(subject, observation) ?? []);
        if (!situation || accept.includes(situation.move.function)) return undefined;
        const about = `${nameOf(situation.subject.contract)}.${situation.move.function}`;
        if (observation.isKnown(about)) return undefined;
        const results = rules.map((rule) => rule(situation));
        const remarks = results.filter((result) => typeof result === "object");
        const worst = remarks.find(({ isCertain }) => isCertain) ?? remarks[0];
        if (!worst) return results.find((result) => result === true);
        const advice = `If that is meant, give ${pack} accept: ["${situation.move.function}"] in the suite. \`squall init\` writes one.`;
        throw new Concern(about, `${worst.message}\n${advice}`, { warning: !worst.isCertain });
      },
      { undecided, optional: true, costly },
    );
  }
}
