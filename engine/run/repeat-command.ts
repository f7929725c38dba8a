import type { SuiteJob } from "./open-suite.js";
import { commandWordsOf } from "./targets.js";

/** The words of the command that repeats a suite's run. */
export function repeatCommand(
  { target, suite, siblings, overrides }: SuiteJob,
  seed: number,
  cases: number,
  corpus: string | undefined,
): string[] {
  const { steps, only, focus, timeout, guide } = overrides;
  const flags = {
    // The suites that Squall writes for the same contracts leave functions to each other.
    suite: siblings.length > 1 && target.kind === "suite" ? suite : undefined,
    seed,
    cases,
    steps: typeof steps === "object" ? steps.join("..=") : steps,
    auth: overrides.chain?.auth as string | undefined,
    only,
    focus,
    timeout,
    corpus,
  };
  const words = Object.entries(flags).flatMap(([name, value]) =>
    [value ?? []].flat().flatMap((it) => [`--${name}`, String(it)]),
  );
  return [
    "squall",
    ...commandWordsOf(target),
    ...words,
    ...(guide === undefined ? [] : [guide ? "--guide" : "--no-guide"]),
  ];
}
