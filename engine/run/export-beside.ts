import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { displayPath } from "../core/location.js";
import type { ExportFormat, Jobs } from "../protocol/jobs.js";
import type { Finding, Report } from "../protocol/report.js";
import { exportFinding } from "./export.js";
import { writeWhole } from "../io/files.js";
import { homeOf } from "./inputs.js";
import { saveFinding, stemFor } from "./repro/saved.js";

/** Exports a finding to its suite's folder. No file is replaced, and the same text is not written twice. */
export function exportBeside(report: Report, finding: Finding, format: ExportFormat): Jobs["export"]["output"] {
  if (format === "squall") return { file: saveFinding(report, finding), notes: [] };
  // Cargo takes a test's name from its file's.
  const stem = format === "rs" ? stemFor(report, finding).replace(/\W/g, "_") : stemFor(report, finding);
  for (let copy = 1; ; copy++) {
    const name = `${stem}${copy > 1 ? `_${copy}` : ""}.${format === "ts" ? "test.ts" : format}`;
    const file = displayPath(join(homeOf(report.file), name));
    const { text, notes } = exportFinding(report, finding, file);
    if (!existsSync(file)) writeWhole(file, text, format === "sh" ? 0o755 : undefined);
    if (readFileSync(file, "utf8") === text) return { file, notes };
  }
}
