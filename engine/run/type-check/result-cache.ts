// Results of the type check, kept by the content of all that was checked.
import { resolve } from "node:path";
import { checkerCache } from "./checker-cache.js";
import { digestOf, digestOfInput, readInput } from "./input-file.js";
import type { CheckRequest, TypeCheckResult } from "./messages.js";

const entryFor = (request: CheckRequest): string => digestOf(JSON.stringify(request));

/** @param folder The suite's. */
export function cachedResult(folder: string, request: CheckRequest): TypeCheckResult | undefined {
  const entry = checkerCache.read(entryFor(request));
  if (!entry) return undefined;
  const result = JSON.parse(entry.toString()) as TypeCheckResult;
  const isCurrent = Object.entries(result.inputs).every(
    ([path, digest]) => digestOfInput(readInput(resolve(folder, path))) === digest,
  );
  return isCurrent ? result : undefined;
}

export function cacheResult(request: CheckRequest, result: TypeCheckResult): void {
  checkerCache.write(entryFor(request), Buffer.from(JSON.stringify(result)));
}
