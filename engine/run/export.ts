import { extname } from "node:path";
import { SuiteError } from "../core/errors.js";
import { spell } from "../core/values/spell.js";
import { isSuiteFile } from "../protocol/file-names.js";
import type { Finding, Report } from "../protocol/report.js";
import { rustTest } from "../chains/soroban/export/rust-test.js";
import { shellScript } from "../chains/soroban/export/shell-script.js";
import { TITLES } from "../wording/text.js";
import { reproText } from "./repro/repro-text.js";
import { withSteps } from "./repro/with-steps.js";

export interface Exported {
  readonly text: string;
  /** How to run it, and what it cannot reproduce. */
  readonly notes: readonly string[];
}

type Exporter = (report: Report, finding: Finding, out: string) => Exported;

const typescriptTest: Exporter = (report, finding, out) => {
  const { kind, source, subject, warning, message } = finding.violation;
  const list = warning ? "warnings" : "findings";
  const sameSubject = subject === undefined ? "" : ` && violation.subject === ${spell(subject)}`;
  const text = `// Written by \`squall export\`. It passes while the bug is there, and fails once that changes.
import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { replayText } from "squall-fuzz";

// vitest collects only the tests that are declared through its own function.
const test = (globalThis as { __vitest_index__?: { test: typeof nodeTest } }).__vitest_index__?.test ?? nodeTest;

const repro = \`${reproText(report, finding, out).replace(/[\\`]|\$(?=\{)/g, "\\$&")}\`;

void test(${spell(`${report.suite}: ${warning ? "warning from" : TITLES[kind]} "${source}"`)}, { timeout: 120_000 }, async () => {
  const { problems, ${warning ? "warnings = []" : list} } = await replayText(repro, import.meta.url);
  assert.deepEqual(problems, []);

  const finding = ${list}.find(({ violation }) => violation.kind === ${spell(kind)} && violation.source === ${spell(source)}${sameSubject});
  assert.ok(finding, "the ${warning ? "warning" : "violation"} is gone");
  assert.equal(finding.failing_step, ${String(finding.failing_step)});
  assert.equal(finding.violation.message, ${spell(message)});
});
`;
  return { text, notes: ["Run it with vitest, or with node --import tsx --test. It needs squall-fuzz installed."] };
};

/** These rebuild the report's set-up, which is not the one that such a finding began from. */
const onReportsSetUp =
  (exporter: Exporter): Exporter =>
  (report, finding, out) => {
    if (!finding.replayed_on) return exporter(report, finding, out);
    const file = finding.replayed_from ?? "";
    throw new SuiteError(
      `this finding is from ${file}, whose set-up is not the report's. Export that file instead.`,
      null,
    );
  };

const EXPORTERS = new Map<string, Exporter>([
  [".squall", (report, finding, out) => ({ text: reproText(report, finding, out), notes: [] })],
  [".ts", typescriptTest],
  [".mts", typescriptTest],
  [".rs", onReportsSetUp(rustTest)],
  [".sh", onReportsSetUp(shellScript)],
]);

export function exporterFor(out: string): (report: Report, finding: Finding) => Exported {
  if (isSuiteFile(out))
    throw new SuiteError(`${out} is named like a suite, so it will not be written. Try repro.test.ts.`, null);
  const exporter = EXPORTERS.get(extname(out).toLowerCase());
  if (!exporter) throw new SuiteError(`the extension of ${out} must say what to write: .squall, .ts, .rs or .sh`, null);
  return (report, finding) => exporter(report, withSteps(finding), out);
}

/** A finding as the text of a file at `out`, whose extension says which kind. Nothing is written. */
export function exportFinding(report: Report, finding: Finding, out: string): Exported {
  return exporterFor(out)(report, finding);
}
