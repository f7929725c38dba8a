// What a run is to search, given its paths and options. Contracts in source are built here.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { isSourceFile } from "../chains/registry.js";
import type { CodeBuilder, OnSourceError } from "../contract/code-builder.js";
import type { ContractsTarget, Target } from "../contract/target.js";
import type { SourceChoice } from "../contract/workspace.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { inputsAt, requireExisting } from "./inputs.js";
import { evmBridgeTargets, isEvmInput } from "./intents/evm-bridges.js";
import { targetsOf } from "./targets.js";

export interface BuildOption {
  /**
   * True, the command's default, builds what is stale: a workspace's crates, and any Wasm in Cargo's build folder that a
   * path, a suite or a repro names. False builds nothing. Without it, only a workspace's crates are built.
   */
  readonly build?: boolean;
}

export interface SourceOptions extends BuildOption {
  /** The crates to run with no suite, with those that they need. The paths then say where to look for them. */
  readonly packages?: readonly string[];
}

export const sourceOptionFields = {
  build: z.boolean().optional(),
  packages: z.array(z.string().min(1, "expected a crate's name")).optional(),
};

export function choiceOf(paths: readonly string[], packages: readonly string[] = []): SourceChoice {
  paths.forEach(requireExisting);
  const unfit = paths.find((path) => statSync(path).isFile() && !isSourceFile(path));
  if (unfit !== undefined) throw new SuiteError(`-p chooses crates, and does not go with ${unfit}`, null);
  return { paths: (paths.length > 0 ? paths : ["."]).map((path) => resolve(path)), packages };
}

export async function findTargets(
  paths: readonly string[],
  { packages = [], build, pack, hints }: SourceOptions & Pick<ContractsTarget, "pack" | "hints">,
  builder: CodeBuilder,
  onError: OnSourceError,
): Promise<Target[]> {
  if (packages.length > 0) {
    if (pack) throw new SuiteError("a pack is applied to Wasm files, so name those and no packages", null);
    return builder.targetsOf(choiceOf(paths, packages), build !== false, onError);
  }
  if (pack && paths[0] !== undefined && isEvmInput(paths[0])) return evmBridgeTargets(paths, hints);
  if (build) await builder.refresh(paths.map((path) => resolve(path)));
  const { files, sources } = inputsAt(paths, pack === undefined);
  const targets = targetsOf(files, { pack, hints });
  const unfit = pack && targets.find(({ kind }) => kind !== "contracts");
  if (unfit) {
    const advice = "A suite applies the pack itself, and `squall run` runs that.";
    throw new SuiteError(`${displayPath(unfit.file)} is no Wasm or Solidity file. ${advice}`, null);
  }
  if (sources.length === 0) return targets;
  return [...targets, ...(await builder.targetsOf(choiceOf(sources), build !== false, onError))];
}
