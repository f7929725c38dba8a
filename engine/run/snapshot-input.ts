// The options that name contracts in a snapshot, in place of a suite.
import { resolve } from "node:path";
import * as z from "zod";
import { SuiteError } from "../core/errors.js";
import { contractOption } from "../soroban/address.js";
import type { Deployed } from "../soroban/build-suite.js";

export interface SnapshotOptions {
  /** A ledger snapshot, in which `contracts` are checked with no suite. */
  readonly snapshot?: string;
  /** Their addresses. The first is the target, and the rest are called too. */
  readonly contracts?: readonly string[];
  /** A Wasm file. Each sequence is also run with it as the target's code, and a difference is a finding. */
  readonly upgrade?: string;
}

export const snapshotOptionFields = {
  snapshot: z.string().min(1, "expected a file").optional(),
  contracts: z.array(contractOption).optional(),
  upgrade: z.string().min(1, "expected a Wasm file").optional(),
};

export function snapshotInput(
  { snapshot, contracts = [], upgrade }: SnapshotOptions,
  paths: readonly string[],
): { readonly file: string; readonly deployed: Deployed } | undefined {
  const refuse = (message: string): never => {
    throw new SuiteError(message, null);
  };
  if (snapshot === undefined)
    return contracts.length > 0 || upgrade !== undefined
      ? refuse("--contract and --upgrade need --snapshot")
      : undefined;
  if (paths.length > 0) refuse(`--snapshot takes the place of ${paths.join(" ")}. A suite reads one with world.load.`);
  if (contracts.length === 0) refuse("--snapshot needs --contract, with the address of the contract to check");
  const deployed = { contracts: [...new Set(contracts)], ...(upgrade !== undefined && { upgrade: resolve(upgrade) }) };
  return { file: resolve(snapshot), deployed };
}
