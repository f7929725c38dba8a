// The options that name contracts in a snapshot or on a fork, in place of a suite.
import { resolve } from "node:path";
import * as z from "zod";
import { NO_SNAPSHOT_CONTRACT, snapshotContract } from "../chains/registry.js";
import type { SnapshotTarget, Target } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { isEvmCode } from "../protocol/file-names.js";
import { forkOptionFields, type ForkRunOptions, forkTarget, isCache } from "./fork/fork-input.js";
import { isSource } from "./inputs.js";
import { evmForkTarget, isEvmAddress } from "./intents/evm-bridges.js";

export interface SnapshotOptions extends ForkRunOptions {
  /** A ledger snapshot, in which `contracts` are checked with no suite. With no `contracts`, it is a Rust test's. */
  readonly snapshot?: string;
  /** False leaves out the snapshots of a workspace's tests, from which cases otherwise begin too. */
  readonly snapshots?: boolean;
  /** Their addresses. The first is the target, and the rest are called too. */
  readonly contracts?: readonly string[];
  /** A Wasm file. Each sequence is also run with it as the target's code, and a difference is a finding. */
  readonly upgrade?: string;
}

const isWasm = (path: string): boolean => /\.wasm$/i.test(path);

export const snapshotOptionFields = {
  ...forkOptionFields,
  snapshot: z.string().min(1, "expected a file").optional(),
  snapshots: z.boolean().optional(),
  // `--contract` takes every word that follows it, and so also the Wasm files at the end of a command.
  contracts: z
    .array(
      z
        .string()
        .refine(
          (it) => isWasm(it) || isEvmCode(it) || isEvmAddress(it) || snapshotContract.safeParse(it).success,
          NO_SNAPSHOT_CONTRACT,
        ),
    )
    .optional(),
  upgrade: z.string().min(1, "expected a Wasm file").optional(),
};

function refuse(message: string): never {
  throw new SuiteError(message, null);
}

export function snapshotTarget(
  { snapshot, fork, contracts: words = [], upgrade }: SnapshotOptions,
  paths: readonly string[],
  { pack, hints }: Pick<SnapshotTarget, "pack" | "hints"> = {},
): SnapshotTarget | undefined {
  if (words.some(isEvmAddress) || (pack && fork !== undefined)) {
    if (!pack) refuse("a contract on the EVM needs a suite with world.fork. For a bridge, use `squall intents`.");
    if (fork === undefined || !words.some(isEvmAddress))
      refuse("a bridge on a network needs both --fork URL and --contract 0x..., and must be on the EVM");
    const files = [...paths, ...words.filter((word) => !isEvmAddress(word))];
    return { ...evmForkTarget(isCache(fork) ? fork : undefined, words.filter(isEvmAddress), files), hints };
  }
  const contracts = [...new Set(words.filter((word) => !isWasm(word)))];
  if (fork !== undefined && snapshot !== undefined) refuse("give either --fork or --snapshot");
  if (fork !== undefined) return forkTarget(fork, contracts, [...paths, ...words.filter(isWasm)], upgrade);
  if (snapshot === undefined)
    return words.length > 0 || upgrade !== undefined
      ? refuse("--contract and --upgrade need --snapshot or --fork")
      : undefined;
  // It is then a test's, and goes with those files or with the workspace's.
  if (words.length === 0 && upgrade === undefined && (paths.length > 0 || isSource(".", false))) return undefined;
  const suites = paths.filter((path) => !isWasm(path));
  if (suites.length > 0)
    refuse(`--snapshot takes the place of ${suites.join(" ")}. A suite reads one with world.load.`);
  if (contracts.length === 0)
    refuse(
      "--snapshot needs --contract, with the address of the contract to check. For a Rust test's snapshot, give its contracts' Wasm instead.",
    );
  const others = [...new Set([...paths, ...words].filter(isWasm).map((path) => resolve(path)))];
  return { kind: "snapshot", file: resolve(snapshot), contracts, others, upgrade: upgrade && resolve(upgrade) };
}

/** Tells each target which tests its cases are also to begin from. */
export function withTests<Given extends Target>(
  targets: readonly Given[],
  { snapshot, snapshots }: SnapshotOptions,
): Given[] {
  if (snapshot !== undefined && snapshots === false) refuse("give either --snapshot or --no-snapshots");
  const chosen = snapshot === undefined ? snapshots : resolve(snapshot);
  return targets.map((target) => {
    if (target.kind === "suite" && snapshot !== undefined)
      refuse(`--snapshot takes the place of ${displayPath(target.file)}. A suite reads one with world.load.`);
    return target.kind === "contracts" && chosen !== undefined && chosen !== true
      ? { ...target, snapshot: chosen }
      : target;
  });
}
