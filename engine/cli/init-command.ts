import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { glob } from "tinyglobby";
import * as z from "zod";
import { fileFault, SuiteError } from "../core/errors.js";
import { validate } from "../core/validate.js";
import { packagePath } from "../package/info.js";
import { readContracts } from "../run/bare-suite.js";
import { scaffold, scaffoldBridge, scaffoldDeployed, type Scaffolded, writeTypes } from "../run/scaffold.js";
import { snapshotInput, snapshotOptionFields, type SnapshotOptions } from "../run/snapshot-input.js";
import { commandLine } from "../wording/command-line.js";
import { printable } from "../wording/text.js";
import { writeWhole } from "../io/files.js";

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

/** Files that are named go together, as in `squall run`. Those that are found each get a suite. */
async function fromWasm(given: readonly string[], typesOnly: boolean, write: typeof scaffold): Promise<Scaffolded[]> {
  const paths = [...new Set((given.length > 0 ? given : await findBuilds()).map((path) => resolve(path)))];
  // All are read first, so that a bad one leaves nothing half written.
  const contracts = readContracts(paths as [string, ...string[]]);
  if (!typesOnly) return (given.length > 0 ? [contracts] : contracts.map((it) => [it] as const)).map(write);
  contracts.map(writeTypes).forEach(say);
  return [];
}

export async function initCommand(
  given: readonly string[],
  { typesOnly = false, intents = false, ...flags }: InitFlags,
): Promise<void> {
  const bare = snapshotInput(validate(z.object(snapshotOptionFields), flags, "init"), given);
  if (bare && typesOnly) throw new SuiteError("--types-only takes Wasm files, and no snapshot", null);
  const suites = bare
    ? [scaffoldDeployed(bare)]
    : await fromWasm(given, typesOnly, intents ? scaffoldBridge : scaffold);
  if (typesOnly) return;
  for (const { notes, obstacles } of suites) [...notes, ...obstacles].forEach(say);
  linkTypes();
  const first = suites.some(({ obstacles }) => obstacles.length > 0) ? "finish" : "read";
  say(
    `Next: ${first} its set-up, ${intents ? "correct what Squall got wrong" : "add an invariant"}, then ${commandLine(["squall", "run", ...suites.map((it) => it.suiteFile)])}`,
  );
}
