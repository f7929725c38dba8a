import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contractCratesIn } from "../../../../engine/chains/soroban/cargo/contract-crates.js";
import { run } from "../../../../engine/index.js";
import { BUILDS, crate, importing, inTests, tinyWorkspace, workspaceOf } from "../../../support/tiny-workspace.js";

const needs = (kind: string, ...folders: string[]) =>
  `[${kind}]\n${folders.map((folder) => `${folder.replace(/.*\//, "")} = { path = "../${folder}" }\n`).join("")}`;

const PROTOCOL = {
  "Cargo.toml": workspaceOf(
    ...["pool", "stake", "math", "farm", "gauge", "suite", "alone", "router", "mocks/*", "binding", "tool"],
  ),
  ...crate("pool", { source: importing(`../${BUILDS}/stake.wasm`), manifest: needs("dev-dependencies", "mocks/feed") }),
  ...crate("stake", { manifest: needs("dependencies", "math") }),
  ...crate("math", { isContract: false }),
  ...crate("router", { source: inTests(importing(`../${BUILDS}/pool.optimized.wasm`)) }),
  ...crate("farm", { manifest: needs("dependencies", "math") }),
  ...crate("gauge"),
  ...crate("suite", { isContract: false, manifest: needs("dev-dependencies", "farm", "gauge") }),
  ...crate("alone", { manifest: needs("dev-dependencies", "mocks/feed") }),
  ...crate("mocks/feed"),
  ...crate("binding", { isContract: false, manifest: '[lib]\ncrate-type = ["cdylib"]\n' }),
  ...crate("tool", { isContract: false }),
  ...crate("leftover"),
};

const asItIs = { build: false };

test("contracts that use each other are grouped, and a shared library or double joins none", async (t) => {
  const { groups, leftOut } = await tinyWorkspace(t, PROTOCOL).find(["."], asItIs);
  assert.deepEqual(groups, ["alone", "farm gauge", "pool router stake"]);
  assert.deepEqual(leftOut, ["binding: no contract", "feed: double", "leftover: no member"]);
});

test("a package, a crate's folder, its manifest and its source each choose it, with what it needs", async (t) => {
  const { find } = tinyWorkspace(t, PROTOCOL);
  const chosen = async (path: string, ...packages: string[]) => (await find([path], { ...asItIs, packages })).groups;
  for (const path of ["pool", "pool/Cargo.toml", "pool/src", "pool/src/lib.rs"])
    assert.deepEqual(await chosen(path), ["pool stake"]);
  assert.deepEqual(await chosen("math/src/lib.rs"), ["farm gauge", "stake"]);
  assert.deepEqual(await chosen("mocks"), ["feed"]);
  assert.deepEqual(await chosen(".", "stake", "alone"), ["stake", "alone"]);
  assert.deepEqual(await chosen("farm", "pool", "feed"), ["feed pool stake"]);
  await assert.rejects(chosen(".", "poll"), /no contract crate "poll"\. Did you mean "pool"\?/);
  await assert.rejects(chosen(".", "math"), /the crate "math" is no contract/);
  await assert.rejects(chosen("tool"), /"tool" is no contract, and no contract uses it/);
  await assert.rejects(
    chosen("leftover"),
    /Cargo cannot read .*leftover\/Cargo\.toml:\n.*believes it's in a workspace/,
  );
});

test("a run with no contract to take is refused, and never passes", async (t) => {
  const { folder, write } = tinyWorkspace(t, {
    "Cargo.toml": workspaceOf("math"),
    ...crate("math", { isContract: false }),
  });
  rmSync(join(folder, "lab.wasm"));
  await assert.rejects(run(folder), /No crate there is a contract/);
  for (const [name, text] of Object.entries({ ...crate("pool"), "a.wasm": "" })) write(name, text);
  await assert.rejects(run(folder), /Cargo lists no contract in .*\. Add pool to the workspace's members/);
  await assert.rejects(run(join(folder, "a.wasm"), { packages: ["pool"] }), /-p chooses crates, and does not go with/);
});

test("a crate that is named like a double is fuzzed if a contract is built on it", async (t) => {
  const { find } = tinyWorkspace(t, {
    "Cargo.toml": workspaceOf("*-*"),
    ...crate("stress-test"),
    ...crate("the-bank", { source: importing(`../${BUILDS}/stress_test.wasm`) }),
  });
  assert.deepEqual((await find(["."], asItIs)).groups, ["stress-test the-bank"]);
});

test("a folder may hold several workspaces, which may import from each other, and a broken one stops no other", async (t) => {
  const { find } = tinyWorkspace(t, {
    ...crate("one"),
    ...crate("two", { source: importing(`../one/${BUILDS}/one.wasm`) }),
    ...crate("three"),
    ...crate("broken", { manifest: "[dependencies]\nnothing = { workspace = true }\n" }),
  });
  const { groups, errors } = await find(["."], asItIs);
  assert.deepEqual(groups, ["one two", "three"]);
  assert.match(errors[0], /^Cargo cannot read .*broken\/Cargo\.toml/);
  assert.deepEqual((await find(["two"], asItIs)).groups, ["one two"]);
  assert.deepEqual((await find(["."], { ...asItIs, packages: ["three"] })).groups, ["three"]);
});

test("a group's own choice gives that group again, with a committed Wasm that its code imports", async (t) => {
  const { find, folder } = tinyWorkspace(t, {
    "Cargo.toml": workspaceOf("left", "right", "shared", "alone"),
    ...crate("left", {
      source:
        importing("../outside.wasm") + inTests(importing("../earlier.wasm") + importing(`../${BUILDS}/shared.wasm`)),
    }),
    ...crate("right", { source: importing(`../${BUILDS}/shared.wasm`) }),
    ...crate("shared"),
    ...crate("alone"),
    "outside.wasm": "x".repeat(5000),
    "earlier.wasm": "y",
  });
  const { files, targets } = await find();
  assert.deepEqual(files[1], [...["left", "right", "shared"].map((name) => `${BUILDS}/${name}.wasm`), "outside.wasm"]);
  const choice = targets[1].workspace?.choice;
  assert.deepEqual(choice, { paths: [folder], packages: ["left", "right"] });
  assert.deepEqual((await find(["."], { packages: [...choice.packages] })).targets, [targets[1]]);
});

test("contracts are found without Cargo, behind cfg_if and in a macro, and not in tests", (t) => {
  const cdylib = { isContract: false, manifest: '[lib]\r\ncrate-type = ["cdylib"]\r\n' };
  const { folder } = tinyWorkspace(t, {
    ...crate("branch", {
      ...cdylib,
      source: "cfg_if::cfg_if! {\n if #[cfg(test)] { mod none; } else { mod real; }\n}\n",
    }),
    "branch/src/real.rs": "\uFEFF#[contractimpl]\r\nimpl Real {}\r\n",
    ...crate("macro", { ...cdylib, source: "macro_rules! make { () => { #[contractimpl] impl A {} }; }\nmake!();\n" }),
    ...crate("tested", { ...cdylib, source: inTests("#[contractimpl]\nimpl Mock {}\n") }),
    ...crate("mock-feed"),
  });
  assert.deepEqual(
    contractCratesIn(folder).map(({ library, isDouble, entry }) => [library, isDouble, entry]),
    [
      ["branch", false, join(folder, "branch/src/lib.rs")],
      ["macro", false, join(folder, "macro/src/lib.rs")],
      ["mock_feed", true, join(folder, "mock-feed/src/lib.rs")],
    ],
  );
});
