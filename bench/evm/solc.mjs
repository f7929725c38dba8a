#!/usr/bin/env node
// The solc command that forge wants, over the compiler that Squall uses. With it forge downloads nothing.
import { readFileSync } from "node:fs";
import solc from "solc";

if (process.argv.includes("--version")) {
  // Forge reads the version only if it ends as a native build's does.
  console.log(`solc\nVersion: ${solc.version().replace(/\.Emscripten\.clang$/, ".Linux.g++")}`);
} else {
  const readImport = (path) => ({ contents: readFileSync(path, "utf8") });
  console.log(solc.compile(readFileSync(0, "utf8"), { import: readImport }));
}
