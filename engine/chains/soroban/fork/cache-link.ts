// For a process that has no parent to fetch for it, and reads only what a worker has read before.
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import type { ForkLink } from "../../../protocol/fork.js";
import { readCache } from "./cache-file.js";
import { describeKey } from "./key-text.js";

export function linkToCache(path: string): ForkLink {
  const cache = readCache(path);
  if (!cache) throw new SuiteError(`${displayPath(path)} does not exist`, null);
  return {
    open: () => cache.head,
    fetch(_, [key = ""]) {
      const entry = cache.entries.get(key);
      if (entry) return entry;
      throw new SuiteError(`${displayPath(path)} lacks ${describeKey(key)}`, null);
    },
  };
}
