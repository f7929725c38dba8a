// Gives a new target folder the dependencies that the user's has compiled, which take most of a build's time.
import { constants, cpSync, linkSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { pathsIn, statsOf } from "../../../io/optional-reads.js";

/** The compiler replaces these files and never writes into one, so a link leaves the user's as it is. */
const COMPILED = /\.(rlib|rmeta|so|dylib|dll)$/;

/** Cargo ends the name of all that belongs to one unit of a build in the same hash. */
const unitOf = (path: string): string | undefined => /-([\da-f]{16})(?:\.|$)/.exec(basename(path))?.[1];

function borrow(from: string, to: string): void {
  if (statsOf(to)) return;
  // Cargo goes by times.
  if (COMPILED.test(from)) linkSync(from, to);
  else cpSync(from, to, { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE });
}

/** Cargo compiles whatever this leaves out, or finds to be out of date. @param from A profile's folder. */
export function borrowBuilds(from: string, to: string): void {
  const known = new Set(pathsIn(join(to, ".fingerprint")).map(unitOf)).add(undefined);
  try {
    // A unit's fingerprint is what vouches for the rest, so it comes last.
    for (const part of ["deps", "build", ".fingerprint"]) {
      mkdirSync(join(to, part), { recursive: true });
      for (const path of pathsIn(join(from, part)))
        if (!known.has(unitOf(path))) borrow(path, join(to, part, basename(path)));
    }
  } catch {
    // The file system has no links, or a build of the user's is changing the folder.
  }
}
