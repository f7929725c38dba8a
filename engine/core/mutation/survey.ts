// Plays cases on code that behaves as the original does, and notes where each mutant would first have mattered.
import { identityOf } from "../chain/participant.js";
import type { Trace, Tracer } from "../chain/tracer.js";
import { type ScriptedStep, valuesOf } from "../guide/script.js";
import type { Chosen } from "../search/chooser.js";
import { Playthrough } from "../search/playthrough.js";
import type { Suite } from "../suite/suite.js";
import { WAIT } from "../time/wait.js";
import { type MutationCase, stepsOf } from "./case-steps.js";

/** What one traced call did to a mutant. */
export interface Contact {
  readonly mutant: string;
  /** The exported function through which the call came to it. */
  readonly function: string;
  /** Whether the mutant would have worked out another value there. */
  readonly infects: boolean;
}

export type ContactReader = (trace: Trace) => readonly Contact[];

/** The first step of a case that infects a mutant, or else the first that reaches it. */
export interface Encounter {
  readonly step: number;
  readonly infects: boolean;
  /** Whether a call of the handler's did so, and not a read for its arguments or for an invariant. */
  readonly isInCall: boolean;
  /** Whether some call that succeeded reached it and was not infected. */
  readonly wasPassed: boolean;
}

export interface SurveyedCase extends MutationCase {
  readonly steps: readonly { readonly scripted: ScriptedStep | undefined; readonly succeeded: boolean }[];
  readonly encounters: ReadonlyMap<string, Encounter>;
}

export interface Survey {
  readonly cases: SurveyedCase[];
  /** For each mutant, the exported functions through which it was reached. */
  readonly functions: Map<string, Set<string>>;
}

export const emptySurvey = (): Survey => ({ cases: [], functions: new Map() });

export function noteFunctions({ functions }: Survey, contacts: readonly Pick<Contact, "mutant" | "function">[]): void {
  for (const { mutant, function: name } of contacts)
    functions.set(mutant, (functions.get(mutant) ?? new Set<string>()).add(name));
}

function scriptedOf({ step, gapChoices, given }: Chosen): ScriptedStep | undefined {
  const { bias } = step.entropy;
  if (step.handler === WAIT || bias === undefined) return undefined;
  const args = valuesOf(step.draw?.choices ?? []);
  return {
    handler: step.handler.name,
    actor: identityOf(step.actor).name,
    bias,
    gap: valuesOf(gapChoices),
    args,
    ...(given && { given }),
  };
}

/** What some calls reached. A call that looks like one of `seen` is passed over. */
export function contactsOf(tracer: Tracer, read: ContactReader, seen?: Set<number>): Contact[] {
  return tracer.close().flatMap(({ path }, call) => {
    if (seen?.has(path)) return [];
    seen?.add(path);
    return read(tracer.trace(call));
  });
}

/** @param withChecks Invariants are slow and read much the same in any case, so only some cases run them. */
export function* surveyCase(
  suite: Suite,
  seed: number,
  surveyed: MutationCase,
  withChecks: boolean,
  read: ContactReader,
  survey: Survey,
): Generator<void> {
  const tracer = suite.tracer as Tracer;
  const play = new Playthrough(suite);
  const steps: SurveyedCase["steps"][number][] = [];
  const encounters = new Map<string, Encounter>();
  const seenReads = new Set<number>();
  const note = (contacts: readonly Contact[], isInCall: boolean, succeeded: boolean): void => {
    noteFunctions(survey, contacts);
    const infected = new Set(contacts.filter(({ infects }) => infects).map(({ mutant }) => mutant));
    for (const { mutant } of contacts) {
      const infects = infected.has(mutant);
      const earlier = encounters.get(mutant);
      const wasPassed = (earlier?.wasPassed ?? false) || (succeeded && !infects);
      const isFirst = !earlier || (infects && !earlier.infects);
      encounters.set(
        mutant,
        isFirst ? { step: steps.length, infects, isInCall, wasPassed } : { ...earlier, wasPassed },
      );
    }
  };
  tracer.open();
  for (const chosen of stepsOf(suite, play, seed, surveyed)) {
    const forArguments = contactsOf(tracer, read, seenReads);
    tracer.open();
    const succeeded = play.perform(chosen.step, chosen.offer).outcome.kind === "success";
    note(contactsOf(tracer, read), true, succeeded);
    note(forArguments, false, true);
    tracer.open();
    if (withChecks) for (const invariant of suite.invariants) if (invariant.selected) play.check(invariant);
    note(contactsOf(tracer, read, seenReads), false, true);
    steps.push({ scripted: scriptedOf(chosen), succeeded });
    yield;
    tracer.open();
  }
  tracer.close();
  survey.cases.push({ ...surveyed, steps, encounters });
}
