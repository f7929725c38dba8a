// Which files are Squall's, for the command and the editor alike. Many disks ignore case, so these do too.
import { basename } from "node:path";

export const isSuiteFile = (path: string): boolean => /\.squall\.[cm]?[jt]s$/i.test(path);

export const isReproFile = (path: string): boolean => /\.squall$/i.test(path);

/** Named like a suite, in a language that Squall does not load. */
export const isUnloadableSuite = (path: string): boolean => /\.squall\.[jt]sx$/i.test(path);

/** Matches every suite file and repro. The editor's globs heed case, and do not nest. */
export const OUR_FILES_GLOB = "**/*.[sS][qQ][uU][aA][lL]{[lL],[lL].[tTjJ][sS],[lL].[cCmM][tTjJ][sS]}";

/** Solidity, or the JSON of an ABI or an artifact. One of a file's contracts may be named after a colon. */
export const isEvmCode = (path: string): boolean => /\.(sol|json)(:[\w$]+)?$/i.test(path);

/** `target/my_vault.optimized.wasm` gives `my_vault`. */
export const contractNameOf = (path: string): string =>
  basename(path).replace(/(\.optimized)?\.wasm$/i, "") || "contract";
