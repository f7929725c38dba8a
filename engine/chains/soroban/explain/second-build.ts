// Builds a contract again, in a folder of Squall's own, to explain what its real build did.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import type { BuildControls } from "../../../contract/code-builder.js";
import type { BuildPurpose } from "../../../contract/explainer.js";
import { bytesOf, textOf, tomlOf } from "../../../io/optional-reads.js";
import { isBuildFolder } from "../../../io/build-folder.js";
import { slug } from "../../../wording/text.js";
import { readBuild } from "../cargo/build.js";
import { compile } from "../cargo/compile/compile.js";
import { type BuildOutput, folderOf, outputAt } from "../cargo/compile/output.js";
import { crateOfWasm } from "../cargo/contract-crates.js";
import { whyStaleHere } from "../cargo/why-stale.js";
import { sha256 } from "../network.js";
import { borrowBuilds } from "./borrow-builds.js";
import { panicHookArguments } from "./panic-hook.js";

const LOGGING = /\blog!|\.logs\(\)/;

const lockFile = z.object({ package: z.array(z.object({ name: z.string(), source: z.string().optional() })) });

function localPackagesOf(root: string): string[] {
  const locked = lockFile.safeParse(tomlOf(join(root, "Cargo.lock"))).data?.package ?? [];
  return locked.filter(({ source }) => source === undefined).map(({ name }) => name);
}

const SETTINGS: Record<BuildPurpose, readonly string[]> = {
  lines: ["opt-level=0", "debug=1", "strip=false"],
  logs: ["opt-level=0", "debug-assertions=true"],
  "optimised lines": ['debug="line-tables-only"', "strip=false"],
};

/** Each setting is for one package. One for the whole profile would have every dependency compiled again. */
function configFor(purpose: BuildPurpose, { profile }: BuildOutput, packages: readonly string[]): string[] {
  const table = `profile.${profile === "debug" ? "dev" : profile}.package`;
  return [
    ...packages.flatMap((name) => SETTINGS[purpose].map((setting) => `${table}.${name}.${setting}`)),
    ...(purpose === "logs" ? [`${table}.soroban-sdk.debug-assertions=true`] : []),
  ];
}

/** Whether the source is still that of the code which ran. Lines move even where the code does not change. */
function isCurrent(wasm: string, hash: string): boolean {
  const code = bytesOf(wasm);
  if (!code || sha256(code).toString("hex") !== hash) return false;
  return whyStaleHere(wasm) === undefined;
}

/**
 * Gives nothing for a Wasm that is not an up-to-date one of Cargo's, and for logs where its source has none.
 * @throws SuiteError if the build fails.
 */
export async function secondBuildOf(
  wasm: string,
  hash: string,
  purpose: BuildPurpose,
  controls: BuildControls,
): Promise<Uint8Array | undefined> {
  const unoptimised = wasm.replace(/\.optimized\.wasm$/i, ".wasm");
  const crate = isBuildFolder(dirname(wasm)) ? crateOfWasm(unoptimised) : undefined;
  const first = crate && outputAt(unoptimised, crate);
  if (!first || !isCurrent(wasm, hash)) return undefined;
  const sources = (readBuild(unoptimised)?.sources ?? crate.sources).filter((file) => file.endsWith(".rs"));
  if (purpose === "logs" && !sources.some((file) => LOGGING.test(textOf(file) ?? ""))) return undefined;

  const second = { ...first, targetFolder: join(first.targetFolder, "squall", slug(purpose)) };
  borrowBuilds(join(first.targetFolder, first.profile), join(second.targetFolder, second.profile));
  borrowBuilds(folderOf(first), folderOf(second));
  const tool = { cwd: crate.root, signal: controls.signal };
  const rustcArgs = purpose === "lines" ? await panicHookArguments(second.targetFolder, first.triple, tool) : [];
  const config = configFor(purpose, first, localPackagesOf(crate.root));
  const code = readFileSync(await compile(crate, second, { ...controls, config, rustcArgs }));
  return isCurrent(wasm, hash) ? code : undefined;
}
