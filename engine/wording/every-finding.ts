import type { Finding } from "../protocol/report.js";

/** These findings, each followed by those that are listed under it for having the same cause. */
export const everyFinding = (findings: readonly Finding[]): Finding[] =>
  findings.flatMap((finding) => [finding, ...(finding.same_cause ?? [])]);

/** As they were before they were grouped. */
export const ungrouped = (findings: readonly Finding[]): Finding[] =>
  everyFinding(findings).map((finding) => (finding.same_cause ? { ...finding, same_cause: undefined } : finding));
