import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { toolsOf } from "../chains/registry.js";
import type { Exported } from "../contract/chain-tools.js";
import { displayPath } from "../core/location.js";
import { prepareToWrite } from "../io/files.js";
import { foldersAbove } from "../io/optional-reads.js";
import type { ExportFormat, Jobs } from "../protocol/jobs.js";
import type { Finding, Report } from "../protocol/report.js";
import { exporterFor } from "./export.js";
import { homeOf } from "./inputs.js";
import { saveFinding, stemFor } from "./repro/saved.js";
import { writeExport } from "./write-export.js";

const LONG_ENDINGS: Partial<Record<ExportFormat, string>> = { ts: ".test.ts", sol: ".t.sol" };

/** Where a test of the contract's own project would be. Undefined for code that no project of the user's builds. */
export const usualTestFile = (report: Report, finding: Finding): string | undefined =>
  toolsOf(report.chain).usualTestFile?.(report, finding);

/** Writes to this file, or to one with a number after its name. None is replaced, and no text is written twice. */
export function exportNear(wanted: string, make: (file: string) => Exported): Jobs["export"]["output"] {
  const ending = Object.values(LONG_ENDINGS).find((it) => wanted.endsWith(it)) ?? extname(wanted);
  for (let copy = 1; ; copy++) {
    const file = copy > 1 ? `${wanted.slice(0, -ending.length)}_${copy}${ending}` : wanted;
    const exported = make(file);
    if (!existsSync(file) || readFileSync(file, "utf8") === exported.text)
      return { file, notes: writeExport(file, exported) };
  }
}

/** Exports a finding to its suite's folder, or as a test to where its contract's project has those. */
export function exportBeside(report: Report, finding: Finding, format: ExportFormat): Jobs["export"]["output"] {
  if (format === "squall") return { file: saveFinding(report, finding), notes: [] };
  // Cargo takes a test's name from its file's.
  const stem = format === "rs" ? stemFor(report, finding).replace(/\W/g, "_") : stemFor(report, finding);
  const home = homeOf(report.file);
  const foundry = format === "sol" ? foldersAbove(home).find((it) => existsSync(join(it, "foundry.toml"))) : undefined;
  const beside = displayPath(
    join(foundry ? join(foundry, "test") : home, stem + (LONG_ENDINGS[format] ?? `.${format}`)),
  );
  if (foundry) prepareToWrite(beside);
  const wanted = (format === "rs" ? usualTestFile(report, finding) : undefined) ?? beside;
  return exportNear(wanted, (file) => exporterFor(file)(report, finding, "regression"));
}
