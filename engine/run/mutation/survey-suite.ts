// Learns, on all the workers, which of a suite's sequences reach each mutant.
import type { Corpus } from "../../core/guide/corpus.js";
import { firstSurvey, type Meeting, meetingsOf, secondSurvey } from "../../core/mutation/case-plans.js";
import type { MutationCase } from "../../core/mutation/case-steps.js";
import { emptySurvey, noteFunctions, type Survey } from "../../core/mutation/survey.js";
import type { RunContext, SearchedSuite } from "../run-suite.js";
import { shareOut } from "./share-out.js";

export interface SuiteSurvey {
  readonly meetings: ReadonlyMap<string, readonly Meeting[]>;
  readonly functions: Survey["functions"];
  /** The mutants that would have changed a value during set-up. */
  readonly inSetUp: ReadonlySet<string>;
}

const CASES_IN_A_TASK = 4;

/** The workers must have just opened the suite. */
export async function surveySuite(
  { report: { seed }, opened, corpus }: SearchedSuite,
  hashes: readonly string[],
  { pool, signal }: RunContext,
  onProgress: (done: number, total: number) => void,
): Promise<SuiteSurvey> {
  const [ofSetUp = []] = await Promise.all(pool.workers.map((worker) => worker.ask("watchMutants", { hashes })));
  const whole = emptySurvey();
  noteFunctions(whole, ofSetUp);
  const play = async (all: readonly MutationCase[]): Promise<void> => {
    const total = whole.cases.length + all.length;
    const tasks = Array.from({ length: Math.ceil(all.length / CASES_IN_A_TASK) }, (_, at) =>
      all.slice(at * CASES_IN_A_TASK, (at + 1) * CASES_IN_A_TASK),
    );
    await shareOut(tasks, pool, signal, async (cases, worker) => {
      const part = (await worker.ask("survey", { seed, cases })) ?? emptySurvey();
      whole.cases.push(...part.cases);
      noteFunctions(
        whole,
        [...part.functions].flatMap(([mutant, names]) => [...names].map((name) => ({ mutant, function: name }))),
      );
      onProgress(whole.cases.length, total);
    });
    whole.cases.sort((left, right) => left.index - right.index);
  };
  await play(firstSurvey(corpus as Corpus, opened.outline.sequences));
  await play(secondSurvey(meetingsOf(whole.cases), seed, whole.cases.length));
  const inSetUp = new Set(ofSetUp.filter(({ infects }) => infects).map(({ mutant }) => mutant));
  return { meetings: meetingsOf(whole.cases), functions: whole.functions, inSetUp };
}
