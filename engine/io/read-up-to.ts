import { readFileSync, statSync } from "node:fs";
import { fileFault, SuiteError } from "../core/errors.js";

/** One that is larger is refused unread. @param file What to call it. */
export function readUpTo(largest: number, path: string, file: string): Buffer {
  try {
    const { size } = statSync(path);
    if (size > largest) throw new Error(`it has ${size} bytes, and Squall reads up to ${largest}`);
    return readFileSync(path);
  } catch (error) {
    throw new SuiteError(`${file} cannot be read: ${fileFault(error)}`, null);
  }
}
