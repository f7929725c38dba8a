// The names that a plan gives by default. Repros use them, so they are part of the stored format.
import { contractNameOf } from "../protocol/file-names.js";

/** Most plans need only the first two. */
export const USER_NAMES = ["alice", "bob", "carol", "dave"] as const;
export const ADMIN_NAME = "admin";
export const TOKEN_NAMES = ["USDC", "EURC", "GOLD", "SILVER"] as const;

/** A file of code, under the name that a plan has for it. */
export interface CodeFile {
  readonly name: string;
  readonly path: string;
}

/** Names each after its file, and unlike any actor, token or other file. */
export function nameCodeFiles(paths: readonly string[]): CodeFile[] {
  const taken = new Set<string>([...USER_NAMES, ADMIN_NAME, ...TOKEN_NAMES]);
  return paths.map((path) => {
    let name = contractNameOf(path);
    for (let copy = 2; taken.has(name); copy++) name = `${contractNameOf(path)}_${copy}`;
    taken.add(name);
    return { name, path };
  });
}
