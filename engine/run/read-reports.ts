import { type Report, REPORT_FORMAT, reportSchema } from "../protocol/report.js";
import { parseStored, readJson } from "./stored-json.js";

const REPORT = { format: REPORT_FORMAT, noun: "report", schema: reportSchema };

/** Reads what `--json` wrote. */
export function readReports(file: string): Report[] {
  const json = readJson(file);
  return (Array.isArray(json) && json.length > 0 ? json : [json]).map((report) => parseStored(report, file, REPORT));
}
