// What the language server is told of a contract's run.
import { isDeepStrictEqual } from "node:util";
import type {
  CodeDigests,
  ContractFindingSummary,
  ContractSummary,
  SavedContract,
} from "../../../engine/protocol/editor.js";
import { namer } from "../../../engine/wording/text.js";
import type { Snapshot } from "../../places.js";
import { MOST_STEPS_LISTED, stepLabel, trapLinesOf } from "../../summaries.js";
import type { Attribution } from "./attribution.js";
import { ratesOf } from "./rates.js";
import type { ContractVerdict, PlacedFinding } from "./verdict.js";

export interface ContractRun {
  readonly contract: SavedContract;
  readonly code: CodeDigests;
  readonly reports: readonly Attribution[];
  readonly verdict: ContractVerdict;
  /** False if it was stopped, or ended in an error. */
  readonly isWhole: boolean;
}

function summariseFinding(
  placed: PlacedFinding,
  { contract, code }: ContractRun,
  snapshot: Pick<Snapshot, "anchor">,
): ContractFindingSummary {
  const { finding, attribution, place } = placed;
  const { kind, source, subject, warning, message } = finding.violation;
  const show = namer(attribution.report.addresses);
  const isInText = contract.functions.some(({ name }) => name === place.function);
  const { test } = finding;
  const lines = message.split("\n");
  const where = isInText || subject === undefined ? "" : ` in ${subject}`;
  lines[0] = `${kind === "invariant" ? "invariant" : "handler"} "${source}"${where}: ${lines[0] ?? ""}`;
  if (test !== undefined) lines.push(`It began from the state that the test ${test} left.`);
  return {
    source,
    warning,
    function: place.function,
    isInText,
    message: lines.map(show).join("\n"),
    code,
    trap: trapLinesOf(finding).flatMap(({ text, location }) => {
      const anchor = snapshot.anchor(location);
      return anchor ? { text, anchor } : [];
    }),
    steps: finding.log.steps
      .slice(-MOST_STEPS_LISTED)
      .map((step) => ({ text: stepLabel(step, attribution.report), called: attribution.functionOf(step.handler) })),
  };
}

export function summariseContract(
  run: ContractRun,
  snapshot: Pick<Snapshot, "anchor">,
  earlier: ContractSummary | undefined,
): ContractSummary {
  const { contract, code, reports, verdict, isWhole } = run;
  const findings = verdict.findings.map((placed) => summariseFinding(placed, run, snapshot));
  // A run that was cut short, or that came to no verdict on the same code, does not show that a finding is gone.
  const stands = (old: ContractFindingSummary): boolean =>
    !findings.some((it) => it.source === old.source && it.function === old.function) &&
    (!isWhole || (verdict.state !== "passed" && !old.warning && isDeepStrictEqual(old.code, code)));
  return {
    file: contract.file,
    code,
    rates: ratesOf(contract.file, reports),
    findings: [...findings, ...(earlier?.findings.filter(stands) ?? [])],
  };
}
