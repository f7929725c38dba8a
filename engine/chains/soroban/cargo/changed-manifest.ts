// Whether a manifest has changed in a way that Cargo has yet to act on. Its time alone cannot say: Cargo goes by its
// meaning, and leaves the Wasm as it is after an edit that changes nothing.
import { utimesSync } from "node:fs";
import type { Build } from "./build.js";
import { modifiedAt, statsOf } from "../../../io/optional-reads.js";
import { digestOf, manifestsOf } from "./manifests.js";
import { addNotes, readNotes } from "./notes.js";

/** When Cargo last found the Wasm fresh, or made it. A build that has nothing to do only reads the fingerprint. */
function checkedAt({ fingerprint, wasm }: Build): number {
  const stats = fingerprint === undefined ? undefined : statsOf(fingerprint);
  return stats ? Math.max(stats.mtimeMs, stats.atimeMs) : modifiedAt(wasm);
}

/** Most file systems record a read only if the last one is long past. Cargo uses neither of this file's times. */
function watchForNextBuild({ fingerprint }: Build, checked: number): void {
  try {
    if (fingerprint !== undefined) utimesSync(fingerprint, 0, checked / 1000);
  } catch {
    // It is another user's, so the next build is seen only if it compiles.
  }
}

/** @param mayWrite Whether to keep notes in the build folder, which make later answers more exact. */
export function changedManifest(build: Build, mayWrite: boolean): string | undefined {
  const manifests = manifestsOf(build);
  const checked = checkedAt(build);
  if (mayWrite) watchForNextBuild(build, checked);
  // Setting a time rounds it down.
  const edited = manifests.files.filter((file) => modifiedAt(file) > checked + 0.01);
  if (edited.length === 0) {
    if (!mayWrite) return undefined;
    const digests = Object.fromEntries(manifests.files.map((file) => [file, digestOf(file, manifests)]));
    addNotes(build, { build: build.startedAt, manifests: digests });
    return undefined;
  }
  const notes = readNotes(build);
  const known = notes.build === build.startedAt ? notes.manifests : undefined;
  return edited.find((file) => known?.[file] !== digestOf(file, manifests));
}
