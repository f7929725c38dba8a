import { extname } from "node:path";
import { SuiteError } from "../core/errors.js";
import { spell } from "../core/values/spell.js";
import { isSuiteFile } from "../protocol/file-names.js";
import type { Finding, Report } from "../protocol/report.js";
import { allChainTools, toolsOf } from "../chains/registry.js";
import type { Exported, Exporter } from "../contract/chain-tools.js";
import { TITLES } from "../wording/text.js";
import { reproText } from "./repro/repro-text.js";
import { withSteps } from "./repro/with-steps.js";

export type { Exported };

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

/** A chain's own exporter rebuilds the report's set-up, which is not the one that a replayed finding may have begun from. */
const chainExporter =
  (extension: string): Exporter =>
  (report, finding, out) => {
    const { title, exporters } = toolsOf(report.chain);
    const exporter = exporters?.get(extension);
    if (!exporter)
      throw new SuiteError(`a finding on ${title} has no ${extension} export. Write .squall or .ts.`, null);
    if (!finding.replayed_on) return exporter(report, finding, out);
    const file = finding.replayed_from ?? "";
    throw new SuiteError(
      `this finding is from ${file}, whose set-up is not the report's. Export that file instead.`,
      null,
    );
  };

const CHAIN_EXTENSIONS = allChainTools().flatMap(({ exporters }) => [...(exporters?.keys() ?? [])]);

const EXPORTERS = new Map<string, Exporter>([
  [".squall", (report, finding, out) => ({ text: reproText(report, finding, out), notes: [] })],
  [".ts", typescriptTest],
  [".mts", typescriptTest],
  ...CHAIN_EXTENSIONS.map((extension) => [extension, chainExporter(extension)] as const),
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
