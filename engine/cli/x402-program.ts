// The flags of `squall x402` and `squall serve`.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { ZodType } from "zod";
import { chainName, x402Options } from "../packs/x402/options.js";
import { chargeOptions, serviceOptions } from "../services/facilitator/options.js";
import { checkedFlag, flag, listFlag, wholeNumber, withOutputs } from "./flags.js";
import type { ServeFlags } from "./serve-command.js";
import type { X402Flags } from "./x402-command.js";

const { shape } = x402Options;

const words = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** Its values may be given with commas, or with the flag again. */
function commaFlag(rule: ZodType, usage: string, description: string): Option {
  const option = checkedFlag(rule, usage, description, (text) => (words(text).length > 0 ? words(text) : [text]));
  const read = option.parseArg as (text: string) => string[];
  return option.argParser((text, earlier: string[] | undefined) => [...(earlier ?? []), ...read(text)]);
}

const chainFlag = (): Option => checkedFlag(chainName, "--chain <stellar|algorand>", "(default: stellar)");

const withTarget = (command: Command): Command =>
  command
    .argument("[url]", "where it serves /verify, /settle and /supported")
    .addOption(chainFlag())
    .option("--command <command>", "starts it, with PORT, its node's URL and SQUALL_FACILITATOR_SECRET set")
    .addOption(
      checkedFlag(
        shape.algod,
        "--algod <url>",
        "a real Algorand node, with SQUALL_ALGOD_TOKEN and SQUALL_ALGOD_KEY set",
      ),
    );

function withTestFlags(command: Command): Command {
  return withOutputs(withTarget(command))
    .option("--config <file>", "a suite that uses the x402 pack (default: x402.squall.ts, if it is here)")
    .addOption(flag("suite", "name", "for a configuration that has several"))
    .addOption(
      checkedFlag(
        shape.rpcPort,
        "--rpc-port <n>",
        "where it finds the sandbox (default: 8000, or any with --command)",
        wholeNumber,
      ),
    )
    .addOption(
      checkedFlag(shape.wait, "--wait <duration>", "how long it may take to listen (default: 30s with --command)"),
    )
    .addOption(checkedFlag(shape.timeout, "--timeout <duration>", "for each request (default: 10s)"))
    .option("--header <name: value>", "send it with each request", (text, earlier: string[] | undefined) => [
      ...(earlier ?? []),
      text,
    ])
    .addOption(
      commaFlag(shape.accounts, "--account <address>", "fund an account of its own that /supported does not list"),
    )
    .addOption(
      checkedFlag(shape.lateWait, "--late-wait <duration>", "how long L2 watches for a late transfer (default: 30s)"),
    )
    .addOption(
      checkedFlag(
        shape.asset,
        "--asset <asset>",
        "CODE:ISSUER, or on Algorand an id (default: the test network's USDC)",
      ),
    )
    .addOption(
      checkedFlag(shape.otherAssets, "--other-assets <accepted|refused>", "whether it is meant to take any other"),
    )
    .addOption(
      checkedFlag(
        shape.maxFee,
        "--max-fee <n>",
        "the most that it should bid, in stroops or microAlgos (default: ten times an honest bid)",
        wholeNumber,
      ),
    )
    .option("--no-color", "print without colour");
}

export function addX402(program: Command): void {
  const x402 = program.command("x402").description("check an x402 payment facilitator against the sandbox");
  const load = (): Promise<typeof import("./x402-command.js")> => import("./x402-command.js");
  withTarget(x402.command("init"))
    .description("write x402.squall.ts, which configures the checks")
    .action(async (url: string | undefined, flags: X402Flags) => (await load()).x402Init(url, flags));
  withTestFlags(x402.command("test"))
    .description("run every check, or some")
    .addOption(commaFlag(shape.only, "--only <ids>", "run only these checks, such as U1,S7"))
    .action(async (url: string | undefined, flags: X402Flags) => (await load()).x402Test(url, flags));
  const ids = (text: string): string[] => {
    if (words(text).length === 0) throw new InvalidArgumentError("Expected an id such as U1.");
    return words(text);
  };
  withTestFlags(x402.command("fuzz").argument("<id>", 'the check whose payments to send, such as U1, or "all"', ids))
    .description("send drawn combinations of tampering, order and concurrency, and shrink a failure")
    .addOption(flag("seed", "n", "repeat a run (default: a fresh one)", wholeNumber))
    .addOption(flag("cases", "n", "for each check (default: 40)", wholeNumber))
    .addOption(flag("time", "duration", "stop each check after this long; alone, it lifts the case count"))
    .action(async (only: string[], url: string | undefined, flags: X402Flags) =>
      (await load()).x402Test(url, { ...flags, fuzz: true, only: only.join() === "all" ? undefined : only }),
    );
}

export function addServe(program: Command): void {
  const own = serviceOptions.shape;
  const charge = chargeOptions.shape;
  program
    .command("serve")
    .description("serve POST /verify-facilitator, which runs the x402 checks and replies with the report")
    .addOption(listFlag("--allow <url...>", "allow", "the only facilitators that may be tested").makeOptionMandatory())
    .addOption(checkedFlag(chainName, "--chain <stellar|algorand>", "for a request that names none (default: stellar)"))
    .addOption(checkedFlag(own.host, "--host <address>", "(default: 127.0.0.1)"))
    .addOption(checkedFlag(own.port, "--port <n>", "0 takes any that is free", wholeNumber).default(8402))
    .addOption(
      checkedFlag(
        own.rpcPort,
        "--rpc-port <n>",
        "the sandbox of the first facilitator; each next has the port after (default: 8000)",
        wholeNumber,
      ),
    )
    .addOption(checkedFlag(own.jobs, "--jobs <n>", "tests at once (default: 2)", wholeNumber))
    .addOption(checkedFlag(own.time, "--time <duration>", "how long one may take (default: 2m)"))
    .addOption(
      checkedFlag(charge.amount, "--price <amount>", "charge this for each test, in the asset's smallest unit"),
    )
    .addOption(checkedFlag(charge.asset, "--pay-asset <C...>", "with --price"))
    .addOption(checkedFlag(charge.payTo, "--pay-to <address>", "with --price"))
    .addOption(
      checkedFlag(charge.facilitator, "--pay-facilitator <url>", "with --price: the one that settles these payments"),
    )
    .addOption(checkedFlag(charge.network, "--pay-network <network>", "(default: stellar:testnet)"))
    .action(async (flags: ServeFlags) => (await import("./serve-command.js")).serveCommand(flags));
}
