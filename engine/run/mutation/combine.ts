import { type Mutant, MUTANT_STATUSES, type MutantSite } from "../../protocol/mutation.js";
import type { SuiteResult } from "./mutate-suite.js";

const rankOf = ({ status }: SuiteResult): number => MUTANT_STATUSES.indexOf(status);

/**
 * A mutant that any suite kills is killed.
 * @param results By the places of the suites that tried it.
 */
export function combined(site: MutantSite, results: ReadonlyMap<number, SuiteResult>): Mutant {
  const [suite, { status, reason, differences, log }] = [...results].reduce((best, it) =>
    rankOf(it[1]) < rankOf(best[1]) ? it : best,
  );
  const reached = [...new Set([...results.values()].flatMap(({ functions }) => functions))].sort();
  const killers = [...results].flatMap(([at, result]) => result.killers.map((killer) => ({ suite: at, ...killer })));
  return {
    ...site,
    functions: reached.length > 0 ? reached : site.functions,
    status,
    reason,
    ...(status === "killed" && { killed_by: killers }),
    ...(status === "survived" && { suite, differences, log }),
  };
}
