import { type Report, REPORT_FORMAT, reportSchema } from "../protocol/report.js";
import { parseStored, readJson } from "../io/stored-json.js";

const REPORT = { format: REPORT_FORMAT, noun: "report", schema: reportSchema };

/** Reads what `--json` wrote. */
export const readReports = (file: string): Report[] => reportsIn(readJson(file), file);

export function reportsIn(json: unknown, file: string): Report[] {
  return (Array.isArray(json) && json.length > 0 ? json : [json]).map((report) => parseStored(report, file, REPORT));
}
