import { readFileSync } from "node:fs";
import { fileFault, messageOf, SuiteError } from "../core/errors.js";
import { isRecord } from "../core/plain-data.js";
import { type Report, REPORT_FORMAT, reportSchema } from "../protocol/report.js";

function parseReport(json: unknown, fail: (fault: string) => never): Report {
  const format = isRecord(json) ? json.format : undefined;
  if (typeof format !== "string" || !format.startsWith("squall-run-v")) fail("is JSON but not a Squall report");
  if (format !== REPORT_FORMAT)
    fail(`has the newer format ${format}, and this Squall reads ${REPORT_FORMAT}. Upgrade Squall.`);
  const { data, error } = reportSchema.safeParse(json);
  const issue = error?.issues[0];
  return data ?? fail(`is a damaged report: at ${issue?.path.join(".") ?? ""}: ${issue?.message ?? ""}`);
}

/** Reads what `--json` wrote. */
export function readReports(file: string): Report[] {
  const fail = (fault: string): never => {
    throw new SuiteError(`${file} ${fault}`, null);
  };
  let json: unknown;
  try {
    json = JSON.parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    fail(
      error instanceof SyntaxError
        ? `is not valid JSON in UTF-8: ${messageOf(error)}`
        : `cannot be read: ${fileFault(error)}`,
    );
  }
  return (Array.isArray(json) && json.length > 0 ? json : [json]).map((report) => parseReport(report, fail));
}
