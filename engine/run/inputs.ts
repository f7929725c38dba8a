import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isSourceFile, sourceIn, sourceRootOf } from "../chains/registry.js";
import type { Target } from "../contract/target.js";
import { SuiteError } from "../core/errors.js";
import { displayPath } from "../core/location.js";
import { isEvmCode, isReproFile, isSuiteFile } from "../protocol/file-names.js";
import { type UnreadableFolder, walk } from "./walk.js";
import { wasmFilesIn } from "./wasm-folder.js";
import { workspaceOf } from "../io/build-folder.js";

const JSON_ADVICE =
  "For a snapshot, use --snapshot and --contract. A Foundry or Hardhat artifact needs a suite, as docs/guides/evm.md shows.";

/** Any other file is taken for a contract. */
export const isScript = (file: string): boolean => /\.[cm]?[jt]s$/i.test(file);

/** For what Foundry or Hardhat built, or a package holds: the folder of the project that has it. */
function projectOfArtifact(file: string): string | undefined {
  if (!isEvmCode(file)) return undefined;
  const path = resolve(file);
  const [, installer] = /^(.+?)[\\/]node_modules[\\/]/.exec(path) ?? [];
  return installer ?? /^(.+)[\\/](out|artifacts)[\\/].*\.sol[\\/][^\\/]+$/.exec(path)?.[1];
}

/** Where an input's repros and other files go: beside it, but not where cleaning a build would delete them. */
export const homeOf = (file: string): string => workspaceOf(file) ?? projectOfArtifact(file) ?? dirname(resolve(file));

/** The one folder that has all of Squall's files for a workspace. */
export const folderIn = (workspaceRoot: string): string => resolve(workspaceRoot, "squall");

/** What `squall replay` stands for with no path. In a crate's folder, the repros are in that of its workspace. */
export function usualReproFolder(): string {
  const root = sourceRootOf(".");
  const isElsewhere = root !== undefined && existsSync(folderIn(root)) && walk(["."], isReproFile).files.length === 0;
  return isElsewhere ? displayPath(folderIn(root)) || "." : ".";
}

/** Where a run saves its repros. */
export const reproFolderOf = ({ file, workspace }: { readonly file: string; readonly workspace?: string }): string =>
  workspace === undefined ? homeOf(file) : folderIn(workspace);

export const reproFolderOfTarget = (target: Target): string =>
  reproFolderOf({ file: target.file, workspace: target.kind === "contracts" ? target.workspace?.root : undefined });

/** What the paths of an input's files begin with: its name without `.squall.ts` or its extension. */
export const stemOf = (file: string): string => join(homeOf(file), basename(file).replace(/(\.squall)?\.\w+$/i, ""));

export const unreadableText = ({ path, reason }: UnreadableFolder): string =>
  `the folder ${displayPath(path) || "."} cannot be read: ${reason}`;

/** Solidity needs a suite, unless it is a bridge. */
export function requireNoSource(file: string): void {
  const [, name] = /^(.+)\.sol$/i.exec(basename(file)) ?? [];
  if (name === undefined) return;
  const advice = `write ${name}.squall.ts with import { suite } from "squall-fuzz/evm", as docs/guides/evm.md shows. For a bridge, use \`squall intents\``;
  throw new SuiteError(`${displayPath(file)} needs a suite: ${advice}`, null);
}

/**
 * Whether a path, if it has no suite, stands for contracts that are to be built. Wasm that lies in a folder comes before
 * any crates that are merely near it.
 * @param isNamed False for the working folder of a command that was given no path.
 */
export function isSource(path: string, isNamed: boolean): boolean {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return isSourceFile(path) && existsSync(path);
  const source = sourceIn(path);
  if (source === undefined || source === "project") return source === "project";
  return !isNamed || (source === "part" && wasmFilesIn(path).length === 0);
}

export function requireExisting(path: string): void {
  if (!existsSync(path)) throw new SuiteError(`${path} does not exist`, null);
}

/** Nothing, for a file. */
function suitesAt(path: string): string[] {
  if (!statSync(path).isDirectory()) return [];
  const { files, unreadable } = walk([path], isSuiteFile);
  if (files.length === 0 && unreadable[0]) throw new SuiteError(unreadableText(unreadable[0]), null);
  return files;
}

/** @param isNamed Only a folder that was asked for stands for its Wasm. Elsewhere a lost suite would go unnoticed. */
function otherFilesAt(path: string, isNamed: boolean): string[] {
  if (isReproFile(path) && statSync(path).isFile())
    throw new SuiteError(`${path} is a repro, which \`squall replay\` runs`, null);
  if (/\.json$/i.test(path) && statSync(path).isFile())
    throw new SuiteError(`${path} is no suite or contract. ${JSON_ADVICE}`, null);
  if (!statSync(path).isDirectory()) return [resolve(path)];
  const contracts = isNamed ? wasmFilesIn(path) : [];
  if (contracts.length > 0) return contracts;
  const folder = `${path === "." ? "this folder" : path}${isNamed ? ", and no Wasm directly in it" : ""}`;
  const lacksContracts = sourceRootOf(path) !== undefined && sourceIn(path) === undefined;
  const advice = lacksContracts
    ? 'No crate there is a contract, which has crate-type = ["cdylib"] and a #[contractimpl].'
    : "`squall init contract.wasm` writes one.";
  throw new SuiteError(`there is no *.squall.ts file in ${folder}. ${advice}`, null);
}

export interface Inputs {
  /** Suites and files of code, each once. */
  readonly files: string[];
  /** The paths that stand for contracts in source. */
  readonly sources: string[];
}

/** @param takesSource False for a command that needs suites or code. */
export function inputsAt(paths: readonly string[], takesSource: boolean): Inputs {
  const isNamed = paths.length > 0;
  const files: string[] = [];
  const sources: string[] = [];
  for (const path of isNamed ? paths : ["."]) {
    requireExisting(path);
    const suites = suitesAt(path);
    if (suites.length > 0) files.push(...suites);
    else if (takesSource && isSource(path, isNamed)) sources.push(resolve(path));
    else files.push(...otherFilesAt(path, isNamed));
  }
  return { files: [...new Set(files)], sources };
}

/** The suite files and contracts that some paths stand for, each once. */
export const findInputs = (paths: readonly string[]): Promise<string[]> =>
  Promise.resolve(paths).then((all) => inputsAt(all, false).files);
