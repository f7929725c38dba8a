import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { statsOf } from "../../../io/optional-reads.js";
import { readUpTo } from "../../../io/read-up-to.js";

/** For sources and settings. A flattened protocol has about a megabyte. */
export const LARGEST_TEXT = 4 << 20;

/** With no byte-order mark and with "\n" for every line's end, so that it is the same however it was saved. */
export function readText(path: string, largest = LARGEST_TEXT): string {
  const file = displayPath(path);
  // Reading a pipe would never end.
  if (statsOf(path)?.isFile() === false) throw new SuiteError(`${file} cannot be read: it is not a file`, null);
  const bytes = readUpTo(largest, path, file);
  if (bytes.includes(0)) throw new SuiteError(`${file} cannot be read: it is not UTF-8 text`, null);
  return new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;
