// Whether a crate is a contract, and which Wasm files it and its tests import.
import { dirname, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { textOf } from "../../../../io/optional-reads.js";
import { NOT_SOURCE } from "../crates.js";
import type { Features } from "./attributes.js";
import { outlineCrate } from "./crate-outline.js";
import { tokenTreesOf } from "./token-trees.js";
import { type WasmMention, wasmMentionsIn } from "./wasm-mentions.js";

export interface BuiltSource {
  readonly hasContract: boolean;
  readonly files: readonly string[];
  readonly imports: readonly string[];
}

const pathsOf = (mentions: readonly WasmMention[], file: string, crateFolder: string): string[] =>
  mentions.map(({ path, from }) => resolve(from === "file" ? dirname(file) : crateFolder, path));

/** The part of a crate that a build for Wasm compiles. @param crateFolder That of its manifest. */
export function builtSourceOf(entry: string, crateFolder: string, features: Features): BuiltSource {
  const outlines = [...outlineCrate(entry, features)].flatMap(([file, outline]) => (outline ? { file, outline } : []));
  return {
    hasContract: outlines.some(({ outline }) => outline.impls.length > 0 || outline.hasContractMacro),
    files: outlines.map(({ file }) => file),
    imports: outlines.flatMap(({ file, outline }) => pathsOf(outline.wasm, file, crateFolder)),
  };
}

/** Those that any of its files names, tests included. @param isOwn False for a file of another crate below it. */
export function allImportsIn(crateFolder: string, isOwn: (file: string) => boolean): string[] {
  const files = globSync("**/*.rs", { cwd: crateFolder, absolute: true, ignore: NOT_SOURCE }).map((it) => resolve(it));
  return files.sort().flatMap((file) => {
    const text = textOf(file) ?? "";
    return /\.wasm"/i.test(text) && isOwn(file) ? pathsOf(wasmMentionsIn(tokenTreesOf(text)), file, crateFolder) : [];
  });
}
