import type { Report } from "../protocol/report.js";
import { readReports } from "../run/read-reports.js";
import { reportText, totalsText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";
import { exitStatusOf } from "./exit-status.js";
import { type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";

export interface ReportFlags extends OutputFlags {
  readonly color: boolean;
  readonly github?: boolean;
}

/** Prints reports as their run did, writes their files and sets the exit status. @param inputs Are not overwritten. */
export async function presentStored(
  reports: readonly Report[],
  inputs: readonly string[],
  { color, github, ...outputs }: ReportFlags,
): Promise<void> {
  prepareOutputs(outputs, inputs);
  await writeOutputs(outputs, reports);
  const colors = colorsFor(process.stdout, color);
  if (github) await (await import("./github.js")).tellGitHub(reports);
  else console.log(reports.map((report) => reportText(report, colors)).join("\n\n"));
  if (reports.length > 1) console.log(totalsText(reports, colors));
  process.exitCode = exitStatusOf(reports);
}

export const reportCommand = (file: string, flags: ReportFlags): Promise<void> =>
  presentStored(readReports(file), [file], flags);
