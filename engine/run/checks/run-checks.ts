// Has one worker run a suite's checks, and tells of each as it ends.
import type { CheckResult } from "../../core/checks/verdict.js";
import type { Outline } from "../../core/suite/outline.js";
import type { RunContext } from "../run-suite.js";
import { Dismissed } from "../worker-process.js";

/** Neighbours that are concurrent go together. */
function batchesOf(checks: Outline["checks"]): string[][] {
  const batches: string[][] = [];
  checks.forEach(({ name, concurrent }, at) => {
    if (concurrent && checks[at - 1]?.concurrent) batches.at(-1)?.push(name);
    else batches.push([name]);
  });
  return batches;
}

/** After an interruption, some have no result. */
export async function runChecks(
  outline: Outline,
  seed: number,
  { pool, signal, emit }: RunContext,
): Promise<CheckResult[]> {
  const checks = outline.checks.filter(({ selected }) => selected);
  const started = performance.now();
  const results: CheckResult[] = [];
  if (checks.length === 0) return results;
  try {
    for (const names of batchesOf(checks)) {
      if (signal.aborted) break;
      emit({
        type: "progress",
        cases: 0,
        steps: 0,
        stepsPerSecond: 0,
        shrinking: 0,
        seconds: (performance.now() - started) / 1000,
        done: results.length / checks.length,
        violations: results.filter(({ status }) => status === "violated").length,
        checking: names.join(", "),
      });
      const ended = await pool.first.ask("check", { seed, names });
      results.push(...ended);
      for (const finding of ended.flatMap(({ findings }) => findings))
        if (!finding.violation.warning) emit({ type: "finding", finding });
    }
    for (const fault of await pool.first.ask("endChecks", {}))
      emit({ type: "output", text: `A check's clean-up failed: ${fault}\n` });
  } catch (fault) {
    if (!(fault instanceof Dismissed)) throw fault;
  }
  return results;
}
