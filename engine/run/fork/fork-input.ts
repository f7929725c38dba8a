// The options that name contracts on a fork, in place of a suite. No error here repeats what may hold a key.
import { resolve } from "node:path";
import * as z from "zod";
import { rpcHeaders, rpcUrl, shortNameOf } from "../../chains/registry.js";
import type { SnapshotTarget } from "../../contract/target.js";
import { isLikeUrl } from "../../core/checks/request-secrets.js";
import { SuiteError } from "../../core/errors.js";
import type { ForkServer } from "../../protocol/fork.js";

export interface ForkRunOptions {
  /** The URL of a Stellar RPC server, on whose network `contracts` are checked with no suite. Or a fork's cache, to ask none. */
  readonly fork?: string;
  /** Sent with each request, as for an API key. Neither they nor the URL are stored. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Forks afresh, and replaces the cache. */
  readonly refresh?: boolean;
}

export const isCache = (fork: string): boolean => /\.json$/i.test(fork) && !isLikeUrl(fork);

export const forkOptionFields = {
  fork: z
    .string()
    .refine(
      (fork) => isCache(fork) || rpcUrl.safeParse(fork).success,
      "expected an http:// or https:// URL with no password in it, or a fork's .json cache",
    )
    .optional(),
  headers: rpcHeaders.optional(),
  refresh: z.boolean().optional(),
};

/** @param files What else was named, which a fork has no use for. */
export function forkTarget(
  fork: string,
  contracts: readonly string[],
  files: readonly string[],
  upgrade: string | undefined,
): SnapshotTarget {
  const [main] = contracts;
  if (files.length > 0) {
    const advice = "Give new code to --upgrade. A suite forks with world.fork.";
    throw new SuiteError(`--fork runs the network's own code, and takes no files. ${advice}`, null);
  }
  if (main === undefined)
    throw new SuiteError("--fork needs --contract, with the address of the contract to check", null);
  const file = resolve(isCache(fork) ? fork : `${shortNameOf(main)}.fork.json`);
  return { kind: "snapshot", file, isFork: true, contracts, others: [], upgrade: upgrade && resolve(upgrade) };
}

/** Undefined unless the target is a fork. */
export function forkServer(
  { fork, headers = {}, refresh = false }: ForkRunOptions,
  target: SnapshotTarget | undefined,
): ForkServer | undefined {
  const rpc = fork === undefined || isCache(fork) ? undefined : fork;
  if (rpc === undefined && (refresh || Object.keys(headers).length > 0))
    throw new SuiteError("--header and --refresh need --fork with a URL. A suite gives them to world.fork.", null);
  return target?.isFork ? { cache: target.file, rpc, headers, refresh } : undefined;
}
