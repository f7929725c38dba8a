import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { ROOT } from "../support/project.js";

// Cargo takes a crate's Wasm for current when another workspace's crate of that name has replaced it.
test("the workspaces that share a build folder share no crate's name", () => {
  const names = [".", "bench/bugs", "examples/intents"].flatMap((workspace) => {
    const words = ["metadata", "--no-deps", "--format-version", "1", "--manifest-path", `${workspace}/Cargo.toml`];
    const { packages } = JSON.parse(execFileSync("cargo", words, { cwd: ROOT }).toString());
    return packages.map(({ name }) => name);
  });
  assert.deepEqual(
    names.filter((name, at) => names.indexOf(name) !== at),
    [],
  );
});
