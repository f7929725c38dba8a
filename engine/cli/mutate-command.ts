import { SuiteError } from "../core/errors.js";
import type { MutationReport } from "../protocol/mutation.js";
import { mutate } from "../run/mutation/mutate.js";
import type { MutateEvent, MutateOptions } from "../run/mutation/options.js";
import { mutationText } from "../terminal/mutation-text.js";
import { colorsFor } from "../terminal/text.js";
import { isBuildEvent } from "../wording/build-text.js";
import { EXIT } from "./exit-status.js";
import { abortOnSignals } from "./interruption.js";
import { prepareMutationOutputs, writeMutation } from "./mutation-outputs.js";
import type { Output, OutputFlags } from "./outputs.js";
import { ProgressLine } from "./progress.js";

export interface MutationFlags extends OutputFlags {
  readonly color: boolean;
  readonly verbose?: boolean;
  readonly minScore?: number;
}

export type MutateFlags = MutateOptions & MutationFlags;

/** A shard's score is not the run's, so only a merge is held to the least. */
function exitStatusOf({ violations, incomplete, score, shard }: MutationReport, minScore: number | undefined): number {
  if (violations.length > 0) return EXIT.violated;
  if (incomplete !== undefined) return EXIT.inconclusive;
  if (shard) return EXIT.held;
  if (score === null) return EXIT.inconclusive;
  return score < (minScore ?? 0) ? EXIT.violated : EXIT.held;
}

/** Prints a report, writes its files and sets the exit status. */
export async function presentMutation(
  report: MutationReport,
  outputs: readonly Output[],
  { color, verbose, minScore }: MutationFlags,
): Promise<void> {
  const colors = colorsFor(process.stdout, color);
  console.log(mutationText(report, colors, verbose));
  await writeMutation(report, outputs);
  process.exitCode = exitStatusOf(report, minScore);
  if (process.exitCode === EXIT.violated && report.violations.length === 0)
    console.log(colors.red(`The score of ${report.score}% is below --min-score ${minScore}%.`));
}

export async function mutateCommand(paths: readonly string[], flags: MutateFlags): Promise<void> {
  const { json, html, color, verbose, minScore, ...options } = flags;
  if (minScore !== undefined && options.shard !== undefined)
    throw new SuiteError("a shard has only some of the mutants. Give --min-score to `squall merge`.", null);
  const outputs = await prepareMutationOutputs({ json, html });
  const progress = new ProgressLine(color);
  const signal = abortOnSignals(progress);
  const onEvent = (event: MutateEvent): void => {
    if (event.type === "progress") progress.update(event);
    else if (event.type === "learning") progress.updateLearning(event);
    else if (event.type === "mutating") progress.updateMutation(event);
    else if (isBuildEvent(event)) progress.updateBuild(event);
  };
  const report = await mutate(paths, { ...options, signal, onEvent }).finally(() => progress.clear());
  await presentMutation(report, outputs, { color, verbose, minScore });
}
