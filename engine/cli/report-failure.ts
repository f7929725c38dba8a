// An error that ends a command before it has written its outputs. It goes into them, in place of any earlier report.
import { resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import { type Command, CommanderError } from "commander";
import type { Doubt } from "../protocol/report.js";
import { errorDoubt, notRun } from "./not-run.js";
import { OUTPUT_FLAGS } from "./output-formats.js";
import { chooseOutputs, type OutputFlags, writeOutputs } from "./outputs.js";
import { printError } from "./print-error.js";

/** Commander's own message repeats what was typed, which may be a secret, and reports are often published. */
function usageDoubt({ message }: CommanderError): Doubt {
  const [flag] = /(?<=')--[a-z-]+/.exec(message) ?? [];
  return { kind: "run_error", message: `the command line is wrong${flag ? ` at ${flag}` : ""}, so nothing ran` };
}

const writesReports = ({ options, commands }: Command): boolean =>
  options.some(({ long }) => long === "--json") || commands.some(writesReports);

/** Commander stops at the first bad flag, so the words are read again for the outputs alone. */
function readLeniently(args: string[]): { flags: OutputFlags; github: boolean; words: string[] } {
  const options = Object.fromEntries(OUTPUT_FLAGS.map((flag) => [flag, { type: "string" } as const]));
  const { values, positionals } = parseArgs({ args, options, strict: false, allowPositionals: true });
  const flags = Object.fromEntries(Object.entries(values).filter(([, value]) => typeof value === "string"));
  return { flags, github: values.github === true, words: positionals };
}

const isIn = (folder: string, file: string): boolean => resolve(file).startsWith(resolve(folder) + sep);

export async function reportFailure(error: unknown, program: Command, args: string[]): Promise<void> {
  const isUsage = error instanceof CommanderError;
  const doubt = isUsage ? usageDoubt(error) : errorDoubt(error);
  // Commander has printed its own.
  if (!isUsage) printError(doubt);
  const { flags, github, words } = readLeniently(args);
  const [name = "", ...paths] = words;
  const command = program.commands.find((it) => it.name() === name);
  if (command && !writesReports(command)) return;
  const readsReports = ["report", "merge"].includes(name);
  // The user meant to read the file in `squall report --json run.json`, and a merge reads all that is in its folders.
  const isMeantAsInput = (file: string): boolean =>
    readsReports && /\.json$/i.test(file) && (paths.length === 0 || paths.some((path) => isIn(path, file)));
  const outputs = chooseOutputs(flags, paths).allowed.filter(({ file }) => !isMeantAsInput(file));
  if (name === "mutate") return (await import("./mutation-outputs.js")).replaceEarlierScores(outputs, doubt.message);
  const reports = await writeOutputs(outputs, [notRun(doubt)]);
  if (github && readsReports) await (await import("./github.js")).tellGitHub(reports);
}
