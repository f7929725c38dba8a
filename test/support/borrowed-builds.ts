// Gives a target folder the dependencies that another has compiled, so that no test builds the SDK or the host again.
// One folder cannot serve all the tests: Cargo would take one copy's Wasm for another's.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  statSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { basename, dirname, join, relative } from "node:path";

/** The compiler replaces these files and never writes into one, so a link leaves the original safe. */
const COMPILED = /\.(rlib|rmeta|so|dylib)$|^build[-_]script[-_][\w-]+$/;

/** Cargo goes by times, so a copy keeps them. */
export function copyWithTimes(from: string, to: string) {
  const { atimeMs, mtimeMs } = statSync(from);
  mkdirSync(dirname(to), { recursive: true });
  copyFileSync(from, to);
  utimesSync(to, atimeMs / 1000, mtimeMs / 1000);
}

export const filesBelow = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));

/** Like a copy, but what is compiled is only linked to. */
export function borrowFile(from: string, to: string) {
  mkdirSync(dirname(to), { recursive: true });
  if (COMPILED.test(basename(from))) symlinkSync(realpathSync(from), to);
  else copyWithTimes(from, to);
}

/**
 * @param from A profile's folder, such as target/release.
 * @param packages The names of those to take.
 */
export function borrowBuilds(from: string, to: string, packages: readonly string[]) {
  const hashes = new Set(
    readdirSync(join(from, ".fingerprint"))
      .filter((unit) => packages.includes(unit.slice(0, -17)))
      .map((unit) => unit.slice(-16)),
  );
  for (const part of [".fingerprint", "build", "deps"].filter((it) => existsSync(join(from, it)))) {
    for (const file of filesBelow(join(from, part))) {
      const hash = /-([\da-f]{16})\b/.exec(file)?.[1] ?? "";
      if (hashes.has(hash)) borrowFile(join(from, part, file), join(to, part, file));
    }
  }
}
