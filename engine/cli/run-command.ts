import type { RunEvent } from "../protocol/events.js";
import type { Report } from "../protocol/report.js";
import { run, type RunOptions } from "../run/run.js";
import { printable } from "../wording/text.js";
import { EXIT, exitStatusOf } from "./exit-status.js";
import { findingText } from "../terminal/finding-text.js";
import { type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";
import { ProgressLine } from "./progress.js";
import { savedText } from "../terminal/replay-text.js";
import { headingText, summaryText, totalsText } from "../terminal/report-text.js";
import { colorsFor } from "../terminal/text.js";
import { warnOfStaleWasm } from "./stale-wasm.js";

export interface RunFlags extends RunOptions, OutputFlags {
  readonly color: boolean;
}

/** `npm run` passes on a Ctrl-C that the terminal has already delivered. */
const ECHO_MILLISECONDS = 500;

function abortOnSignals(onFirst: () => void): AbortSignal {
  const controller = new AbortController();
  let abortedAt = Infinity;
  const interrupt = (): void => {
    if (performance.now() - abortedAt > ECHO_MILLISECONDS) process.exit(130);
    if (controller.signal.aborted) return;
    abortedAt = performance.now();
    onFirst();
    controller.abort();
  };
  process.on("SIGINT", interrupt).on("SIGTERM", interrupt);
  return controller.signal;
}

export const runCommand = (
  paths: readonly string[],
  { json, html, junit, lcov, color, ...options }: RunFlags,
): Promise<void> => present({ json, html, junit, lcov, color }, (controls) => run(paths, { ...options, ...controls }));

/** Prints a run as it goes, writes its files and sets the exit status. */
export async function present(
  { json, html, junit, lcov, color }: OutputFlags & { readonly color: boolean },
  start: (controls: Pick<RunOptions, "signal" | "onEvent">) => Promise<unknown>,
): Promise<void> {
  const outputs = { json, html, junit, lcov };
  prepareOutputs(outputs);
  const [colors, progress] = [colorsFor(process.stdout, color), new ProgressLine(color)];
  const reports: Report[] = [];
  let addresses: Report["addresses"] = {};

  const onEvent = (event: RunEvent): void => {
    if (event.type === "progress") {
      progress.update(event);
      return;
    }
    progress.clear();
    if (event.type === "output") process.stderr.write(event.text);
    else if (event.type === "finding") console.log(findingText(event.finding, addresses, colors));
    else if (event.type === "replayed") console.log(savedText(event.replay, colors));
    else if (event.type === "saved") console.error(`Saved ${printable(event.file)}`);
    else if (event.type === "not-saved")
      console.error(printable(`The finding of "${event.source}" could not be saved: ${event.reason}`));
    else if (event.type === "suite-started") {
      addresses = event.addresses;
      console.log((reports.length > 0 ? "\n" : "") + headingText(event, colors));
    } else {
      reports.push(event.report);
      console.log(summaryText(event.report, colors));
    }
  };
  const signal = abortOnSignals(() => {
    progress.clear();
    console.error("Stopping. Press Ctrl-C again to quit without a report.");
  });

  try {
    await start({ signal, onEvent });
  } finally {
    progress.clear();
    // The suites that finished keep their reports, whatever went wrong in a later one.
    await writeOutputs(outputs, reports);
  }
  if (reports.length > 1) console.log(totalsText(reports, colors));
  await warnOfStaleWasm(reports);
  const status = exitStatusOf(reports);
  // An interruption between two suites leaves every report held, and the later suites untried.
  process.exitCode = signal.aborted && status === EXIT.held ? EXIT.inconclusive : status;
}
