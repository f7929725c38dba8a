import { Command, InvalidArgumentError, Option } from "commander";
import { version } from "../package/info.js";
import { modelOptions } from "../run/intents/model-options.js";
import { runOptions } from "../run/run.js";
import { rpcOptions } from "../chains/soroban/rpc/options.js";
import { rpcUrl } from "../io/server-options.js";
import type { BudgetFlags } from "./budget-command.js";
import type { ExportFlags } from "./export-command.js";
import {
  checkedFlag,
  flag,
  listFlag,
  minScoreFlag,
  noBuildFlag,
  onlyFlag,
  percent,
  range,
  verboseFlag,
  wholeNumber,
  withCrates,
  headersFlag,
  withOutputs,
  withSnapshot,
} from "./flags.js";
import type { InitFlags } from "./init-command.js";
import type { IntentsFlags } from "./intents-command.js";
import type { MergeFlags } from "./merge-command.js";
import { addMutate } from "./mutate-program.js";
import type { NetworkReplayFlags } from "./network-replay-command.js";
import type { ReplayFlags } from "./replay-command.js";
import type { ReportFlags } from "./report-command.js";
import type { RpcFlags } from "./rpc-command.js";
import { runCommand, type RunFlags } from "./run-command.js";
import { addServe, addX402 } from "./x402-program.js";

const LCOV = "write line coverage, for Wasm with debug information";

const GIVE_VERDICTS = ["run", "intents", "replay", "report", "merge", "budget", "test", "fuzz"];

const shardFlag = (): Option => flag("shard", "k/n", "run one of n shares of the cases, for `squall merge`");

function findingNumber(text: string): number {
  if (wholeNumber(text) >= 1) return wholeNumber(text);
  throw new InvalidArgumentError("Expected a number from 1.");
}

function addRpc(program: Command): void {
  const { shape } = rpcOptions;
  const step = (text: string): unknown => (text === "start" ? text : wholeNumber(text));
  program
    .command("rpc")
    .description("serve the sandbox through Stellar RPC's interface, on this machine only")
    .argument("[file]", "a snapshot, a suite, a Wasm file or a .squall repro to begin from (default: an empty ledger)")
    .option("--snapshot <file>", "the same as naming the snapshot")
    .option("--suite <name>", "for a file that has several")
    .addOption(
      checkedFlag(
        shape.step,
        "--step <n>",
        'the state after this step of the repro, or at its "start" (default: the last)',
        step,
      ),
    )
    .addOption(checkedFlag(shape.port, "--port <n>", "0 takes any that is free", wholeNumber).default(8000))
    .addOption(checkedFlag(shape.passphrase, "--passphrase <text>", "(default: Testnet's)"))
    .addOption(
      checkedFlag(
        shape.tick,
        "--tick <duration>",
        'close a ledger this often, or "never" (default: 5s on an empty ledger, else never)',
      ),
    )
    .addOption(
      checkedFlag(
        shape.timeBounds,
        "--time-bounds <clock>",
        "judge them by the ledger's time or the wall's (default: ledger)",
      ),
    )
    .addOption(listFlag("--allow-origin <origin...>", "allowOrigins", "let a page that is not on this machine call it"))
    .option("--keys", "print the keys of the suite's actors, for a wallet")
    .option("--no-color", "print without colour")
    .action(async (file: string | undefined, flags: RpcFlags) =>
      (await import("./rpc-command.js")).rpcCommand(file, flags),
    );
}

