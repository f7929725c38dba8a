// The x402 pack as one call, for the command, the service and programs.
import * as z from "zod";
import { SuiteError } from "../../core/errors.js";
import { displayPath } from "../../core/location.js";
import { shownUrl } from "../../core/checks/request-secrets.js";
import { validate } from "../../core/validate.js";
import { packagePath } from "../../package/info.js";
import { facilitatorUrl } from "../../packs/x402/facilitator-url.js";
import { chainName, type X402Options } from "../../packs/x402/options.js";
import type { RunEvent } from "../../protocol/events.js";
import type { Report } from "../../protocol/report.js";
import { failingOn, failOnOption } from "../../run/fail-on.js";
import { run, type RunOptions, suitesIn } from "../../run/run.js";

export interface TestFacilitatorOptions
  extends
    Omit<X402Options, "chain">,
    Pick<RunOptions, "seed" | "cases" | "time" | "suite" | "failOn" | "signal" | "onEvent"> {
  /** A chain of your own is code, so it is given in the suite that `config` names. */
  readonly chain?: "stellar" | "algorand";
  /** A suite file that uses the x402 pack. The other options override its own. */
  readonly config?: string;
}

/** Headers are left out, as they are secrets. So are a command and a URL's path and query, which may hold some. */
function repeatCommand(options: TestFacilitatorOptions, { repeat, seed }: Report): string[] {
  const {
    url,
    chain,
    algod,
    only = [],
    fuzz,
    config,
    suite,
    command,
    rpcPort,
    wait,
    timeout,
    lateWait,
    asset,
    otherAssets,
    maxFee,
    accounts = [],
  } = options;
  const ids = [only].flat().join(",");
  const flags = {
    config: config && displayPath(config),
    suite,
    chain,
    algod: algod && shownUrl(algod),
    only: fuzz ? undefined : ids || undefined,
    command: command && "...",
    "rpc-port": rpcPort,
    wait,
    timeout,
    "late-wait": lateWait,
    asset,
    "other-assets": otherAssets,
    "max-fee": maxFee,
    account: [accounts].flat().join(",") || undefined,
    ...(fuzz && { seed, cases: repeat[repeat.lastIndexOf("--cases") + 1] }),
  };
  return [
    ...["squall", "x402", ...(fuzz ? ["fuzz", ids || "all"] : ["test"]), ...(url === undefined ? [] : [shownUrl(url)])],
    ...Object.entries(flags).flatMap(([name, value]) => (value === undefined ? [] : [`--${name}`, String(value)])),
  ];
}

/**
 * Runs the x402 pack's checks on one facilitator. It gives no report if it is aborted before they begin.
 * @throws SuiteError for a fault in the options or the configuration.
 */
export async function testFacilitator(options: TestFacilitatorOptions): Promise<Report | undefined> {
  const { config, suite, seed, cases, time, failOn, signal, onEvent, ...rest } = validate(
    z.looseObject({ url: facilitatorUrl.optional(), chain: chainName.optional(), failOn: failOnOption }),
    options,
    "testFacilitator",
  ) as TestFacilitatorOptions;
  // A command that is given here is relative to the working folder, and not to a suite.
  const given = { ...(rest.command !== undefined && { cwd: process.cwd() }), ...rest };
  const x402 = Object.fromEntries(Object.entries<unknown>(given).filter(([, value]) => value !== undefined));
  const renamed = config === undefined && { file: rest.url === undefined ? "its command" : shownUrl(rest.url) };
  const restate = (report: Report): Report =>
    failingOn({ ...report, ...renamed, repeat: repeatCommand(options, report) }, failOn);
  const pass = (event: RunEvent): void => {
    if (event.type === "suite-finished") onEvent?.({ ...event, report: restate(event.report) });
    else onEvent?.(event.type === "suite-started" ? { ...event, ...renamed } : event);
  };
  const file = config ?? packagePath("dist/facilitator-suite.js");
  const chosen = suite ?? (config === undefined ? undefined : await onlySuiteOf(config));
  const [report] = await run(file, {
    suite: chosen,
    seed,
    cases,
    time,
    signal,
    onEvent: pass,
    workers: 1,
    replay: false,
    parameters: { x402 },
  });
  return report && restate(report);
}

async function onlySuiteOf(config: string): Promise<string | undefined> {
  const names = await suitesIn(config);
  if (names.length > 1)
    throw new SuiteError(`${config} has the suites ${names.join(", ")}. Choose one with --suite.`, null);
  return names[0];
}
