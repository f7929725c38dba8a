// The findings of each contract's last run, on the functions that they are about.
import type { ContractFindingSummary, FunctionAddress, Site } from "../../engine/protocol/editor.js";
import { ERROR, OUTDATED, remark, type FileDiagnostic, WARNING } from "../remark.js";
import type { Sources } from "../sources.js";
import type { Contracts } from "./contracts.js";

function siteOf({ file, function: name = "" }: FunctionAddress, contracts: Contracts): Site | undefined {
  return contracts.sourceAt(file)?.functions.get(name);
}

function remarkOf(
  file: string,
  finding: ContractFindingSummary,
  contracts: Contracts,
  sources: Sources,
): FileDiagnostic | [] {
  const own = siteOf({ file, function: finding.function }, contracts);
  const site = own ?? (finding.isInText ? undefined : contracts.sourceAt(file)?.fallback);
  if (!site) return [];
  // A line that has been rewritten or removed is not the one that trapped.
  const trap = finding.trap
    .filter(({ anchor }) => sources.stillHas(anchor))
    .map(({ text, anchor }) => ({ text, site: sources.locate(anchor) }));
  const steps = finding.steps.map(({ text, called }) => ({
    text,
    site: (called && siteOf(called, contracts)) ?? site,
  }));
  const message = contracts.isAsItWas(finding.code) ? finding.message : `${finding.message}\n${OUTDATED}`;
  return remark(site, finding.warning ? WARNING : ERROR, finding.source, message, [...trap, ...steps]);
}

export const contractDiagnostics = (contracts: Contracts, sources: Sources): FileDiagnostic[] =>
  [...contracts.lastRuns.values()].flatMap(({ file, findings }) =>
    findings.flatMap((finding) => remarkOf(file, finding, contracts, sources)),
  );
