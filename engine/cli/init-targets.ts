// What `squall init` writes suites for, and where.
import { statSync } from "node:fs";
import { resolve } from "node:path";
import { glob } from "tinyglobby";
import { openBuilder } from "../chains/registry.js";
import type { BuildControls } from "../contract/code-builder.js";
import type { ContractsTarget, GeneratedTarget } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { pathsIn } from "../io/optional-reads.js";
import { choiceOf, type SourceOptions } from "../run/find-targets.js";
import { folderIn, isSource, requireNoSource } from "../run/inputs.js";
import { requireContracts } from "../run/scaffold.js";
import { wasmFilesIn } from "../run/wasm-folder.js";

async function findBuilds(): Promise<string[]> {
  for (const folder of ["target/wasm32v1-none/release", "target/wasm32-unknown-unknown/release", "."]) {
    const found = await glob(`${folder}/*.wasm`, { ignore: "**/*.optimized.wasm" });
    if (found.length > 0) return found.sort();
  }
  throw new SuiteError(
    "there is no Wasm here or under target/. Build the contract, or name it: squall init contract.wasm",
    null,
  );
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [resolve(path)];
  const files = wasmFilesIn(path);
  if (files.length === 0) throw new SuiteError(`there is no Wasm directly in ${path}`, null);
  return files;
}

/** Files that are named go together, as in `squall run`. Those that are found each get a suite. */
async function wasmTargets(given: readonly string[]): Promise<ContractsTarget[]> {
  const paths = [...new Set((given.length > 0 ? given : await findBuilds()).flatMap(filesAt))];
  paths.forEach(requireNoSource);
  await requireContracts(paths);
  const groups = given.length > 0 ? [paths] : paths.map((path) => [path]);
  return groups.map(([file = "", ...others]) => ({ kind: "contracts", file, others }));
}

export async function contractTargets(
  given: readonly string[],
  { packages = [], build }: SourceOptions,
  controls: BuildControls,
): Promise<ContractsTarget[]> {
  const builder = openBuilder(controls);
  const sources = (given.length > 0 ? given : ["."]).filter(
    (path) => packages.length > 0 || isSource(path, given.length > 0),
  );
  const rest = given.filter((path) => !sources.includes(path));
  if (build) await builder.refresh(rest.map((path) => resolve(path)));
  if (sources.length === 0) return wasmTargets(given);
  const groups = await builder.targetsOf(choiceOf(sources, packages), build !== false, (error) =>
    Promise.reject(error),
  );
  return [...groups, ...(rest.length > 0 ? await wasmTargets(rest) : [])];
}

/** A workspace's files go in one folder of it, unless `init` has written in the working folder before. */
export function folderFor(target: GeneratedTarget): string {
  const root = target.kind === "contracts" ? target.workspace?.root : undefined;
  const isInUse = pathsIn(".").some((path) => path.endsWith(".contract.d.ts"));
  return root === undefined || isInUse ? "." : folderIn(root);
}
