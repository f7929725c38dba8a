import { parseRepro } from "../../repro/parse.js";
import type { Finding, ReplayedOn } from "../../protocol/report.js";
import { printRepro } from "../../repro/print.js";
import type { ReportTerms } from "../../wording/text.js";
import type { SuiteBasis } from "./basis/basis.js";
import { pathFrom } from "./repro-file.js";
import { withSteps } from "./with-steps.js";

/** A finding as the text of a repro that is to lie at `path`. */
export function reproText(report: ReplayedOn & Partial<ReportTerms>, finding: Finding, path: string): string {
  const playedOn = finding.replayed_on ?? report;
  return printRepro({ ...playedOn, addresses: report.addresses }, withSteps(finding), pathFrom(path, playedOn.file));
}

/** A finding with the record of what it was found on. */
export function withBasis(finding: Finding, playedOn: ReplayedOn, basis: SuiteBasis): Finding {
  return { ...finding, test: basis.test, found_on: basis.of(parseRepro(printRepro(playedOn, finding, ""))).digests };
}
