import { accessSync, constants, mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { fileFault, SuiteError } from "../core/errors.js";

function explainingFailure(file: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    throw new SuiteError(`${file} cannot be written: ${fileFault(error)}`, null);
  }
}

/** Fails before a long run, and not after it. */
export function prepareToWrite(file: string): void {
  explainingFailure(file, () => {
    if (file === "" || statSync(file, { throwIfNoEntry: false })?.isDirectory()) throw new Error("it is a folder");
    mkdirSync(dirname(file), { recursive: true });
    accessSync(dirname(file), constants.W_OK);
  });
}

export function writeWhole(file: string, text: string | Buffer, mode?: number): void {
  explainingFailure(file, () => {
    // Renaming over a pipe or a device, such as /dev/stdout, would replace it.
    if (statSync(file, { throwIfNoEntry: false })?.isFile() === false) writeFileSync(file, text);
    else writeFileAtomic.sync(file, text, { mode });
  });
}
