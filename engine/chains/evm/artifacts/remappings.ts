// Remappings say which files an import's path stands for: `context:prefix=target`.
import { basename, join, resolve, sep } from "node:path";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { pathsIn, statsOf } from "../../../io/optional-reads.js";
import type { SourceLocation } from "../../../protocol/report.js";
import { type FoundryConfig, readFoundryConfig } from "./foundry-config.js";
import { isFile, readText } from "./read-text.js";

export interface Remapping {
  /** It applies to the imports of files whose absolute path begins with this. */
  readonly context: string;
  readonly prefix: string;
  /** An absolute path. */
  readonly target: string;
}

/** Libraries have libraries of their own, and a link may lead back to a folder above. */
const DEEPEST_LIBRARY = 4;

/** @param folder What its paths are relative to. */
export function parseRemapping(text: string, folder: string, location: SourceLocation): Remapping {
  const equals = text.indexOf("=");
  const colon = text.lastIndexOf(":", equals);
  const context = text.slice(0, Math.max(0, colon)).trim();
  const prefix = text.slice(colon + 1, equals).trim();
  const target = text.slice(equals + 1).trim();
  if (equals < 0 || prefix === "" || target === "") {
    const found = JSON.stringify(text.slice(0, 80));
    throw new SuiteError(`${location.file} has ${found} where a remapping such as "name/=lib/name/" belongs`, location);
  }
  return {
    context: context && join(folder, context),
    // Forge adds the slash, so that "token" does not claim "tokens/".
    prefix: /(\/|\.sol)$/.test(prefix) ? prefix : `${prefix}/`,
    target: resolve(folder, target),
  };
}

/** Those of a folder's remappings.txt, and then those of its foundry.toml. */
export function statedRemappings(folder: string, config: FoundryConfig | undefined): Remapping[] {
  const path = join(folder, "remappings.txt");
  const lines = isFile(path) ? readText(path).split("\n") : [];
  const listed = lines.flatMap((text, at) =>
    /^\s*(#|\/\/|$)/.test(text) ? [] : parseRemapping(text, folder, { file: displayPath(path), line: at + 1 }),
  );
  const inToml = { file: displayPath(join(folder, "foundry.toml")), line: 1 };
  return [...listed, ...(config?.remappings ?? []).map((text) => parseRemapping(text, folder, inToml))];
}

const foldersIn = (folder: string): string[] =>
  pathsIn(folder).filter((path) => !basename(path).startsWith(".") && statsOf(path)?.isDirectory());

/** A library's settings are not the user's to mend, and forge too passes over those that it cannot read. */
function remappingsStatedBy(library: string): Remapping[] {
  try {
    return statedRemappings(library, readFoundryConfig(library)?.config);
  } catch (error) {
    if (error instanceof SuiteError) return [];
    throw error;
  }
}

/** Foundry's own: each library under its folder's name, and what each library states. The shallowest come first. */
export function automaticRemappings(libraryFolders: readonly string[]): Remapping[] {
  const remappings: Remapping[] = [];
  let libraries = libraryFolders.flatMap(foldersIn);
  for (let depth = 0; depth < DEEPEST_LIBRARY; depth++) {
    for (const library of libraries) {
      const prefix = `${basename(library)}/`;
      for (const inner of ["src", "contracts", "."])
        remappings.push({ context: "", prefix, target: join(library, inner) });
    }
    // A library's `src/=src/` is for its own files.
    for (const library of libraries) {
      for (const stated of remappingsStatedBy(library)) {
        const isOwnFolder = /^(src|contracts|test|script|lib)\/$/.test(stated.prefix);
        remappings.push(isOwnFolder ? { ...stated, context: library + sep } : stated);
      }
    }
    libraries = libraries.flatMap((library) => foldersIn(join(library, "lib")));
  }
  return remappings;
}

/** The files that a path may stand for. As for solc, the longest context comes first, and then the longest prefix. */
export function remap(remappings: readonly Remapping[], path: string, importer: string): string[] {
  return remappings
    .filter(({ context, prefix }) => importer.startsWith(context) && path.startsWith(prefix))
    .sort((left, right) => right.context.length - left.context.length || right.prefix.length - left.prefix.length)
    .map(({ prefix, target }) => join(target, path.slice(prefix.length)));
}
