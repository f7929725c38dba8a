// The files that --json and --html write for a mutation report. None keeps the score of an earlier run.
import { dirname, relative, sep } from "node:path";
import { SuiteError } from "../core/errors.js";
import { prepareToWrite, writeWhole } from "../io/files.js";
import { version } from "../package/info.js";
import { MUTATION_FORMAT, type MutationReport } from "../protocol/mutation.js";
import { withScores } from "../run/mutation/scores.js";
import { allowedOutputs, occupantOf, type Output, type OutputFlags, UNFINISHED } from "./outputs.js";

async function render(report: MutationReport, { flag, file }: Output): Promise<string> {
  if (flag === "json") return `${JSON.stringify(report, null, 2)}\n`;
  const { renderMutationPage } = await import("../../webview/mutation/page.js");
  return renderMutationPage(report, relative(dirname(file), ".").split(sep).join("/"));
}

export async function writeMutation(report: MutationReport, outputs: readonly Output[]): Promise<void> {
  for (const output of outputs) writeWhole(output.file, await render(report, output));
}

/** Puts a report that says why there is no score in place of each earlier one. */
export async function replaceEarlierScores(outputs: readonly Output[], incomplete: string): Promise<void> {
  const empty = {
    suites: [],
    wasm: [],
    mutants: [],
    total: 0,
    violations: [],
    repeat: [],
    timing: { seconds: 0, workers: 0 },
  };
  const report = withScores({ format: MUTATION_FORMAT, version, ...empty, incomplete });
  await writeMutation(
    report,
    outputs.filter(({ file }) => occupantOf(file) === "report"),
  );
}

export async function prepareMutationOutputs(
  flags: OutputFlags & { readonly github?: boolean },
  inputs: readonly string[] = [],
): Promise<Output[]> {
  const unfit = (["junit", "lcov", "github"] as const).find((flag) => flags[flag]);
  if (unfit) throw new SuiteError(`--${unfit} is for a run's report. A mutation report takes --json and --html.`, null);
  const outputs = allowedOutputs(flags, inputs);
  for (const { file } of outputs) prepareToWrite(file);
  await replaceEarlierScores(outputs, UNFINISHED);
  return outputs;
}
