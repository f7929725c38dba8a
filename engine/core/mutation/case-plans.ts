// Which cases are surveyed, and which of them each mutant meets. None of it depends on the workers or on a shard.
import type { Random } from "fast-check";
import type { Corpus } from "../guide/corpus.js";
import { featureOf } from "../guide/features.js";
import type { CasePlan, Script, ScriptedStep } from "../guide/script.js";
import { vary } from "../guide/variations.js";
import { pick, randomFrom } from "../values/random.js";
import type { MutationCase } from "./case-steps.js";
import type { Encounter, SurveyedCase } from "./survey.js";

const FRESH_CASES = 32;
const MOST_LEADS = 256;
/** For the mutants that were reached and never infected. */
const REDRAWS_FOR_A_MUTANT = 2;
const MOST_REDRAWS = 256;
/** How many steps follow those that a case was planned for, for a fault to show in. */
const STEPS_AFTER = 6;
/** A handler that reaches the mutant is taken so many times as often. */
const FAVOUR = 4;
const MOST_KEPT_CASES = 24;

const numbered = (cases: readonly Omit<MutationCase, "index">[], first: number): MutationCase[] =>
  cases.map((it, at) => ({ ...it, index: first + at }));

const exactly = (steps: Script): Omit<MutationCase, "index"> => ({
  plan: { steps, isTrial: true },
  length: steps.length,
});

/** So many of the first cases have their invariants traced too. */
export const casesWithChecks = (sequences: number): number => sequences + FRESH_CASES / 2;

/** The suite's own sequences, some fresh cases, and all that the search kept. */
export function firstSurvey(corpus: Corpus, sequences: number): MutationCase[] {
  const { reaching, refused, leads } = corpus.kept();
  return numbered(
    [
      ...Array.from({ length: sequences + FRESH_CASES }, () => ({})),
      ...reaching.map((steps) => ({ plan: { steps, isTrial: true } })),
      ...[...refused, ...leads.slice(0, MOST_LEADS)].map(exactly),
    ],
    0,
  );
}

/** One case's encounter with one mutant. */
export interface Meeting extends Encounter {
  readonly surveyed: SurveyedCase;
}

/** For each mutant, in the order of the cases. */
export function meetingsOf(cases: readonly SurveyedCase[]): Map<string, Meeting[]> {
  const meetings = new Map<string, Meeting[]>();
  for (const surveyed of cases) {
    for (const [mutant, encounter] of surveyed.encounters) {
      if (!meetings.has(mutant)) meetings.set(mutant, []);
      meetings.get(mutant)?.push({ ...encounter, surveyed });
    }
  }
  return meetings;
}

/** The steps that led to the meeting, without those that were refused on the way. */
const scriptTo = ({ surveyed, step }: Meeting): Script =>
  surveyed.steps
    .slice(0, step + 1)
    .flatMap(({ scripted, succeeded }, at) => (scripted && (succeeded || at === step) ? scripted : []));

function withLastRedrawn(script: Script, random: Random): Script {
  const last = script.at(-1) as ScriptedStep;
  const redrawn = last.given && { given: { ...last.given, redrawn: random.nextInt(1, script.length + 16) } };
  return script.with(-1, { ...last, args: last.args.slice(0, random.nextInt(0, last.args.length)), ...redrawn });
}

/** Cases that come again, with other arguments, to the mutants that no case has infected. */
export function secondSurvey(
  meetings: ReadonlyMap<string, readonly Meeting[]>,
  seed: number,
  first: number,
): MutationCase[] {
  const random = randomFrom(seed, -3);
  const uninfected = [...meetings.values()]
    .filter((own) => !own.some(({ infects }) => infects))
    .map((own) =>
      own
        .filter(({ isInCall }) => isInCall)
        .map(scriptTo)
        .filter((script) => script.length > 0),
    )
    .filter((scripts) => scripts.length > 0);
  const rounds = Array.from({ length: REDRAWS_FOR_A_MUTANT }, () => uninfected).flat();
  return numbered(
    rounds.slice(0, MOST_REDRAWS).map((scripts) => exactly(withLastRedrawn(pick(scripts, random), random))),
    first,
  );
}

/** A case that is known to infect a mutant. */
export interface KeptCase extends MutationCase, Pick<Encounter, "step" | "isInCall"> {
  /** Whether the original's step succeeded there. */
  readonly succeeded: boolean;
}

/** What a worker needs to try one mutant. */
export interface Assignment {
  readonly kept: readonly KeptCase[];
  /** The ways to the mutant from which its own search begins. */
  readonly scripts: readonly Script[];
  /** Whether some call that reached it would have gone just as it did. */
  readonly wasPassed: boolean;
}

/** Handlers take turns, and within each the cases come from the soonest infected. One in three is from further on. */
function inTurn(meetings: readonly Meeting[]): Meeting[] {
  const queues = new Map<string, Meeting[]>();
  for (const meeting of meetings.toSorted(
    (left, right) => Number(right.isInCall) - Number(left.isInCall) || left.step - right.step,
  )) {
    const { scripted, succeeded } = meeting.surveyed.steps[meeting.step] ?? {};
    const key = JSON.stringify([meeting.isInCall && scripted?.handler, succeeded]);
    queues.set(key, [...(queues.get(key) ?? []), meeting]);
  }
  const ordered: Meeting[] = [];
  for (let round = 1; ordered.length < Math.min(meetings.length, MOST_KEPT_CASES); round++)
    for (const queue of queues.values())
      ordered.push(...queue.splice(round % 3 === 0 ? Math.floor(queue.length / 2) : 0, 1));
  return ordered.slice(0, MOST_KEPT_CASES);
}

export function assignmentOf(meetings: readonly Meeting[]): Assignment {
  const chosen = inTurn(meetings.filter(({ infects }) => infects));
  return {
    kept: chosen.map(({ surveyed: { index, plan, steps }, step, isInCall }) => ({
      index,
      plan,
      length: step + 1 + STEPS_AFTER,
      step,
      isInCall,
      succeeded: steps[step]?.succeeded ?? false,
    })),
    scripts: chosen.map(scriptTo).filter((script) => script.length > 0),
    wasPassed: meetings.some(({ wasPassed }) => wasPassed),
  };
}

/** What the last step meets was mostly made by the one before it. */
const withSecondLastRedrawn = (script: Script, random: Random): Script =>
  script.length > 1
    ? [...withLastRedrawn(script.slice(0, -1), random), ...script.slice(-1)]
    : withLastRedrawn(script, random);

const VARIATIONS: readonly ((script: Script, random: Random, another: () => Script) => CasePlan["steps"])[] = [
  withLastRedrawn,
  withSecondLastRedrawn,
  (script, random, another) => vary(script, random, another).steps,
];

/** The cases of one mutant's own search, without end. With no way to it known, they are fresh ones. */
export function* aimedCases(
  mutant: string,
  scripts: readonly Script[],
  seed: number,
  first: number,
): Generator<MutationCase> {
  const random = randomFrom(seed, featureOf(mutant), -4);
  const favour = new Map(scripts.map((script) => [script.at(-1)?.handler ?? "", FAVOUR]));
  const another = (): Script => pick(scripts, random);
  for (;;) {
    const index = first + random.nextInt(0, 2 ** 30);
    if (scripts.length === 0) yield { index };
    else {
      const steps = pick(VARIATIONS, random)(another(), random, another);
      yield { index, plan: { steps, isTrial: false, favour }, length: steps.length + STEPS_AFTER };
    }
  }
}
