// What Cargo's build folder says of how a Wasm in it was made.
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Crates } from "./crates.js";
import { workspaceOf } from "../../../io/build-folder.js";
import { type DepInfo, parseDepInfo } from "./dep-info.js";
import { modifiedAt, pathsIn, statsOf, textOf } from "../../../io/optional-reads.js";

export interface Build {
  readonly wasm: string;
  /** The library's name. */
  readonly name: string;
  /** Its own and those of its path dependencies. Some may be gone. */
  readonly sources: readonly string[];
  /** Cargo compiles it again if a source is later than this. */
  readonly startedAt: number;
  /** The file that Cargo reads on each build to see if the Wasm is fresh. It is empty while the Wasm is not. */
  readonly fingerprint: string | undefined;
}

/** Paths are recorded in full, so those of a workspace that was moved, copied or built in a container are elsewhere. */
function relocated({ target, sources }: DepInfo, wasm: string): string[] {
  let before = isAbsolute(target) ? target : wasm;
  let now = wasm;
  while (before !== dirname(before) && basename(before) === basename(now)) {
    before = dirname(before);
    now = dirname(now);
  }
  return sources.map((source) => {
    // With Cargo's `dep-info-basedir` they are relative.
    if (!isAbsolute(source)) return resolve(workspaceOf(wasm) ?? "", source);
    const moved = resolve(now, relative(before, source));
    const isInside = source.startsWith(before.endsWith(sep) ? before : before + sep);
    // A dependency outside the workspace may have moved with it, or have stayed.
    const hasMoved = isInside ? statsOf(dirname(moved)) : !statsOf(source);
    return hasMoved ? moved : source;
  });
}

/** The folder of `.fingerprint` for the Wasm. Those of `cargo check` and of test builds have a hash in their outputs. */
function unitOf(folder: string, name: string): string | undefined {
  const isHashed = (unit: string): boolean =>
    statsOf(join(folder, "deps", `${name}${unit.slice(-17)}.d`)) !== undefined;
  const startOf = (unit: string): number => modifiedAt(join(unit, `dep-lib-${name}`));
  return pathsIn(join(folder, ".fingerprint"))
    .filter((unit) => statsOf(join(unit, `lib-${name}`)) && !isHashed(unit))
    .sort((left, right) => startOf(right) - startOf(left))[0];
}

/** Cargo runs a build script that declares no inputs after any edit in its package. The files that it names matter. */
function undeclaredInputsOf(source: string): string[] {
  const script = basename(source) === "build.rs" ? (textOf(source) ?? "") : "";
  if (script.includes("rerun-if-") || !statsOf(join(dirname(source), "Cargo.toml"))) return [];
  return [...script.matchAll(/"([^"\n]+)"/g)]
    .map(([, text = ""]) => join(dirname(source), text))
    .filter((path) => path.startsWith(dirname(source) + sep) && statsOf(path)?.isFile());
}

/** With no dep-info, as when only the Wasm was kept, its crate is found by name. */
function sourcesOf(wasm: string): string[] | undefined {
  const depInfo = parseDepInfo(textOf(wasm.replace(/\.wasm$/i, ".d")) ?? "");
  if (depInfo) return relocated(depInfo, wasm).flatMap((source) => [source, ...undeclaredInputsOf(source)]);
  const workspace = workspaceOf(wasm);
  return workspace === undefined ? undefined : new Crates().sourcesWithDependencies(wasm, [workspace]);
}

/** @param wasm In a build folder. */
export function readBuild(wasm: string): Build | undefined {
  const sources = statsOf(wasm) && sourcesOf(wasm);
  if (!sources) return undefined;
  const name = basename(wasm).replace(/\.wasm$/i, "");
  const unit = unitOf(dirname(wasm), name);
  // Cargo dates this file to the start of the build, so that an edit made while it compiles still counts.
  const started = unit === undefined ? undefined : statsOf(join(unit, `dep-lib-${name}`))?.mtimeMs;
  return {
    wasm,
    name,
    sources,
    startedAt: Math.min(started ?? Infinity, modifiedAt(wasm)),
    fingerprint: unit && join(unit, `lib-${name}`),
  };
}
