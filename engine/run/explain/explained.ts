// A worker describes something once to learn which second builds would explain it, and again with those.
import type { SecondBuild, WithNeeds } from "../../contract/explainer.js";
import type { ExplainedSample } from "../../core/search/trap-samples.js";
import type { Tally } from "../../core/search/tally.js";
import { Dismissed, type WorkerProcess } from "../worker-process.js";
import type { CodeUsed, SecondBuilds } from "./second-builds.js";

const EXPLANATORY_FIELDS = new Set(["trap", "logs", "logs_before", "prints"]);

const unexplained = (result: unknown): string =>
  JSON.stringify(result, (key, value: unknown) => {
    if (EXPLANATORY_FIELDS.has(key)) return undefined;
    return typeof value === "bigint" ? String(value) : value;
  });

/** The first description stands unless the second only adds to it, which in a nondeterministic suite it may not. */
export async function explained<T>(
  first: WithNeeds<T>,
  describeAgain: (builds: readonly SecondBuild[]) => Promise<WithNeeds<T>>,
  secondBuilds: SecondBuilds,
  used: CodeUsed,
): Promise<T> {
  const builds = await secondBuilds.meeting(first.needs, used);
  if (builds.length === 0) return first.result;
  try {
    const { result } = await describeAgain(builds);
    return unexplained(result) === unexplained(first.result) ? result : first.result;
  } catch (error) {
    if (error instanceof Dismissed) return first.result;
    throw error;
  }
}

/** For the table of refusals: the lines of the traps that each worker has kept. */
export async function explainTraps(
  workers: readonly WorkerProcess[],
  { handlers }: Tally,
  secondBuilds: SecondBuilds,
  used: CodeUsed,
): Promise<ExplainedSample[]> {
  if (![...handlers.values()].some(({ traps }) => traps.size > 0)) return [];
  const askAll = (builds: readonly SecondBuild[]): Promise<WithNeeds<ExplainedSample[]>[]> =>
    Promise.all(workers.map((worker) => worker.ask("explainTraps", { builds })));
  const first = await askAll([]);
  const needs = first.flatMap((it) => it.needs).filter(({ isForTrap }) => isForTrap);
  const builds = await secondBuilds.meeting(needs, used);
  return (builds.length > 0 ? await askAll(builds) : first).flatMap(({ result }) => result);
}
