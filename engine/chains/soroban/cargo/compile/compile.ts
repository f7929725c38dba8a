// One crate's build, as `stellar contract build` runs it, but for the optimiser.
import { readFileSync, statSync, utimesSync } from "node:fs";
import type { BuildControls } from "../../../../contract/code-builder.js";
import { SuiteError } from "../../../../core/errors.js";
import { displayPath } from "../../../../core/location.js";
import { writeWhole } from "../../../../io/files.js";
import { statsOf } from "../../../../io/optional-reads.js";
import type { LibraryCrate } from "../contract-crates.js";
import { buildError, isActivity } from "./build-error.js";
import { environmentFor } from "./environment.js";
import { type BuildOutput, wasmIn } from "./output.js";
import { runTool } from "./run-tool.js";

export type CrateToCompile = Pick<LibraryCrate, "package" | "library" | "manifest" | "root">;

export interface CompileOptions extends BuildControls {
  /** Each as Cargo's `--config` takes it. */
  readonly config?: readonly string[];
  /** For the compiler, on this crate alone. */
  readonly rustcArgs?: readonly string[];
}

function rewrite(wasm: string, code: Buffer): void {
  const { atime, mtime } = statSync(wasm);
  writeWhole(wasm, code);
  // With a later time, Cargo would build again each crate that imports it.
  utimesSync(wasm, atime, mtime);
}

/** Gives the Wasm's path. */
export async function compile(
  crate: CrateToCompile,
  output: BuildOutput,
  { config = [], rustcArgs = [], signal, onEvent }: CompileOptions,
): Promise<string> {
  const started = performance.now();
  onEvent?.({ type: "building", crate: crate.package });
  const args = [
    "rustc",
    "--lib",
    `--manifest-path=${crate.manifest}`,
    "--crate-type=cdylib",
    `--target=${output.triple}`,
    `--profile=${output.profile === "debug" ? "dev" : output.profile}`,
    `--target-dir=${output.targetFolder}`,
    "--message-format=json",
    ...config.map((setting) => `--config=${setting}`),
    "--",
    ...rustcArgs,
  ];
  const onStderr = (line: string): void => {
    if (isActivity(line))
      onEvent?.({ type: "building", crate: crate.package, activity: line.replace(/ \(.*/, "").trim() });
  };
  // The library that reads specs is slow to load, and most runs build nothing.
  const { shakeSpec } = await import("./shake-spec.js");
  const result = await runTool("cargo", args, { cwd: crate.root, env: environmentFor(output), signal, onStderr });
  if (!result.isSuccess) throw buildError(crate.package, crate.root, result);
  const wasm = wasmIn(output, crate.library);
  if (!statsOf(wasm)) throw new SuiteError(`Cargo built ${crate.package}, and left no ${displayPath(wasm)}`, null);
  const shaken = shakeSpec(readFileSync(wasm));
  if (shaken) rewrite(wasm, shaken);
  onEvent?.({
    type: "built",
    crate: crate.package,
    file: displayPath(wasm),
    seconds: (performance.now() - started) / 1000,
  });
  return wasm;
}
