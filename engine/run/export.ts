import { extname } from "node:path";
import { SuiteError } from "../core/errors.js";
import { spell } from "../core/spell.js";
import type { Finding, Report } from "../protocol/report.js";
import { printRepro } from "../repro/print.js";
import { rustTest } from "../soroban/export/rust-test.js";
import { shellScript } from "../soroban/export/shell-script.js";
import { TITLES } from "../wording/text.js";
import { pathFrom } from "./repro/repro-file.js";
import { withSteps } from "./repro/with-steps.js";

export interface Exported {
  readonly text: string;
  /** How to run it, and what it cannot reproduce. */
  readonly notes: readonly string[];
}

type Exporter = (report: Report, finding: Finding, out: string) => Exported;

const reproOf = (report: Report, finding: Finding, out: string): string =>
  printRepro(report, finding, pathFrom(out, report.file));

const typescriptTest: Exporter = (report, finding, out) => {
  const { kind, source, message } = finding.violation;
  const text = `// Written by \`squall export\`. It passes while the bug is there, and fails once that changes.
import assert from "node:assert/strict";
import { test as nodeTest } from "node:test";
import { replayText } from "squall-fuzz";

// vitest collects only the tests that are declared through its own function.
const test = (globalThis as { __vitest_index__?: { test: typeof nodeTest } }).__vitest_index__?.test ?? nodeTest;

const repro = \`${reproOf(report, finding, out).replace(/[\\`]|\$(?=\{)/g, "\\$&")}\`;

void test(${spell(`${report.suite}: ${TITLES[kind]} "${source}"`)}, { timeout: 120_000 }, async () => {
  const { problems, findings } = await replayText(repro, import.meta.url);
  assert.deepEqual(problems, []);

  const finding = findings.find(({ violation }) => violation.kind === ${spell(kind)} && violation.source === ${spell(source)});
  assert.ok(finding, "the violation is gone");
  assert.equal(finding.failing_step, ${String(finding.failing_step)});
  assert.equal(finding.violation.message, ${spell(message)});
});
`;
  return { text, notes: ["Run it with vitest, or with node --import tsx --test. It needs squall-fuzz installed."] };
};

const EXPORTERS = new Map<string, Exporter>([
  [".squall", (report, finding, out) => ({ text: reproOf(report, finding, out), notes: [] })],
  [".ts", typescriptTest],
  [".mts", typescriptTest],
  [".rs", rustTest],
  [".sh", shellScript],
]);

export function exporterFor(out: string): (report: Report, finding: Finding) => Exported {
  if (/\.squall\.ts$/i.test(out))
    throw new SuiteError(`${out} is named like a suite, so it will not be written. Try repro.test.ts.`, null);
  const exporter = EXPORTERS.get(extname(out).toLowerCase());
  if (!exporter) throw new SuiteError(`the extension of ${out} must say what to write: .squall, .ts, .rs or .sh`, null);
  return (report, finding) => exporter(report, withSteps(finding), out);
}

/** A finding as the text of a file at `out`, whose extension says which kind. Nothing is written. */
export function exportFinding(report: Report, finding: Finding, out: string): Exported {
  return exporterFor(out)(report, finding);
}
