// Makes a test's file a module of a crate. Cargo would not otherwise compile it, and would report no failure.
import { basename, dirname, extname, join, relative, sep } from "node:path";
import type { ExportedFile } from "../../../../contract/chain-tools.js";
import { displayPath } from "../../../../core/location.js";
import { textOf } from "../../../../io/optional-reads.js";
import type { LibraryCrate } from "../../cargo/contract-crates.js";
import { Identifiers } from "../operations.js";
import { RUST_KEYWORDS, rustString } from "./values.js";

export interface TestModule {
  readonly name: string;
  /** The lines that declare it, unless they are there already. */
  readonly addition?: ExportedFile;
}

/** Cargo compiles a file in one of these as a crate of its own. */
const TARGET_FOLDERS = /^(tests|examples|benches|src\/bin)\//;
const DECLARATION = /^(?:#\[path = (".*")\]\s*)?(?:pub(?:\(\w+\))? )?mod (\w+)(;)?/gm;

export const slashed = (from: string, to: string): string => relative(from, to).split(sep).join("/");

/** Undefined for a file that Cargo finds by itself. @param parent The file to declare it in. */
export function testModuleOf({ entry, manifest }: LibraryCrate, parent: string, out: string): TestModule | undefined {
  if (TARGET_FOLDERS.test(slashed(dirname(manifest), out))) return undefined;
  const path = rustString(slashed(dirname(parent), out));
  const declarations = [...(textOf(parent) ?? "").matchAll(DECLARATION)];
  const isFoundByName = (name: string): boolean => parent === entry && out === join(dirname(entry), `${name}.rs`);
  const declared = declarations.find(
    ([, given, name = "", end]) => end && (given ? given === path : isFoundByName(name)),
  );
  if (declared) return { name: declared[2] ?? "" };

  const taken = declarations.map(([, , name]) => name).join(" ");
  const stem = basename(out, extname(out));
  const name = new Identifiers(`${RUST_KEYWORDS} ${taken} alloc core std soroban_sdk`).claim(stem, Infinity);
  const lines = ["#[cfg(test)]", ...(isFoundByName(name) ? [] : [`#[path = ${path}]`]), `mod ${name};`];
  return { name, addition: { file: displayPath(parent), text: `${lines.join("\n")}\n` } };
}
