// One result for a contract, from all the reports of the group that it ran in. It passes only if every one of them held.
import type { FunctionAddress } from "../../../engine/protocol/editor.js";
import type { Finding } from "../../../engine/protocol/report.js";
import { everyFinding } from "../../../engine/wording/every-finding.js";
import { warningsOf } from "../../../engine/wording/standing.js";
import { namer } from "../../../engine/wording/text.js";
import type { Attribution } from "./attribution.js";

export interface PlacedFinding {
  readonly finding: Finding;
  readonly attribution: Attribution;
  readonly place: FunctionAddress;
}

export interface ContractVerdict {
  readonly state: "passed" | "failed" | "errored";
  /** Its own, with its warnings. What several reports found is here once. */
  readonly findings: readonly PlacedFinding[];
  /** Why it does not pass, apart from those. */
  readonly reasons: readonly string[];
}

function distinctFindingsOf(reports: readonly Attribution[]): PlacedFinding[] {
  const distinct = new Map<string, PlacedFinding>();
  for (const attribution of reports) {
    for (const finding of everyFinding([...attribution.report.findings, ...warningsOf(attribution.report)])) {
      const place = attribution.placeOf(finding);
      const { kind, source, warning = false } = finding.violation;
      const key = JSON.stringify([kind, source, warning, place]);
      if (place && !distinct.has(key)) distinct.set(key, { finding, attribution, place });
    }
  }
  return [...distinct.values()];
}

function reasonsIn({ report }: Attribution): string[] {
  const show = namer(report.addresses);
  const { status } = report.outcome;
  if (status === "held") return [];
  if (status === "violated") {
    const subjects = report.findings.map(({ violation }) => show(violation.subject ?? violation.source));
    return [`It runs with a contract that has a finding: ${[...new Set(subjects)].join(", ")}`];
  }
  const doubts = report.doubts.map(({ message }) => `${show(report.suite)} is inconclusive: ${show(message)}`);
  return doubts.length > 0 ? doubts : [`${show(report.suite)} is inconclusive.`];
}

/** @param isWhole False if the group was stopped, or an error kept it from giving all its reports. */
export function verdictOn(manifest: string, reports: readonly Attribution[], isWhole: boolean): ContractVerdict {
  const findings = distinctFindingsOf(reports).filter(({ place }) => place.file === manifest);
  if (findings.some(({ finding }) => !finding.violation.warning)) return { state: "failed", findings, reasons: [] };
  const reasons = [...new Set(reports.flatMap(reasonsIn))];
  if (isWhole && !reports.some((report) => report.covers(manifest)))
    reasons.unshift("Inconclusive: set-up did not deploy it, so it was not tried.");
  return { state: isWhole && findings.length + reasons.length === 0 ? "passed" : "errored", findings, reasons };
}
