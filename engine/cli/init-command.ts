import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import * as z from "zod";
import type { ContractsTarget, GeneratedTarget } from "../contract/target.js";
import { fileFault, SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { validate } from "../core/validate.js";
import { packagePath } from "../package/info.js";
import { forkServer } from "../run/fork/fork-input.js";
import { withForkPlan } from "../run/fork/learn-fork.js";
import type { SourceOptions } from "../run/find-targets.js";
import { scaffold, type Scaffolded, writeTypes } from "../run/scaffold.js";
import { evmBridgeTargets, isEvmInput } from "../run/intents/evm-bridges.js";
import { snapshotOptionFields, type SnapshotOptions, snapshotTarget, withTests } from "../run/snapshot-input.js";
import { commandLine } from "../wording/command-line.js";
import { printable } from "../wording/text.js";
import { writeWhole } from "../io/files.js";
import { contractTargets, folderFor } from "./init-targets.js";
import { ProgressLine } from "./progress.js";

const say = (text: string): void => {
  console.log(printable(text));
};

/** A run needs no install, but an editor finds the types of `squall-fuzz` only in node_modules. */
export function linkTypes(folder = "."): void {
  try {
    createRequire(resolve(folder, "suite.ts")).resolve("squall-fuzz");
    return;
  } catch {
    // It is not installed here.
  }
  const modules = displayPath(resolve(folder, "node_modules"));
  const link = join(modules, "squall-fuzz");
  try {
    if (mkdirSync(modules, { recursive: true })) writeWhole(join(modules, ".gitignore"), "*\n");
    symlinkSync(packagePath(""), link, "junction");
    say(`Linked ${link}, so that an editor finds its types.`);
  } catch (error) {
    say(`Could not link ${link} (${fileFault(error)}). The suite runs without it, but an editor will lack its types.`);
  }
}

export interface InitFlags extends SnapshotOptions, SourceOptions {
  readonly typesOnly?: boolean;
  readonly intents?: boolean;
}

export async function initCommand(
  given: readonly string[],
  { typesOnly = false, intents = false, packages, build, ...flags }: InitFlags,
): Promise<void> {
  const pack = intents ? "intents" : undefined;
  const inSnapshot = snapshotTarget(validate(z.object(snapshotOptionFields), flags, "init"), given, { pack });
  const server = forkServer(flags, inSnapshot);
  if (inSnapshot && typesOnly) throw new SuiteError("--types-only takes Wasm files, and no snapshot or fork", null);
  const progress = new ProgressLine(true);
  const onEvent = progress.updateBuild.bind(progress);
  const onProgress = progress.updateLearning.bind(progress);
  const suites: Scaffolded[] = [];
  const folders = new Set<string>();
  try {
    const isSolidity = intents && !typesOnly && given[0] !== undefined && isEvmInput(given[0]);
    const find = (): Promise<ContractsTarget[]> =>
      isSolidity ? evmBridgeTargets(given) : contractTargets(given, { packages, build }, { onEvent });
    const found = inSnapshot ? [] : await find();
    if (typesOnly) {
      for (const target of found) (await writeTypes([target.file, ...target.others], folderFor(target))).forEach(say);
      return;
    }
    const targets: GeneratedTarget[] = inSnapshot
      ? [server ? await withForkPlan(inSnapshot, server) : inSnapshot]
      : withTests(found, flags).map((it) => ({ ...it, pack }));
    for (const target of targets) {
      const folder = folderFor(target);
      folders.add(folder);
      suites.push(...(await scaffold(target, { folder, cache: true, onProgress })));
    }
  } finally {
    progress.clear();
  }
  for (const { notes, obstacles } of suites) [...notes, ...obstacles].forEach(say);
  if (server) say("It reads the server's URL from RPC_URL. Give any headers to its world.fork.");
  for (const folder of folders) linkTypes(folder);
  const first = suites.some(({ obstacles }) => obstacles.length > 0) ? "finish" : "read";
  say(
    `Next: ${first} its set-up, ${intents ? "correct what Squall got wrong" : "add an invariant"}, then ${commandLine(["squall", "run", ...suites.map((it) => it.suiteFile)])}`,
  );
}
