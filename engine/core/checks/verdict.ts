// Checks take their place in a verdict among the invariants.
import type { Doubt, Evidence, Finding, InvariantReport } from "../../protocol/report.js";
import type { Outline } from "../suite/outline.js";
import type { CheckStatus } from "./declarations.js";

export interface CheckResult {
  readonly name: string;
  readonly status: CheckStatus;
  readonly decisions: number;
  /** The most that one `forAll` of it drew. */
  readonly cases: number;
  /** With its warnings. */
  readonly findings: readonly Finding[];
  readonly doubts: readonly string[];
  readonly skips: readonly string[];
  readonly evidence: readonly Evidence[];
}

export function describeChecks({ checks }: Outline, results: readonly CheckResult[]): InvariantReport[] {
  return checks.map(({ name, source, location, selected }) => {
    const result = results.find((it) => it.name === name);
    return {
      name,
      kind: "check",
      status: result?.status ?? (selected ? "inconclusive" : "skipped"),
      why_skipped: result?.skips.join("; ") || undefined,
      checks: result?.decisions ?? 0,
      source,
      location,
      evidence: result && [...result.evidence],
    };
  });
}

export const doubtsOfChecks = (results: readonly CheckResult[]): Doubt[] =>
  results.flatMap(({ name: source, doubts }) =>
    doubts.map((reason): Doubt => ({
      kind: "check_undecided",
      source,
      message: `check "${source}" is inconclusive: ${reason}`,
    })),
  );
