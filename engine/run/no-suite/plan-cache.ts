// Plans that were learned before, kept by the code that they were learned from.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import type { Scaffolder } from "../../contract/scaffolder.js";
import type { CodeFile } from "../../contract/usual-names.js";
import { CacheFolder } from "../../io/cache-folder.js";
import { packagePath, version } from "../../package/info.js";

/** All that a plan depends on besides the code. The sandboxes and mocks are too large to read on every run. */
function buildOfSquall(): Buffer {
  const binaries = readdirSync(packagePath("dist/native")).map((name) => {
    const { size, mtimeMs } = statSync(packagePath(`dist/native/${name}`));
    return [name, size, mtimeMs];
  });
  const rest = JSON.stringify([version, process.versions.v8, binaries]);
  return Buffer.concat([readFileSync(packagePath("dist/lib/build.txt")), Buffer.from(rest)]);
}

const cache = new CacheFolder("plans", { mostEntries: 500, edition: buildOfSquall });

/** It does not depend on the order of the files, nor on where they lie. */
function entryFor(scaffolder: Scaffolder, files: readonly CodeFile[], terms: unknown): string {
  const codes = files.map(({ name, path }) => JSON.stringify([name, scaffolder.hashOf(path)])).sort();
  return createHash("sha256").update(JSON.stringify({ codes, terms })).digest("hex");
}

/** @param terms All else that decides the plan, as JSON. */
export function cachedPlan<Learned>(
  scaffolder: Scaffolder,
  files: readonly CodeFile[],
  terms: unknown,
  learn: () => Learned,
): Learned {
  const entry = entryFor(scaffolder, files, terms);
  const stored = cache.read(entry);
  if (stored) return deserialize(stored) as Learned;
  const plan = learn();
  // A build may have replaced a file meanwhile.
  if (entryFor(scaffolder, files, terms) === entry) cache.write(entry, serialize(plan));
  return plan;
}
