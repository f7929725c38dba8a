import { SuiteError } from "../../core/errors.js";
import type { Finding } from "../../protocol/report.js";

/** As a repro, a check's finding would be an empty sequence, which passes. */
export function withSteps(finding: Finding): Finding {
  if (!finding.evidence) return finding;
  const { source } = finding.violation;
  throw new SuiteError(
    `"${source}" is a check, whose finding has no steps to replay or export. Run it again instead.`,
    null,
  );
}
