// Reads for which a file that is missing, or is being edited, is an answer and no error.
import { readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse, type TomlTable } from "smol-toml";

function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const statsOf = (path: string): Stats | undefined => orNothing(() => statSync(path, { throwIfNoEntry: false }));

/** NaN, which is neither earlier nor later than any time, if there is no such file. */
export const modifiedAt = (path: string): number => statsOf(path)?.mtimeMs ?? NaN;

export const bytesOf = (path: string): Buffer | undefined =>
  statsOf(path)?.isFile() ? orNothing(() => readFileSync(path)) : undefined;

export function textOf(path: string): string | undefined {
  const bytes = bytesOf(path);
  return bytes && new TextDecoder().decode(bytes);
}

export const tomlIn = (text: string | undefined): TomlTable | undefined =>
  text === undefined ? undefined : orNothing(() => parse(text));

export const tomlOf = (path: string): TomlTable | undefined => tomlIn(textOf(path));

export const jsonIn = (text: string): unknown => orNothing((): unknown => JSON.parse(text));

export const jsonOf = (path: string): unknown => jsonIn(textOf(path) ?? "");

export const pathsIn = (folder: string): string[] =>
  (orNothing(() => readdirSync(folder)) ?? []).sort().map((name) => join(folder, name));

/** The folder itself comes first. */
export const foldersAbove = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...foldersAbove(dirname(folder))];
