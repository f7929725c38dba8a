// What the suites of one set of contracts have reached and found so far in a run.
import type { Feature } from "../../core/guide/features.js";
import { isSameViolation } from "../../core/verdict/judgement.js";
import type { Finding, Report } from "../../protocol/report.js";
import type { SuiteJob } from "../open-suite.js";
import type { Corpus } from "../../core/guide/corpus.js";

export class SuiteGroup {
  /** For each suite that has been searched: whether it reached a feature. */
  readonly reaches: ((feature: Feature) => boolean)[] = [];
  private readonly reports: Pick<Report, "suite" | "findings" | "warnings" | "accepted">[] = [];

  /** What the saved files of one suite accept goes for the later ones too. */
  get accepted(): Finding[] {
    return this.reports.flatMap(({ accepted = [] }) => accepted);
  }

  add(report: Report, corpus: Corpus | undefined): void {
    if (corpus) this.reaches.push((feature) => corpus.has(feature));
    this.reports.push(report);
  }

  /** One bug mostly shows from every state, and need be told and saved only once. */
  readonly marked = (finding: Finding): Finding => {
    const isAlike = (other: Finding): boolean =>
      isSameViolation(other, finding) && other.violation.warning === finding.violation.warning;
    const earlier = this.reports.find(({ findings, warnings }) => [...findings, ...warnings].some(isAlike));
    return earlier ? { ...finding, same_as: earlier.suite } : finding;
  };
}

export class SuiteGroups {
  private readonly groups = new Map<string, SuiteGroup>();

  /** Undefined for a suite that stands alone. */
  of({ target, siblings }: SuiteJob): SuiteGroup | undefined {
    if (target.kind === "suite" || siblings.length < 2) return undefined;
    const group = this.groups.get(target.file) ?? new SuiteGroup();
    this.groups.set(target.file, group);
    return group;
  }
}