function withSearchFlags(command: Command): Command {
  return command
    .addOption(flag("seed", "n", "repeat a run (default: a fresh one)", wholeNumber))
    .addOption(flag("steps", "a..=b", "steps in a case (default: 1..=30)", range))
    .addOption(flag("cases", "n", "cases to run (default: 256, or with no suite as many as take 30s)", wholeNumber))
    .addOption(flag("time", "duration", "stop after this long, such as 30s; alone, it lifts the case count"))
    .addOption(flag("auth", "mode", "mock, strict or real (default: strict)"))
    .addOption(flag("workers", "n", "worker processes (default: SQUALL_WORKERS, or one a core)", wholeNumber))
    .addOption(flag("suite", "name", "run only this suite"))
    .addOption(onlyFlag())
    .addOption(flag("focus", "handler", "give this handler, or WASM.FUNCTION, about half of the steps"))
    .addOption(flag("timeout", "duration", "how long one handler or invariant may take (default: 10s)"))
    .option("--guide", "guide the search by coverage, even if the suite turns that off")
    .option("--no-guide", "draw every case afresh, and measure no coverage")
    .addOption(flag("corpus", "dir", "keep what guidance learns in this folder, and begin from it"));
}

const withStoredOutputs = (command: Command): Command =>
  withOutputs(command)
    .option("--lcov <file>", LCOV)
    .addOption(minScoreFlag())
    .option("--github", "print GitHub Actions annotations instead, and write the job's summary")
    .option("--no-color", "print without colour");

function addIntents(program: Command): void {
  const { shape } = modelOptions;
  withOutputs(withSearchFlags(program.command("intents")))
    .description("work out a bridge's or an escrow's orders, and try to replay, misroute and mistime them")
    .argument(
      "[bridge...]",
      "a Wasm or .sol file, an artifact, or a Foundry or Hardhat project; then the contracts that it needs",
    )
    .addOption(
      flag("fork", "url", "take the bridge from an EVM network's JSON-RPC server, or from a fork's cache file"),
    )
    .addOption(
      listFlag("--contract <address...>", "contracts", "with --fork: the bridge, whose source or ABI is the file"),
    )
    .addOption(headersFlag("with --fork: send it with each request"))
    .option("--refresh", "with --fork: begin from the latest block, and replace the cache")
    .option("--rules", "print the rules by which names are read, and run nothing")
    .addOption(
      checkedFlag(
        shape.url,
        "--model-url <url>",
        "an OpenAI-compatible API to ask when an honest call is refused; its key is SQUALL_MODEL_KEY",
      ),
    )
    .addOption(checkedFlag(shape.name, "--model <name>", "with --model-url: the model to ask"))
    .addOption(
      checkedFlag(shape.tries, "--model-tries <n>", "the most questions for one function (default: 3)", wholeNumber),
    )
    .addOption(checkedFlag(shape.timeout, "--model-timeout <duration>", "for one reply (default: 60s)"))
    .addOption(shardFlag())
    .option("--lcov <file>", LCOV)
    .option("--no-replay", "do not replay saved findings first")
    .option("--no-save", "do not save findings or a model's hints beside the bridge")
    .option("--no-color", "print without colour")
    .action(async (paths: string[], flags: IntentsFlags) =>
      (await import("./intents-command.js")).intentsCommand(paths, flags),
    );
}

