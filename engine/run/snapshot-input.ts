// The options that name contracts in a snapshot, in place of a suite.
import { resolve } from "node:path";
import * as z from "zod";
import { SuiteError } from "../core/errors.js";
import { contractOption, NO_CONTRACT } from "../chains/soroban/address.js";
import type { Deployed } from "../contract/overrides.js";

export interface SnapshotOptions {
  /** A ledger snapshot, in which `contracts` are checked with no suite. */
  readonly snapshot?: string;
  /** Their addresses. The first is the target, and the rest are called too. */
  readonly contracts?: readonly string[];
  /** A Wasm file. Each sequence is also run with it as the target's code, and a difference is a finding. */
  readonly upgrade?: string;
}

export interface SnapshotInput {
  readonly file: string;
  readonly deployed: Deployed;
  /** The absolute paths of Wasm files with code that the snapshot lacks. */
  readonly others: readonly string[] | undefined;
}

const isWasm = (path: string): boolean => /\.wasm$/i.test(path);

export const snapshotOptionFields = {
  snapshot: z.string().min(1, "expected a file").optional(),
  // `--contract` takes every word that follows it, and so also the Wasm files at the end of a command.
  contracts: z
    .array(z.string().refine((it) => isWasm(it) || contractOption.safeParse(it).success, NO_CONTRACT))
    .optional(),
  upgrade: z.string().min(1, "expected a Wasm file").optional(),
};

function refuse(message: string): never {
  throw new SuiteError(message, null);
}

export function snapshotInput(
  { snapshot, contracts: words = [], upgrade }: SnapshotOptions,
  paths: readonly string[],
): SnapshotInput | undefined {
  if (snapshot === undefined)
    return words.length > 0 || upgrade !== undefined ? refuse("--contract and --upgrade need --snapshot") : undefined;
  const suites = paths.filter((path) => !isWasm(path));
  if (suites.length > 0)
    refuse(`--snapshot takes the place of ${suites.join(" ")}. A suite reads one with world.load.`);
  const contracts = [...new Set(words.filter((word) => !isWasm(word)))];
  if (contracts.length === 0) refuse("--snapshot needs --contract, with the address of the contract to check");
  const others = [...new Set([...paths, ...words].filter(isWasm).map((path) => resolve(path)))];
  return {
    file: resolve(snapshot),
    deployed: { contracts, ...(upgrade !== undefined && { upgrade: resolve(upgrade) }) },
    others: others.length > 0 ? others : undefined,
  };
}
