// Tells whether the code that a run had is still what is on the disk.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

/** By each file's absolute path. */
export type FileDigests = Readonly<Record<string, string>>;

function digestOf(path: string): string {
  try {
    return createHash("sha256").update(readFileSync(path)).digest("hex");
  } catch {
    return "absent";
  }
}

export const digestsOf = (paths: readonly string[]): FileDigests =>
  Object.fromEntries(paths.map((path) => [path, digestOf(path)]));

export const changedAmong = (digests: FileDigests): string[] =>
  Object.keys(digests).filter((path) => digestOf(path) !== digests[path]);
