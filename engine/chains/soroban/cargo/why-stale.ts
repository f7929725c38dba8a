// Whether a Wasm is still what its sources would build. Each reason ends in what puts it right.
import { lstatSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { underscored } from "./crates.js";
import { isBuildFolder, workspaceOf } from "../../../io/build-folder.js";
import { type Build, readBuild } from "./build.js";
import { buildFoldersNear } from "./build-folders.js";
import { changedManifest } from "./changed-manifest.js";
import { changedSinceCommit } from "./committed.js";
import { bytesOf, modifiedAt, pathsIn, statsOf } from "../../../io/optional-reads.js";
import { impliedScriptsOf, isInCrate } from "./manifests.js";
import { addNotes, readNotes } from "./notes.js";
import { contractNameOf } from "../../../protocol/file-names.js";

export interface StaleCheckOptions {
  /** The user's working folders. Paths are shown from the first. */
  readonly roots: readonly [string, ...string[]];
  /** The other Wasm files of the same suite. */
  readonly companions: readonly string[];
  /** Whether notes may be kept in Cargo's build folder, and Git be run. The editor only reads, as a workspace may be untrusted. */
  readonly mayWrite: boolean;
}

const BUILD_AGAIN = "Build it again, or a run says nothing of that code.";
/** A checkout writes a committed Wasm and its sources in no fixed order, within about this time. */
const CHECKOUT_MILLISECONDS = 1000;

const shown = (path: string, { roots }: StaleCheckOptions): string => relative(roots[0], path).split(sep).join("/");

/** A build script may name a whole folder. */
function newerIn(paths: readonly string[], time: number): string | undefined {
  for (const path of paths) {
    const stats = statsOf(path);
    if (stats && stats.mtimeMs > time) return path;
    const isFolder = stats?.isDirectory() && !lstatSync(path).isSymbolicLink();
    const inner = isFolder ? newerIn(pathsIn(path), time) : undefined;
    if (inner !== undefined) return inner;
  }
  return undefined;
}

function deletedSource({ sources }: Build): string | undefined {
  // A build script may watch for a file that has never been there.
  const hasScript = sources.some((source) => basename(source) === "build.rs");
  const missing = sources.filter((source) => !statsOf(source) && (source.endsWith(".rs") || !hasScript));
  // A build folder that was brought from another machine has none of its sources here.
  return missing.length === sources.length ? undefined : missing.find(isInCrate);
}

/** Why Cargo would build it again, as the rest of a sentence that begins with the Wasm's name. */
function whyRebuilt(build: Build, around: StaleCheckOptions): string | undefined {
  const newer = newerIn([...build.sources, ...impliedScriptsOf(build)], build.startedAt);
  if (newer !== undefined) {
    const isAhead = modifiedAt(newer) > Date.now() + 1000;
    const advice = isAhead ? "That file is dated in the future: save it, and build again." : BUILD_AGAIN;
    return `is older than ${shown(newer, around)}. ${advice}`;
  }
  const deleted = deletedSource(build);
  if (deleted !== undefined) return `was built from ${shown(deleted, around)}, which is gone. ${BUILD_AGAIN}`;
  if (build.fingerprint !== undefined && statsOf(build.fingerprint)?.size === 0)
    return `is from before a build that failed, or has not finished. ${BUILD_AGAIN}`;
  const manifest = changedManifest(build, around.mayWrite);
  if (manifest === undefined) return undefined;
  const remedy = "If this is still said after that, save one of its sources first.";
  return `is older than ${shown(manifest, around)}. Build it again. ${remedy}`;
}

function isSame(left: string, right: string): boolean {
  if (statsOf(left)?.size !== statsOf(right)?.size) return false;
  const bytes = bytesOf(right);
  return bytes !== undefined && bytesOf(left)?.equals(bytes) === true;
}

const builtNameOf = (wasm: string): string => `${underscored(contractNameOf(wasm))}.wasm`;

/** Whether a Wasm that has a build's name and other bytes was made from an earlier build in the same folder. */
function isFromEarlierBuild(wasm: string, build: Build, { roots }: StaleCheckOptions): boolean {
  // One target folder may serve several projects that each have a crate of this name.
  const project = [...roots, workspaceOf(build.wasm) ?? []].flat();
  if (!build.sources.some((source) => project.some((folder) => source.startsWith(folder + sep)))) return false;
  // Cargo makes this file on its first build there. What is older, as in a fresh clone, was built somewhere else.
  return modifiedAt(wasm) >= modifiedAt(join(dirname(build.wasm), ".cargo-lock"));
}

/** For a Wasm that has a build's name and other bytes: it was optimized, or copied before the last build. */
function whyOutdated(wasm: string, build: Build, around: StaleCheckOptions): string | undefined {
  const wasCopy = readNotes(build).copies?.[wasm] === modifiedAt(wasm);
  if (!wasCopy && !isFromEarlierBuild(wasm, build, around)) return undefined;
  // A suite that also has the present build, as one of an upgrade does, means this one to be an earlier version.
  if (around.companions.some((other) => isSame(other, build.wasm))) return undefined;
  const newer = newerIn(build.sources, modifiedAt(wasm) + (wasCopy ? 0 : CHECKOUT_MILLISECONDS));
  if (newer === undefined) return whyRebuilt(build, around);
  const advice = `Build ${shown(build.wasm, around)} and copy it again. If it is meant to be an earlier version, rename it.`;
  return `is older than ${shown(newer, around)}. ${advice}`;
}

const isOptimized = (wasm: string): boolean => /\.optimized\.wasm$/i.test(wasm);

function whyOptimizedIsStale(wasm: string, around: StaleCheckOptions): string | undefined {
  const build = readBuild(join(dirname(wasm), builtNameOf(wasm)));
  if (!build) return undefined;
  const isOlder = build.startedAt > modifiedAt(wasm);
  return isOlder ? `is older than ${shown(build.wasm, around)}. Optimize it again.` : whyRebuilt(build, around);
}

/** @param build The latest that has the Wasm's name. */
function whyCommittedIsStale(wasm: string, build: Build | undefined, around: StaleCheckOptions): string | undefined {
  if (!around.mayWrite) return undefined;
  if (build && around.companions.some((other) => isSame(other, build.wasm))) return undefined;
  // One that was made again with the same bytes leaves nothing to commit.
  if (build && modifiedAt(wasm) >= build.startedAt && whyRebuilt(build, around) === undefined) return undefined;
  const changed = changedSinceCommit(wasm);
  const advice = "Build it and copy it again. If it is meant to be an earlier version, rename it.";
  return changed && `was committed before a change to ${shown(changed, around)}. ${advice}`;
}

function whyCopyIsStale(wasm: string, around: StaleCheckOptions): string | undefined {
  const built = buildFoldersNear(wasm, around.roots)
    .flatMap(pathsIn)
    .filter((it) => it.endsWith(".wasm") && it !== wasm);
  const isNamesake = (path: string): boolean => basename(path) === builtNameOf(wasm);
  const original = built.find((it) => isSame(it, wasm));
  if (original !== undefined && isOptimized(original)) return whyOptimizedIsStale(original, around);
  const build = original === undefined ? undefined : readBuild(original);
  if (build) {
    if (around.mayWrite && isNamesake(build.wasm))
      addNotes(build, { copies: { ...readNotes(build).copies, [wasm]: modifiedAt(wasm) } });
    const reason = whyRebuilt(build, around);
    return reason && `is a copy of ${shown(build.wasm, around)}, which ${reason}`;
  }
  const [latest] = built.filter(isNamesake).sort((left, right) => modifiedAt(right) - modifiedAt(left));
  const namesake = latest === undefined ? undefined : readBuild(latest);
  return (namesake && whyOutdated(wasm, namesake, around)) ?? whyCommittedIsStale(wasm, namesake, around);
}

function reasonFor(wasm: string, around: StaleCheckOptions): string | undefined {
  if (!isBuildFolder(dirname(wasm))) return whyCopyIsStale(wasm, around);
  if (isOptimized(wasm)) return whyOptimizedIsStale(wasm, around);
  const build = readBuild(wasm);
  return build ? whyRebuilt(build, around) : whyCopyIsStale(wasm, around);
}

/** Nothing, if it is current or its sources are not at hand. It is not yet printable. */
export function whyStale(wasm: string, around: StaleCheckOptions): string | undefined {
  const reason = statsOf(wasm) && reasonFor(realpathSync(wasm), around);
  return reason && `${basename(wasm)} ${reason}`;
}

/** For a command, which runs in the user's own folder and may keep notes there. */
export const whyStaleHere = (wasm: string, companions: readonly string[] = []): string | undefined =>
  whyStale(wasm, { roots: [process.cwd()], companions, mayWrite: true });
