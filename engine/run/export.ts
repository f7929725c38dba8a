import { extname } from "node:path";
import * as z from "zod";
import { SuiteError } from "../core/errors.js";
import { validate } from "../core/validate.js";
import { isSuiteFile } from "../protocol/file-names.js";
import type { Finding, Report } from "../protocol/report.js";
import { allChainTools, toolsOf } from "../chains/registry.js";
import type { Exported, Exporter, ExportGoal } from "../contract/chain-tools.js";
import { reproText } from "./repro/repro-text.js";
import { withSteps } from "./repro/with-steps.js";
import { typescriptTest } from "./typescript-test.js";

export type { Exported };

export interface ExportOptions {
  /** Writes a test that passes while the bug is there, in place of one that fails until it is fixed. */
  readonly expectBug?: boolean;
}

const exportOptions = z.strictObject({ expectBug: z.boolean().optional() });

/** A chain's own exporter rebuilds the report's set-up, which is not the one that a replayed finding may have begun from. */
const chainExporter =
  (extension: string): Exporter =>
  (report, finding, out, goal) => {
    const { title, exporters } = toolsOf(report.chain);
    const exporter = exporters?.get(extension);
    if (!exporter)
      throw new SuiteError(`a finding on ${title} has no ${extension} export. Write .squall or .ts.`, null);
    if (!finding.replayed_on) return exporter(report, finding, out, goal);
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

export function exporterFor(out: string): (report: Report, finding: Finding, goal: ExportGoal) => Exported {
  if (isSuiteFile(out))
    throw new SuiteError(`${out} is named like a suite, so it will not be written. Try repro.test.ts.`, null);
  const exporter = EXPORTERS.get(extname(out).toLowerCase());
  if (!exporter)
    throw new SuiteError(`the extension of ${out} must say what to write: .squall, .ts, .rs, .sh or .t.sol`, null);
  return (report, finding, goal) => exporter(report, withSteps(finding), out, goal);
}

/** A finding as the text of a file at `out`, whose extension says which kind. Nothing is written. */
export function exportFinding(report: Report, finding: Finding, out: string, options: ExportOptions = {}): Exported {
  const { expectBug } = validate(exportOptions, options, "exportFinding");
  return exporterFor(out)(report, finding, expectBug ? "bug" : "regression");
}
