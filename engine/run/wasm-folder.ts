// A folder of Wasm files, which together are one protocol.
import { readdirSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { fileFault, SuiteError } from "../core/errors.js";

/**
 * Those directly in a folder. The largest comes first, and so names the suite. An optimised copy of one that is there
 * too is left out, or the protocol would have that contract twice.
 */
export function wasmFilesIn(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => /^[^.].*\.wasm$/i.test(name));
    const isCopy = (name: string): boolean =>
      /\.optimized\.wasm$/i.test(name) && names.includes(name.replace(/\.optimized(?=\.wasm$)/i, ""));
    const paths = names.filter((name) => !isCopy(name)).map((name) => resolve(folder, name));
    // A broken link stays, so that whoever reads it says what is wrong.
    const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    return paths.sort().sort((left, right) => sizeOf(right) - sizeOf(left));
  } catch (error) {
    throw new SuiteError(`the folder ${folder} cannot be read: ${fileFault(error)}`, null);
  }
}
