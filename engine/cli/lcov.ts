import type { Report } from "../protocol/report.js";

const coverageIn = (reports: readonly Report[]): NonNullable<Report["coverage"]> =>
  reports.flatMap((report) => report.coverage ?? []);

/** One record a source file. A line is hit if it was in any suite and any Wasm. */
export function renderLcov(reports: readonly Report[]): string {
  const files = new Map<string, Map<number, number>>();
  for (const { file, lines } of coverageIn(reports).flatMap(({ sources }) => sources)) {
    const hits = files.get(file) ?? new Map<number, number>();
    for (const [line, hit] of lines) hits.set(line, Math.max(hit, hits.get(line) ?? 0));
    files.set(file, hits);
  }
  const records = [...files].flatMap(([file, hits]) => [
    `SF:${file.replace(/[\r\n]/g, " ")}`,
    ...[...hits].sort(([left], [right]) => left - right).map(([line, hit]) => `DA:${line},${hit}`),
    `LF:${hits.size}`,
    `LH:${[...hits.values()].filter(Boolean).length}`,
    "end_of_record",
  ]);
  return records.map((line) => `${line}\n`).join("");
}

export function whyNoLines(reports: readonly Report[]): string | undefined {
  const coverage = coverageIn(reports);
  if (coverage.some(({ sources }) => sources.length > 0)) return undefined;
  if (reports.every((report) => !report.coverage)) return "only a guided search measures coverage.";
  const damaged = coverage.find((wasm) => wasm.debug_fault !== undefined);
  return damaged
    ? `the debug information of ${damaged.file} cannot be read: ${damaged.debug_fault ?? ""}`
    : 'no Wasm has debug information. Build it with debug = "line-tables-only" and strip = "none" in its Cargo profile.';
}
