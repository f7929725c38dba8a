import { SuiteError } from "../core/errors.js";
import { readJson } from "../io/stored-json.js";
import type { Report } from "../protocol/report.js";
import { failingOn, type FailOnOption } from "../run/fail-on.js";
import { isMutationJson, mutationIn } from "../run/mutation/merge-mutations.js";
import { reportsIn } from "../run/read-reports.js";
import { reportText, totalsText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";
import { exitStatusOf } from "./exit-status.js";
import { presentMutation } from "./mutate-command.js";
import { prepareMutationOutputs } from "./mutation-outputs.js";
import { type Output, type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";

export interface ReportFlags extends OutputFlags, FailOnOption {
  readonly color: boolean;
  readonly github?: boolean;
  readonly verbose?: boolean;
  readonly minScore?: number;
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

export function prepareRunOutputs(flags: ReportFlags, inputs: readonly string[]): Promise<Output[]> {
  if (flags.minScore !== undefined)
    throw new SuiteError("--min-score is for the reports of `squall mutate`, and this is a run's", null);
  return prepareOutputs(flags, inputs);
}

export async function reportCommand(file: string, flags: ReportFlags): Promise<void> {
  const json = readJson(file);
  if (isMutationJson(json)) {
    const report = mutationIn(json, file);
    return presentMutation(report, await prepareMutationOutputs(flags, [file]), flags);
  }
  const outputs = await prepareRunOutputs(flags, [file]);
  const reports = reportsIn(json, file).map((report) => failingOn(report, flags.failOn));
  await presentStored(reports, outputs, flags);
}
