import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../package/info.js";
import { runOptions } from "../run/run.js";
import type { BudgetFlags } from "./budget-command.js";
import type { ExportFlags } from "./export-command.js";
import type { ReplayFlags } from "./replay-command.js";
import { runCommand, type RunFlags } from "./run-command.js";

type Checked = Exclude<keyof typeof runOptions.shape, "signal" | "onEvent">;

const wholeNumber = (text: string): number => (/^\d+(_\d+)*$/.test(text) ? Number(text.replaceAll("_", "")) : NaN);

function range(text: string): unknown {
  if (/\.\.(?!=)/.test(text)) throw new InvalidArgumentError("Write a range as A..=B, which includes both ends.");
  return text.includes("..=") ? text.split("..=").map(wholeNumber) : wholeNumber(text);
}

function findingNumber(text: string): number {
  if (wholeNumber(text) >= 1) return wholeNumber(text);
  throw new InvalidArgumentError("Expected a number from 1.");
}

function percent(text: string): number {
  // A bare 0.05 could be meant as a fraction.
  if (/^\d+(\.\d+)?%$|^\d+$/.test(text)) return parseFloat(text);
  throw new InvalidArgumentError("Expected a percentage, such as 5% or 0.5%.");
}

/** A flag that is checked by the same rule as the library's option. */
function flag(
  name: Checked,
  placeholder: string,
  description: string,
  read: (text: string) => unknown = String,
): Option {
  return new Option(`--${name} <${placeholder}>`, description).argParser((text) => {
    const { data, error } = runOptions.shape[name].safeParse(read(text));
    if (error) throw new InvalidArgumentError(`${error.issues[0]?.message.replace(/^e/, "E") ?? ""}.`);
    return data;
  });
}

function withSearchFlags(command: Command): Command {
  return command
    .addOption(flag("seed", "n", "repeat a run (default: a fresh one)", wholeNumber))
    .addOption(flag("steps", "a..=b", "steps in a case (default: 1..=30)", range))
    .addOption(flag("cases", "n", "cases to run (default: 256)", wholeNumber))
    .addOption(flag("time", "duration", "stop after this long, such as 30s; alone, it lifts the case count"))
    .addOption(flag("auth", "mode", "mock, strict or real (default: strict)"))
    .addOption(flag("workers", "n", "worker processes (default: one a core)", wholeNumber))
    .addOption(flag("suite", "name", "run only this suite"))
    .addOption(flag("invariant", "name", "check only this invariant"))
    .addOption(flag("timeout", "duration", "how long one handler or invariant may take (default: 10s)"));
}

function withOutputs(command: Command): Command {
  return command
    .option("--json <file>", "write the report to a file")
    .option("--html <file>", "write it as a page")
    .option("--junit <file>", "write it as JUnit XML");
}

export function createProgram(): Command {
  const program = new Command("squall")
    .description("Finds the sequence of calls that breaks a Soroban contract.")
    .version(version)
    .exitOverride()
    .addHelpText("afterAll", "\nExit status: 0 held, 1 violation, 2 usage or configuration error, 3 inconclusive.");

  withOutputs(withSearchFlags(program.command("run")))
    .description("search for a sequence that breaks an invariant")
    .argument("[paths...]", "suite files, folders of *.squall.ts, or Wasm files (default: this folder)")
    .option("--no-replay", "do not replay the saved ones first")
    .option("--no-save", "do not save findings beside their suites")
    .option("--no-color", "print without colour")
    .action((paths: string[], flags: RunFlags) => runCommand(paths, flags));

  program
    .command("budget")
    .description("meter each handler, and write the figures beside the suite or check them")
    .argument("[paths...]", "as for run")
    .addOption(
      new Option("--check", "exit 1 if a figure grew, or 2 if the file is out of date").conflicts([
        "seed",
        "cases",
        "steps",
        "auth",
      ]),
    )
    .option("--tolerance <percent>", "the growth to allow (default: the file's, or 5%)", percent)
    .addOption(
      new Option("--maximize <name>", "search for the greatest value of a resource, such as instructions").conflicts([
        "check",
        "tolerance",
      ]),
    )
    .addOption(flag("seed", "n", "(default: the file's, or 1)", wholeNumber))
    .addOption(flag("cases", "n", "cases to run (default: the file's, or 64)", wholeNumber))
    .addOption(flag("steps", "a..=b", "steps in a case (default: the file's, or the suite's)", range))
    .addOption(flag("auth", "mode", "mock, strict or real (default: the file's, or the suite's)"))
    .addOption(flag("workers", "n", "worker processes (default: one a core)", wholeNumber))
    .addOption(flag("suite", "name", "meter only this suite"))
    .addOption(flag("timeout", "duration", "how long one handler may take (default: 10s)"))
    .option("--no-color", "print without colour")
    .action(async (paths: string[], flags: BudgetFlags) =>
      (await import("./budget-command.js")).budgetCommand(paths, flags),
    );

  withOutputs(program.command("replay"))
    .description("play repro files, and say whether their violations are still there")
    .argument("[paths...]", ".squall files, folders of them, or a JSON report (default: this folder)")
    .addOption(flag("timeout", "duration", "how long one handler or invariant may take (default: 10s)"))
    .option("--no-color", "print without colour")
    .action(async (paths: string[], flags: ReplayFlags) =>
      (await import("./replay-command.js")).replayCommand(paths, flags),
    );

  withSearchFlags(program.command("export"))
    .description("write a finding as a repro, a TypeScript test, a Rust test or a stellar-cli script")
    .argument("[path]", "a suite to search, or a .squall file to replay")
    .requiredOption("--out <file>", "ends in .squall, .ts, .rs or .sh")
    .addOption(
      new Option("--from <run.json>", "take the finding from a report").conflicts([
        "seed",
        "cases",
        "steps",
        "time",
        "auth",
      ]),
    )
    .option("--finding <n>", "which one, when there are several (default: 1)", findingNumber)
    .action(async (path: string | undefined, flags: ExportFlags) =>
      (await import("./export-command.js")).exportCommand(path, flags),
    );

  withOutputs(program.command("report"))
    .description("print a report that --json wrote, or write it in another form")
    .argument("<run.json>")
    .option("--no-color", "print without colour")
    .action(async (file: string, flags: { color: boolean }) =>
      (await import("./report-command.js")).reportCommand(file, flags),
    );

  program
    .command("init")
    .description("write a suite and type declarations for each contract, in this folder")
    .argument("[contract.wasm...]", "(default: Cargo's release builds under target/)")
    .action(async (paths: string[]) => (await import("./init-command.js")).initCommand(paths));

  return program;
}
