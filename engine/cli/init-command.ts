import { mkdirSync, statSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { glob } from "tinyglobby";
import * as z from "zod";
import type { ContractsTarget } from "../contract/target.js";
import { fileFault, SuiteError } from "../core/errors.js";
import { validate } from "../core/validate.js";
import { packagePath } from "../package/info.js";
import { forkServer } from "../run/fork/fork-input.js";
import { withForkPlan } from "../run/fork/learn-fork.js";
import { requireNoSource } from "../run/inputs.js";
import { requireContracts, scaffold, type Scaffolded, writeTypes } from "../run/scaffold.js";
import { snapshotOptionFields, type SnapshotOptions, snapshotTarget } from "../run/snapshot-input.js";
import { wasmFilesIn } from "../run/wasm-folder.js";
import { commandLine } from "../wording/command-line.js";
import { printable } from "../wording/text.js";
import { writeWhole } from "../io/files.js";
import { ProgressLine } from "./progress.js";

const say = (text: string): void => {
  console.log(printable(text));
};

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

/** A run needs no install, but an editor finds the types of `squall-fuzz` only in node_modules. */
export function linkTypes(): void {
  try {
    createRequire(resolve("suite.ts")).resolve("squall-fuzz");
    return;
  } catch {
    // It is not installed here.
  }
  const link = join("node_modules", "squall-fuzz");
  try {
    if (mkdirSync("node_modules", { recursive: true })) writeWhole(join("node_modules", ".gitignore"), "*\n");
    symlinkSync(packagePath(""), link, "junction");
    say(`Linked ${link}, so that an editor finds its types.`);
  } catch (error) {
    say(`Could not link ${link} (${fileFault(error)}). The suite runs without it, but an editor will lack its types.`);
  }
}

export interface InitFlags extends SnapshotOptions {
  readonly typesOnly?: boolean;
  readonly intents?: boolean;
}

function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [resolve(path)];
  const files = wasmFilesIn(path);
  if (files.length === 0) throw new SuiteError(`there is no Wasm directly in ${path}`, null);
  return files;
}

async function contractFiles(given: readonly string[]): Promise<string[]> {
  const paths = [...new Set((given.length > 0 ? given : await findBuilds()).flatMap(filesAt))];
  paths.forEach(requireNoSource);
  await requireContracts(paths);
  return paths;
}

/** Files that are named go together, as in `squall run`. Those that are found each get a suite. */
async function contractTargets(given: readonly string[], pack: ContractsTarget["pack"]): Promise<ContractsTarget[]> {
  const paths = await contractFiles(given);
  const groups = given.length > 0 ? [paths] : paths.map((path) => [path]);
  return groups.map(([file = "", ...others]) => ({ kind: "contracts", file, others, pack }));
}

export async function initCommand(
  given: readonly string[],
  { typesOnly = false, intents = false, ...flags }: InitFlags,
): Promise<void> {
  const inSnapshot = snapshotTarget(validate(z.object(snapshotOptionFields), flags, "init"), given);
  const server = forkServer(flags, inSnapshot);
  if (inSnapshot && typesOnly) throw new SuiteError("--types-only takes Wasm files, and no snapshot or fork", null);
  if (typesOnly) {
    (await writeTypes(await contractFiles(given))).forEach(say);
    return;
  }
  const targets = inSnapshot
    ? [server ? await withForkPlan(inSnapshot, server) : inSnapshot]
    : await contractTargets(given, intents ? "intents" : undefined);
  const suites: Scaffolded[] = [];
  const progress = new ProgressLine(true);
  const onProgress = progress.updateLearning.bind(progress);
  try {
    for (const target of targets) suites.push(await scaffold(target, { cache: true, onProgress }));
  } finally {
    progress.clear();
  }
  for (const { notes, obstacles } of suites) [...notes, ...obstacles].forEach(say);
  if (server) say("It reads the server's URL from RPC_URL. Give any headers to its world.fork.");
  linkTypes();
  const first = suites.some(({ obstacles }) => obstacles.length > 0) ? "finish" : "read";
  say(
    `Next: ${first} its set-up, ${intents ? "correct what Squall got wrong" : "add an invariant"}, then ${commandLine(["squall", "run", ...suites.map((it) => it.suiteFile)])}`,
  );
}
