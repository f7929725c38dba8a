import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { join as shellJoin } from "shlex";
import { glob } from "tinyglobby";
import { fileFault, SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { packagePath } from "../package/info.js";
import { DECLARATIONS_HEADER, writeDeclarations } from "../soroban/scaffold/declarations.js";
import { contractNameOf } from "../soroban/scaffold/source-text.js";
import { stateChanging, writeSuiteSource } from "../soroban/scaffold/suite-source.js";
import { readWasm, type Wasm } from "../soroban/wasm-file.js";
import { counted, printable } from "../wording/text.js";
import { writeWhole } from "./files.js";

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

/** Returns the suite's file. */
function scaffold(path: string, wasm: Wasm): string {
  const name = contractNameOf(path);
  const [suiteFile, typesFile] = [`${name}.squall.ts`, `${name}.contract.d.ts`];
  const declarations = writeDeclarations(name, wasm.spec);
  if (existsSync(typesFile) && !readFileSync(typesFile, "utf8").includes(DECLARATIONS_HEADER)) {
    throw new SuiteError(`${typesFile} exists and squall init did not write it. Move it away first.`, null);
  }
  writeWhole(typesFile, declarations.source);
  say(`Wrote ${typesFile}, which types the contract's calls.`);
  if (existsSync(suiteFile)) say(`Left ${suiteFile} as it is.`);
  else {
    const types = { ...declarations, module: `./${name}.contract.js` };
    writeWhole(
      suiteFile,
      writeSuiteSource(path, wasm, { path: displayPath(path).replace(/^(?!\.\.\/|\w:)/, "./"), types }),
    );
    say(`Wrote ${suiteFile}, with ${counted(stateChanging(wasm).length, "handler")}.`);
  }
  return suiteFile;
}

/** A run needs no install, but an editor finds the types of `squall-fuzz` only in node_modules. */
function linkTypes(): void {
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

export async function initCommand(given: readonly string[]): Promise<void> {
  const paths = [...new Set((given.length > 0 ? given : await findBuilds()).map((path) => resolve(path)))];
  // All are read first, so that a bad one leaves nothing half written.
  const contracts = paths.map((path) => ({ path, wasm: readWasm(path) }));
  const names = paths.map(contractNameOf);
  const twin = names.find((name, index) => names.indexOf(name) < index);
  if (twin !== undefined)
    throw new SuiteError(`two of these contracts would both get ${twin}.squall.ts. Give one at a time.`, null);
  const suites = contracts.map(({ path, wasm }) => scaffold(path, wasm));
  linkTypes();
  say(`Next: add an invariant, then ${shellJoin(["squall", "run", ...suites])}`);
}
