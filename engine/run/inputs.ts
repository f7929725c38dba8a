import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { isReproFile, isSuiteFile } from "../protocol/file-names.js";
import { type UnreadableFolder, walk } from "./walk.js";
import { wasmFilesIn } from "./wasm-folder.js";
import { workspaceOf } from "../io/build-folder.js";

const JSON_ADVICE =
  "For a snapshot, use --snapshot and --contract. A Foundry or Hardhat artifact needs a suite, as docs/evm.md shows.";

/** Any other file is taken for a contract. */
export const isScript = (file: string): boolean => /\.[cm]?[jt]s$/i.test(file);

/** Where an input's repros and other files go: beside it, but not where `cargo clean` would delete them. */
export const homeOf = (file: string): string => workspaceOf(file) ?? dirname(resolve(file));

/** What those files' paths begin with: its name without `.squall.ts` or its extension. */
export const stemOf = (file: string): string => join(homeOf(file), basename(file).replace(/(\.squall)?\.\w+$/i, ""));

export const unreadableText = ({ path, reason }: UnreadableFolder): string =>
  `the folder ${displayPath(path) || "."} cannot be read: ${reason}`;

/** Solidity needs a suite, since only Soroban's contracts are set up without one. */
export function requireNoSource(file: string): void {
  const [, name] = /^(.+)\.sol$/i.exec(basename(file)) ?? [];
  if (name === undefined) return;
  const advice = `write ${name}.squall.ts with import { suite } from "squall-fuzz/evm", as docs/evm.md shows`;
  throw new SuiteError(`${displayPath(file)} needs a suite: ${advice}`, null);
}

/** @param isNamed Only a folder that was asked for stands for its Wasm. Elsewhere a lost suite would go unnoticed. */
function filesAt(path: string, isNamed: boolean): string[] {
  if (!existsSync(path)) throw new SuiteError(`${path} does not exist`, null);
  if (isReproFile(path) && statSync(path).isFile())
    throw new SuiteError(`${path} is a repro, which \`squall replay\` runs`, null);
  if (/\.json$/i.test(path) && statSync(path).isFile())
    throw new SuiteError(`${path} is no suite or contract. ${JSON_ADVICE}`, null);
  if (!statSync(path).isDirectory()) return [resolve(path)];
  const { files, unreadable } = walk([path], isSuiteFile);
  if (files.length > 0) return files;
  if (unreadable[0]) throw new SuiteError(unreadableText(unreadable[0]), null);
  const contracts = isNamed ? wasmFilesIn(path) : [];
  if (contracts.length > 0) return contracts;
  const folder = `${path === "." ? "this folder" : path}${isNamed ? ", and no Wasm directly in it" : ""}`;
  throw new SuiteError(`there is no *.squall.ts file in ${folder}. \`squall init contract.wasm\` writes one.`, null);
}

/** The suite files and contracts that some paths stand for, each once. */
export function findInputs(paths: readonly string[]): Promise<string[]> {
  return Promise.resolve(paths.length > 0 ? paths : ["."]).then((all) => [
    ...new Set(all.flatMap((path) => filesAt(path, paths.length > 0))),
  ]);
}
