import picocolors from "picocolors";
import xmlbuilder, { type XMLElement } from "xmlbuilder";
import type { Finding, Report } from "../protocol/report.js";
import { namer } from "../wording/text.js";
import { findingText } from "../terminal/finding-text.js";
import { problemLines } from "../terminal/replay-text.js";

interface TestCase {
  readonly name: string;
  readonly findings?: readonly Finding[];
  /** Why it is inconclusive. That is an error, as CI shows a skipped test in green. */
  readonly doubt?: string;
  readonly skipped?: boolean;
}

function casesOf({ invariants, handlers, findings, doubts, replays, outcome }: Report): TestCase[] {
  const of = (name: string, isInvariant: boolean): Finding[] =>
    findings.filter(({ violation }) => violation.source === name && (violation.kind === "invariant") === isInvariant);
  const doubtOf = (name: string, kind: string): string | undefined =>
    doubts.find((it) => it.source === name && it.kind === kind)?.message;
  const cases: TestCase[] = [
    ...invariants.map(({ name, status, kind = "invariant" }) => ({
      name: `${kind} ${name}`,
      findings: of(name, true),
      doubt:
        status === "inconclusive"
          ? (doubtOf(name, `${kind}_undecided`) ?? doubts[0]?.message ?? "inconclusive")
          : undefined,
      skipped: status === "skipped",
    })),
    ...handlers.map(({ name, calls }) => ({
      name: `handler ${name}`,
      findings: of(name, false),
      doubt: doubtOf(name, "handler_never_succeeded"),
      skipped: calls === 0,
    })),
    ...replays.map((it) => ({
      name: `replay ${it.file}`,
      findings: it.findings,
      doubt: it.status === "stale" ? problemLines(it).join("; ") : undefined,
    })),
  ];
  const isExplained = outcome.status !== "inconclusive" || cases.some(({ doubt }) => doubt !== undefined);
  return isExplained
    ? cases
    : [...cases, { name: "run", doubt: doubts.map(({ message }) => message).join("; ") || "inconclusive" }];
}

function addSuite(root: XMLElement, report: Report): void {
  const [show, cases] = [namer(report.addresses), casesOf(report)];
  const failures = cases.filter(({ findings }) => findings?.length);
  const errors = cases.filter((it) => it.doubt !== undefined && !failures.includes(it));
  const suite = root.ele("testsuite", {
    name: show(report.suite),
    file: show(report.file),
    tests: cases.length,
    failures: failures.length,
    errors: errors.length,
    skipped: cases.filter((it) => it.skipped && !failures.includes(it) && !errors.includes(it)).length,
    time: report.timing.seconds.toFixed(3),
  });
  suite.ele("properties").ele("property", { name: "seed", value: report.seed });
  for (const it of cases) {
    const element = suite.ele("testcase", { name: show(it.name), classname: show(report.suite) });
    const [first] = it.findings ?? [];
    const details = it.findings
      ?.map((finding) => findingText(finding, report.addresses, picocolors.createColors(false)))
      .join("\n");
    if (first) element.ele("failure", { type: first.violation.kind, message: show(first.violation.message) }, details);
    else if (it.doubt !== undefined) element.ele("error", { type: "inconclusive", message: show(it.doubt) });
    else if (it.skipped) element.ele("skipped");
  }
}

/** A test case for each invariant, check, handler and saved repro. */
export function renderJunit(reports: readonly Report[]): string {
  const root = xmlbuilder.create("testsuites", { encoding: "UTF-8" }).att("name", "squall");
  for (const report of reports) addSuite(root, report);
  return `${root.end({ pretty: true })}\n`;
}
