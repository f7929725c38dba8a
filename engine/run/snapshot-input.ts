// The options that name contracts in a snapshot or on a fork, in place of a suite.
import { resolve } from "node:path";
import * as z from "zod";
import { NO_SNAPSHOT_CONTRACT, snapshotContract } from "../chains/registry.js";
import type { SnapshotTarget } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { forkOptionFields, type ForkRunOptions, forkTarget } from "./fork/fork-input.js";

export interface SnapshotOptions extends ForkRunOptions {
  /** A ledger snapshot, in which `contracts` are checked with no suite. */
  readonly snapshot?: string;
  /** Their addresses. The first is the target, and the rest are called too. */
  readonly contracts?: readonly string[];
  /** A Wasm file. Each sequence is also run with it as the target's code, and a difference is a finding. */
  readonly upgrade?: string;
}

const isWasm = (path: string): boolean => /\.wasm$/i.test(path);

export const snapshotOptionFields = {
  ...forkOptionFields,
  snapshot: z.string().min(1, "expected a file").optional(),
  // `--contract` takes every word that follows it, and so also the Wasm files at the end of a command.
  contracts: z
    .array(z.string().refine((it) => isWasm(it) || snapshotContract.safeParse(it).success, NO_SNAPSHOT_CONTRACT))
    .optional(),
  upgrade: z.string().min(1, "expected a Wasm file").optional(),
};

function refuse(message: string): never {
  throw new SuiteError(message, null);
}

export function snapshotTarget(
  { snapshot, fork, contracts: words = [], upgrade }: SnapshotOptions,
  paths: readonly string[],
): SnapshotTarget | undefined {
  const contracts = [...new Set(words.filter((word) => !isWasm(word)))];
  if (fork !== undefined && snapshot !== undefined) refuse("give either --fork or --snapshot");
  if (fork !== undefined) return forkTarget(fork, contracts, [...paths, ...words.filter(isWasm)], upgrade);
  if (snapshot === undefined)
    return words.length > 0 || upgrade !== undefined
      ? refuse("--contract and --upgrade need --snapshot or --fork")
      : undefined;
  const suites = paths.filter((path) => !isWasm(path));
  if (suites.length > 0)
    refuse(`--snapshot takes the place of ${suites.join(" ")}. A suite reads one with world.load.`);
  if (contracts.length === 0) refuse("--snapshot needs --contract, with the address of the contract to check");
  const others = [...new Set([...paths, ...words].filter(isWasm).map((path) => resolve(path)))];
  return { kind: "snapshot", file: resolve(snapshot), contracts, others, upgrade: upgrade && resolve(upgrade) };
}
