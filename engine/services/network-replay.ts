import * as z from "zod";
import { SuiteError } from "../core/errors.js";
import { withoutRequest } from "../core/checks/request-secrets.js";
import { type Duration, searchOptionFields, toMilliseconds } from "../core/suite/settings.js";
import { validate } from "../core/validate.js";
import { requireRebuildable } from "../chains/soroban/export/operations.js";
import type { NetworkAction } from "../chains/soroban/on-network/network-action.js";
import { findDoubt, findObstacle, gapsOf, secondsOf } from "../chains/soroban/on-network/obstacles.js";
import { rpcUrl } from "../io/server-options.js";
import { replay, type ReplayOptions, type ReplayResult } from "../run/repro/replay.js";

export interface NetworkDeed extends NetworkAction {
  /** The transaction's page in an explorer, if the network has one. */
  readonly link?: string;
}

export interface NetworkReplayOptions extends Pick<ReplayOptions, "build"> {
  /** The URL of a Stellar RPC server of any network but the public one. */
  readonly rpc: string;
  /** The longest gap to wait out. The default is 10 minutes. */
  readonly maxWait?: Duration;
  /** Skips the gaps, which only `squall rpc` can do. */
  readonly advance?: boolean;
  /** How long one call of a handler, invariant or watch may take in the sandbox. */
  readonly timeout?: string;
  /** Told before anything is sent. */
  readonly onStart?: (start: { readonly passphrase: string; readonly waitSeconds: number }) => void;
  readonly onDeed?: (deed: NetworkDeed) => void;
}

export interface NetworkReplay {
  readonly sandbox: ReplayResult;
  /** They stop after a call that succeeded on only one of the two. */
  readonly deeds: readonly NetworkDeed[];
  readonly agrees: boolean;
  /** Why that may not show that the same happened. */
  readonly doubt: string | undefined;
  /** What each of the suite's names has on the network. */
  readonly addresses: Readonly<Record<string, string>>;
}

const listener = <T>(): z.ZodType<T | undefined> =>
  z.custom<T>((value) => typeof value === "function", "expected a function").optional();

const networkReplayOptions = z.strictObject({
  rpc: rpcUrl,
  maxWait: searchOptionFields.timeout,
  advance: z.boolean().optional(),
  timeout: z.string().optional(),
  build: z.boolean().optional(),
  onStart: listener<NetworkReplayOptions["onStart"]>(),
  onDeed: listener<NetworkReplayOptions["onDeed"]>(),
});

async function replayOne(file: string, options: ReplayOptions): Promise<Required<ReplayResult>> {
  const [result, ...more] = await replay(file, options);
  if (!result || more.length > 0)
    throw new SuiteError(`--rpc takes one repro, and ${file} has ${more.length + 1}`, null);
  const [problem] = result.problems;
  if (problem) throw new SuiteError(problem.message, { file: result.file, line: problem.line });
  return result as Required<ReplayResult>;
}

/** Deploys and plays a repro with real transactions, and compares each outcome with the sandbox's. */
export async function replayOnNetwork(file: string, options: NetworkReplayOptions): Promise<NetworkReplay> {
  const {
    rpc,
    maxWait = "10m",
    advance = false,
    timeout,
    onStart,
    onDeed,
  } = validate(networkReplayOptions, options, "replayOnNetwork");
  const sandbox = await replayOne(file, { timeout, build: options.build });
  const { report, log, findings } = sandbox;
  if (report.chain !== undefined)
    throw new SuiteError(`${sandbox.file} is not for Soroban, so it cannot run on a Stellar network`, null);
  requireRebuildable(report, "a replay on a network");
  const obstacle = findObstacle(report, log.steps, advance ? Infinity : toMilliseconds(maxWait) / 1000);
  if (obstacle !== undefined) throw new SuiteError(`${sandbox.file} cannot run on a network: ${obstacle}`, null);
  // The SDK takes longer to load than a short run does.
  const [{ Connection, describeFault, explorerLink }, { NetworkPlayer }, { keysFor }] = await Promise.all([
    import("../chains/soroban/on-network/connection.js"),
    import("../chains/soroban/on-network/network-player.js"),
    import("../chains/soroban/on-network/keys.js"),
  ]);
  const keys = keysFor(report, process.env);
  const deeds = [] as NetworkDeed[];
  try {
    const connection = await Connection.open(rpc);
    const { passphrase } = connection;
    const player = new NetworkPlayer(report, keys, connection, advance, (deed) => {
      const told = {
        ...deed,
        network: deed.agrees ? deed.network : withoutRequest(deed.network, rpc),
        link: deed.hash && explorerLink(rpc, passphrase, deed.hash),
      };
      deeds.push(told);
      onDeed?.(told);
    });
    const waits = advance ? [] : gapsOf(report, log.steps).map(({ gap }) => secondsOf(gap));
    onStart?.({ passphrase, waitSeconds: waits.reduce((sum, seconds) => sum + seconds, 0) });
    await player.perform(log.steps, findings);
    const doubt = findDoubt(report, sandbox, await connection.ttlSettings());
    return { sandbox, deeds, doubt, agrees: deeds.every(({ agrees }) => agrees), addresses: player.addresses };
  } catch (error) {
    if (error instanceof SuiteError) throw error;
    throw new SuiteError(
      `the replay stopped at ${new URL(rpc).origin}: ${withoutRequest(describeFault(error), rpc)}`,
      null,
    );
  }
}
