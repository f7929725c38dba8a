// Lists the files under some folders. Glob libraries take a folder that they cannot read for an empty one.
import { type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileFault } from "../core/errors.js";
import { namesBetween } from "../io/is-within.js";

export interface UnreadableFolder {
  readonly path: string;
  readonly reason: string;
}

export interface Listing {
  /** Absolute and in order. */
  readonly files: string[];
  readonly unreadable: UnreadableFolder[];
}

/** Hidden names and Cargo's build folder. They often hold copies, so a folder's suites do not include theirs. */
const isSetAside = (name: string): boolean => name.startsWith(".") || name === "target";

/** These hold nothing that the user wrote. */
const isForeign = (name: string): boolean => name === "node_modules" || name === ".git";

/** Cargo and other tools put this file in a folder that they fill and may empty. */
const CACHE_MARK = "CACHEDIR.TAG";

/** Whether a path is among those that a folder stands for on the command line. */
export const isListedIn = (folder: string, path: string): boolean =>
  namesBetween(folder, path)?.every((name) => !isSetAside(name) && !isForeign(name)) ?? false;

function leadsToFolder(link: string): boolean {
  try {
    return statSync(link).isDirectory();
  } catch {
    // A broken link counts as a file, so that whoever wants it says why it cannot be read.
    return false;
  }
}

/** @param reach "all" also takes in what is hidden or in a `target` folder. */
export function walk(
  folders: readonly string[],
  isWanted: (name: string) => boolean,
  reach: "listed" | "all" = "listed",
): Listing {
  const listing: Listing = { files: [], unreadable: [] };
  const visited = new Set<string>();
  const starts = folders.map((folder) => resolve(folder));
  // Links are followed last, so that a folder is known by its own path where it has one.
  const pending = [...starts];

  function entriesOf(folder: string): Dirent[] {
    try {
      const real = realpathSync.native(folder);
      if (visited.has(real)) return [];
      visited.add(real);
      const entries = readdirSync(folder, { withFileTypes: true });
      const isCache = !starts.includes(folder) && entries.some(({ name }) => name === CACHE_MARK);
      return isCache ? [] : entries;
    } catch (error) {
      // Another program may have deleted it since its parent was read.
      const isGone = (error as NodeJS.ErrnoException).code === "ENOENT";
      if (!isGone) listing.unreadable.push({ path: folder, reason: fileFault(error) });
      return [];
    }
  }

  function visit(folder: string): void {
    for (const entry of entriesOf(folder)) {
      if (isForeign(entry.name) || (reach === "listed" && isSetAside(entry.name))) continue;
      const path = join(folder, entry.name);
      if (entry.isDirectory()) visit(path);
      else if (entry.isSymbolicLink() && leadsToFolder(path)) pending.push(path);
      else if (isWanted(entry.name)) listing.files.push(path);
    }
  }

  for (const folder of pending) visit(folder);
  listing.files.sort();
  return listing;
}