export function createProgram(): Command {
  const program = new Command("squall")
    .description("Finds the sequence of calls that breaks a Soroban or a Solidity contract.")
    .version(version)
    .exitOverride();

  withOutputs(withSnapshot(withCrates(withSearchFlags(program.command("run")))))
    .description("search for a sequence that breaks an invariant")
    .argument(
      "[paths...]",
      "suite files or folders of them; a Cargo workspace, a crate or its source; or Wasm files to judge together (default: this folder)",
    )
    .addOption(shardFlag())
    .option("--lcov <file>", LCOV)
    .option("--bail", "stop at the first finding")
    .option("--profile", "show where the time goes: each handler, invariant and pack")
    .option("--no-replay", "do not replay saved findings first")
    .option("--no-save", "do not save findings beside their suites")
    .addOption(verboseFlag())
    .option("--no-color", "print without colour")
    .action((paths: string[], flags: RunFlags) => runCommand(paths, flags));

  addMutate(program);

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
    .addOption(flag("workers", "n", "worker processes (default: SQUALL_WORKERS, or one a core)", wholeNumber))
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
    .addOption(
      new Option("--confirm", "record in each unconfirmed file that its violation is rightly gone").conflicts("rpc"),
    )
    .addOption(
      checkedFlag(rpcUrl, "--rpc <url>", "deploy and play one repro on this network, with real transactions").conflicts(
        ["json", "html", "junit", "failOn"],
      ),
    )
    .addOption(
      checkedFlag(
        runOptions.shape.timeout,
        "--max-wait <duration>",
        "with --rpc: the longest gap to wait out (default: 10m)",
      ),
    )
    .addOption(noBuildFlag())
    .addOption(verboseFlag().conflicts("rpc"))
    .option("--advance", "with --rpc of squall rpc: skip the gaps")
    .option("--no-color", "print without colour")
    .action(async (paths: string[], { rpc, ...flags }: ReplayFlags & Partial<NetworkReplayFlags>, command: Command) => {
      if (rpc !== undefined)
        return (await import("./network-replay-command.js")).networkReplayCommand(paths, { rpc, ...flags });
      if (flags.advance ?? flags.maxWait) command.error("error: --advance and --max-wait need --rpc");
      return (await import("./replay-command.js")).replayCommand(paths, flags);
    });

  withCrates(withSearchFlags(program.command("export")))
    .description("write a finding as a repro, a TypeScript test, a Rust test or a stellar-cli script")
    .argument("[paths...]", "a .squall file, a JSON report, or what to search, as for run (default: this folder)")
    .option("--out <file>", "ends in .squall, .ts, .rs or .sh (default: a Rust test in the contract's crate)")
    .option("--expect-bug", "write a test that passes while the bug is there, and not one that fails")
    .addOption(
      new Option("--from <run.json>", "take the finding from a report").conflicts([
        "seed",
        "cases",
        "steps",
        "time",
        "auth",
        "focus",
        "guide",
        "corpus",
      ]),
    )
    .option("--finding <n>", "which one, when there are several (default: 1)", findingNumber)
    .option("--no-color", "print without colour")
    .action(async (paths: string[], flags: ExportFlags) =>
      (await import("./export-command.js")).exportCommand(paths, flags),
    );

  withStoredOutputs(program.command("report"))
    .description("print a report that --json wrote, or write it in another form")
    .argument("<run.json>")
    .addOption(verboseFlag())
    .action(async (file: string, flags: ReportFlags) =>
      (await import("./report-command.js")).reportCommand(file, flags),
    );

  withStoredOutputs(program.command("merge"))
    .description("make one report of those that --shard runs wrote")
    .argument("<paths...>", "the shards' JSON reports, or folders of them")
    .addOption(flag("corpus", "dir", "store the shards' corpora in this folder, as one"))
    .action(async (paths: string[], flags: MergeFlags) =>
      (await import("./merge-command.js")).mergeCommand(paths, flags),
    );

  withSnapshot(withCrates(program.command("init")))
    .description("learn a contract's set-up, and write its suite and type declarations")
    .argument(
      "[paths...]",
      "Wasm files to judge together, or a crate or its source (default: the contracts of this Cargo workspace)",
    )
    .option("--types-only", "write the declarations, and no suite")
    .addOption(
      new Option("--intents", "write the suite that `squall intents` runs").conflicts([
        "typesOnly",
        "snapshot",
        "fork",
      ]),
    )
    .action(async (paths: string[], flags: InitFlags) => (await import("./init-command.js")).initCommand(paths, flags));

  addIntents(program);
  addRpc(program);
  addX402(program);
  addServe(program);
  const commands = program.commands.flatMap((it) => [it, ...it.commands]);
  for (const command of [program, ...commands.filter((it) => GIVE_VERDICTS.includes(it.name()))])
    command.addHelpText("after", "\nExit status: 0 held, 1 violation, 2 usage or configuration error, 3 inconclusive.");
  return program.showHelpAfterError("To fuzz a contract or a suite, use `squall run <path>`.");
}
