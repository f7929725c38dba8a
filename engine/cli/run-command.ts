import type { RunEvent } from "../protocol/events.js";
import type { Report } from "../protocol/report.js";
import { run, type RunOptions } from "../run/run.js";
import type { FailedSuite } from "../run/suite-errors.js";
import { isBuildEvent } from "../wording/build-text.js";
import { printable, type ReportTerms } from "../wording/text.js";
import { exitStatusOf } from "./exit-status.js";
import { abortOnSignals } from "./interruption.js";
import { endedBy, errorDoubt, notRun } from "./not-run.js";
import { printError } from "./print-error.js";
import { foundText } from "../terminal/finding-text.js";
import { keepOutputs, type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";
import { ProgressLine } from "./progress.js";
import { savedText } from "../terminal/replay-text.js";
import { headingText, reportText, summaryText, totalsText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";

export interface RunFlags extends RunOptions, OutputFlags {
  readonly color: boolean;
}

export const runCommand = (
  paths: readonly string[],
  { json, html, junit, lcov, color, ...options }: RunFlags,
): Promise<void> =>
  present({ json, html, junit, lcov, color, verbose: options.verbose }, (controls, onSuiteError) =>
    run(paths, { ...options, ...controls, onSuiteError }),
  );

/** The report of what an interruption between two suites, or before the first, left untried. */
function untried(reports: readonly Report[], signal: AbortSignal): Report | undefined {
  const isToldOf = reports.some(({ doubts }) => doubts.some(({ kind }) => kind === "interrupted"));
  if (!signal.aborted || isToldOf) return undefined;
  const when = reports.length > 0 ? "before its end, so later suites may not have run" : "before any suite ran";
  return notRun({ kind: "interrupted", message: `the run was interrupted ${when}` });
}

/** Prints a run as it goes, writes its files and sets the exit status. */
export async function present(
  { color, verbose, ...flags }: OutputFlags & { readonly color: boolean; readonly verbose?: boolean },
  start: (
    controls: Pick<RunOptions, "signal" | "onEvent" | "checkpoints">,
    onSuiteError: RunOptions["onSuiteError"],
  ) => Promise<unknown>,
): Promise<void> {
  const colors = colorsFor(process.stdout, color);
  const progress = new ProgressLine(color);
  const signal = abortOnSignals(progress);
  const outputs = await prepareOutputs(flags);
  const reports: Report[] = [];
  let keeping = Promise.resolve();
  let terms: ReportTerms = { addresses: {} };

  const onEvent = (event: RunEvent): void => {
    if (event.type === "progress") {
      progress.update(event);
      return;
    }
    if (event.type === "learning") {
      progress.updateLearning(event);
      return;
    }
    if (event.type === "checkpoint") {
      const soFar = [...reports, event.report];
      keeping = keeping.then(() => keepOutputs(outputs, soFar));
      return;
    }
    if (isBuildEvent(event)) {
      progress.updateBuild(event);
      return;
    }
    progress.clear();
    if (event.type === "output") process.stderr.write(event.text);
    else if (event.type === "finding") console.log(foundText(event.finding, terms, colors, verbose));
    else if (event.type === "replayed") console.log(savedText(event.replay, colors));
    else if (event.type === "saved") console.error(`Saved ${printable(event.file)}`);
    else if (event.type === "not-saved")
      console.error(printable(`The finding of "${event.source}" could not be saved: ${event.reason}`));
    else if (event.type === "suite-started") {
      terms = event;
      console.log((reports.length > 0 ? "\n" : "") + headingText(event, colors));
    } else if (event.type === "suite-finished") {
      reports.push(event.report);
      console.log(summaryText(event.report, colors, verbose));
    }
  };
  const onError = (error: unknown, failed?: FailedSuite): void => {
    progress.clear();
    const doubt = errorDoubt(error);
    printError(doubt);
    const last = reports.at(-1);
    // A suite that had found something before its error has a report of its own, which says that it was cut short.
    const isOfLast = failed
      ? last?.file === failed.file && last.suite === failed.suite
      : last?.doubts.some(({ kind }) => kind === "interrupted");
    if (last && isOfLast) reports[reports.length - 1] = endedBy(last, doubt);
    else reports.push(notRun(doubt, failed));
  };

  await start({ signal, onEvent, checkpoints: outputs.length > 0 }, onError).catch(onError);
  await keeping;
  progress.clear();
  const rest = untried(reports, signal);
  if (rest) {
    console.log((reports.length > 0 ? "\n" : "") + reportText(rest, colors));
    reports.push(rest);
  }
  const written = await writeOutputs(outputs, reports);
  if (written.length > 1) console.log(totalsText(written, colors));
  process.exitCode = exitStatusOf(written);
}
