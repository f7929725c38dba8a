import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { SuiteError } from "../core/errors.js";

/** Any other file is taken for a contract. */
export const isScript = (file: string): boolean => /\.[cm]?[jt]s$/i.test(file);

/** The folder that has the Cargo build folder in which a file lies, if it lies in one. */
export const workspaceOf = (file: string): string | undefined =>
  /^(.+)[\\/]target[\\/]wasm32[^\\/]*[\\/]/.exec(resolve(file))?.[1];

/** Where an input's repros and other files go: beside it, but not where `cargo clean` would delete them. */
export const homeOf = (file: string): string => workspaceOf(file) ?? dirname(resolve(file));

/** What those files' paths begin with: its name without `.squall.ts` or its extension. */
export const stemOf = (file: string): string => join(homeOf(file), basename(file).replace(/(\.squall)?\.\w+$/i, ""));

/** Absolute and in order. */
export async function filesUnder(folder: string, pattern: string): Promise<string[]> {
  const { glob } = await import("tinyglobby");
  const found = await glob(`**/${pattern}`, {
    cwd: folder,
    absolute: true,
    ignore: ["**/node_modules/**", "**/target/**"],
  });
  return found.sort().map((file) => resolve(file));
}

async function filesAt(path: string): Promise<string[]> {
  if (!existsSync(path)) throw new SuiteError(`${path} does not exist`, null);
  if (/\.squall$/i.test(path) && statSync(path).isFile())
    throw new SuiteError(`${path} is a repro, which \`squall replay\` runs`, null);
  if (/\.json$/i.test(path) && statSync(path).isFile())
    throw new SuiteError(`${path} is no suite or contract. For a snapshot, use --snapshot and --contract.`, null);
  if (!statSync(path).isDirectory()) return [resolve(path)];
  const found = await filesUnder(path, "*.squall.ts");
  if (found.length > 0) return found;
  const folder = path === "." ? "this folder" : path;
  throw new SuiteError(`there is no *.squall.ts file in ${folder}. \`squall init contract.wasm\` writes one.`, null);
}

/** The suite files and contracts that some paths stand for, each once. */
export async function findInputs(paths: readonly string[]): Promise<string[]> {
  const files: string[] = [];
  for (const path of paths.length > 0 ? paths : ["."]) files.push(...(await filesAt(path)));
  return [...new Set(files)];
}
