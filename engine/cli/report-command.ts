import type { Report } from "../protocol/report.js";
import { failingOn, type FailOnOption } from "../run/fail-on.js";
import { readReports } from "../run/read-reports.js";
import { reportText, totalsText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";
import { exitStatusOf } from "./exit-status.js";
import { type Output, type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";

export interface ReportFlags extends OutputFlags, FailOnOption {
  readonly color: boolean;
  readonly github?: boolean;
  readonly verbose?: boolean;
}

/** Prints reports as their run did, writes their files and sets the exit status. */
export async function presentStored(
  stored: readonly Report[],
  outputs: readonly Output[],
  { color, github, verbose }: ReportFlags,
): Promise<void> {
  const reports = await writeOutputs(outputs, stored);
  const colors = colorsFor(process.stdout, color);
  if (github) await (await import("./github.js")).tellGitHub(reports);
  else console.log(stored.map((report) => reportText(report, colors, verbose)).join("\n\n"));
  if (reports.length > 1) console.log(totalsText(reports, colors));
  process.exitCode = exitStatusOf(reports);
}

export async function reportCommand(file: string, flags: ReportFlags): Promise<void> {
  const outputs = await prepareOutputs(flags, [file]);
  const reports = readReports(file).map((report) => failingOn(report, flags.failOn));
  await presentStored(reports, outputs, flags);
}
