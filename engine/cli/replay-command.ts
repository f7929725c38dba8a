import type { FailOnOption } from "../run/fail-on.js";
import { replay, type ReplayResult } from "../run/repro/replay.js";
import { FAILS_ON_WARNINGS, failsOnWarnings } from "../wording/standing.js";
import { counted, printable } from "../wording/text.js";
import { exitStatusOf } from "./exit-status.js";
import { acceptedText, findingText, stepLines } from "../terminal/finding-text.js";
import { type OutputFlags, prepareOutputs, writeOutputs } from "./outputs.js";
import { buildingWithProgress } from "./progress.js";
import { problemLines, replayLine, statusWord } from "../terminal/replay-text.js";
import { type Colors, colorsFor, indent } from "../terminal/text.js";
import { reportOfReplay } from "./report-of-replay.js";

export interface ReplayFlags extends OutputFlags, FailOnOption {
  readonly timeout?: string;
  readonly confirm?: boolean;
  readonly build?: boolean;
  readonly verbose?: boolean;
  readonly color: boolean;
}

function print(result: ReplayResult, colors: Colors, verbose = false): void {
  const terms = result.report ?? { addresses: {} };
  console.log(`${replayLine(result, colors)}\n`);
  if (result.report?.settings.auth === "mock")
    console.log(colors.yellow("  It is played with auth: mock, under which no signature is checked.\n"));
  const shown = [...result.findings, ...(result.warnings ?? [])];
  for (const finding of shown) console.log(findingText(finding, terms, colors, verbose));
  for (const finding of result.accepted ?? []) console.log(acceptedText(finding, terms, colors));
  const isShownWhole = result.findings.length > 0 || result.status === "warned";
  const steps = isShownWhole ? [] : stepLines(result, terms, colors, verbose);
  if (steps.length > 0) console.log(`${indent(steps).join("\n")}\n`);
  if (result.status === "stale") console.error(`${problemLines(result).join("\n")}\n`);
  if (result.confirmed) console.error(`Confirmed ${printable(result.file)}\n`);
}

export async function replayCommand(paths: readonly string[], flags: ReplayFlags): Promise<void> {
  const outputs = await prepareOutputs(flags, paths);
  const colors = colorsFor(process.stdout, flags.color);
  const results = await replay(paths, {
    timeout: flags.timeout,
    failOn: flags.failOn,
    confirm: flags.confirm,
    verbose: flags.verbose,
    ...buildingWithProgress(flags),
    onOutput: (text) => process.stderr.write(text),
  });
  for (const result of results) print(result, colors, flags.verbose);
  const totals = (["violated", "stale", "unconfirmed", "warned", "accepted", "fixed", "passed"] as const).flatMap(
    (status) => {
      const count = results.filter((result) => statusWord(result) === status).length;
      return count > 0 ? `${count} ${status}` : [];
    },
  );
  if (results.length > 1) console.log(`${counted(results.length, "repro")}: ${totals.join(", ")}`);
  const reports = results.map(reportOfReplay);
  if (reports.some(failsOnWarnings)) console.log(FAILS_ON_WARNINGS);
  process.exitCode = exitStatusOf(await writeOutputs(outputs, reports));
}
