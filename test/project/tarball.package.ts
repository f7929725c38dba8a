// The tarball, as someone gets it who has Node and no Rust.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PATH_WITHOUT_RUST } from "../support/no-rust.js";
import { project, ROOT } from "../support/project.js";

const PROGRAM = `import { run, type Report, suite, fc } from "squall-fuzz";
import { advance } from "squall-fuzz/core";
import * as packs from "squall-fuzz/packs";

export const reports: Promise<Report[]> = run("token", { seed: 1 });
export const used = [suite, fc.nat(), advance, packs];
// @ts-expect-error A seed is a number.
void run("token", { seed: "one" });
`;

test("the tarball installs with no registry, and works with no Rust", async (t) => {
  const { folder } = project(t, { "package.json": `{ "type": "module" }`, "program.ts": PROGRAM });
  const cache = join(folder, "cache");
  const env = { ...process.env, PATH: PATH_WITHOUT_RUST, npm_config_cache: cache, XDG_CACHE_HOME: cache };
  const start = (program: string, ...args: string[]) =>
    spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
  assert.ok(start("cargo", "--version").error);
  const installing = start("npm", "install", "--offline", "--no-audit", join(ROOT, "build/squall-fuzz.tgz"));
  assert.equal(installing.status, 0, installing.stderr);
  assert.doesNotMatch(installing.stderr, /warn/);
  const installed = join(folder, "node_modules/squall-fuzz");
  cpSync(join(installed, "examples/token"), join(folder, "token"), { recursive: true });

  function findsTheBug(sandbox: string) {
    const flags = ["--suite", "token", "--seed", "1", "--cases", "30", "--no-save"];
    const { status, stdout, stderr } = start("node_modules/.bin/squall", "run", "token", ...flags);
    assert.equal(status, 1, stderr);
    assert.match(stdout, /balances sum to the supply[^]*shrunk to 3/);
    assert.ok(stdout.includes(`${sandbox} sandbox`), stdout);
  }

  await t.test("it finds the example's bug", () => {
    findsTheBug("native");
  });

  await t.test("it does so on a platform that has no addon", () => {
    rmSync(join(installed, `dist/native/sandbox-${process.platform}-${process.arch}.node`));
    findsTheBug("portable");
  });

  await t.test("it compiles Solidity with the compiler that it carries, and finds the EVM example's bug", () => {
    cpSync(join(installed, "examples/evm"), join(folder, "evm"), { recursive: true });
    const flags = ["--suite", "staking", "--seed", "1", "--cases", "30", "--no-save"];
    const { status, stdout, stderr } = start("node_modules/.bin/squall", "run", "evm", ...flags);
    assert.equal(status, 1, stderr);
    assert.match(stdout, /every stake is backed by ether[^]*shrunk to 4/);
    assert.doesNotMatch(stderr, /warning/i);
  });

  await t.test("a program and the examples' suites type-check, and so do the declarations", () => {
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
    const files = ["program.ts", "token/token.squall.ts", "evm/staking.squall.ts"];
    const { status, stdout } = start(
      process.execPath,
      join(ROOT, "node_modules/typescript/bin/tsc"),
      ...flags,
      ...files,
    );
    assert.equal(status, 0, stdout);
  });

  await t.test("it has the licence and the notices", () => {
    const text = (file: string) => readFileSync(join(installed, file), "utf8");
    assert.match(text("LICENSE"), /Apache License/);
    assert.match(text("dist/THIRD-PARTY-LICENSES.txt"), /^commander \d/m);
    assert.match(text("dist/native/THIRD-PARTY-LICENSES.txt"), /^soroban-env-host \d/m);
    assert.match(text("dist/native/THIRD-PARTY-LICENSES.txt"), /^revm \d/m);
    assert.match(text("dist/solc/LICENSE.txt"), /Its source is at [^]*GNU GENERAL PUBLIC LICENSE/);
  });
});
