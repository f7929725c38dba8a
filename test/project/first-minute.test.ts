// What a new user does with a workspace that has a bug, with nothing but the commands that Squall prints.
import assert from "node:assert/strict";
import { test } from "node:test";
import { split } from "shlex";
import { exampleWorkspace } from "../support/example-workspace.js";

test("from lib.rs to a finding, its Rust line, a test that is red, the fix, and green", async (t) => {
  const { squall, cargo, plant, mend } = exampleWorkspace(t);
  const search = ["run", "--seed", "1", "--cases", "16"];
  const { file, line } = plant("overflow");

  const found = await squall(...search);
  assert.equal(found.status, 1, found.stdout + found.stderr);
  assert.match(found.stderr, /^Found 3 contracts in 2 groups:/);
  assert.match(found.stdout, /^✗ invariant "reads_and_exits_work" in vesting\.lock$/m);
  assert.match(found.stdout, new RegExp(`${file}:${line}\\b`));
  assert.match(found.stdout, /attempt to multiply with overflow/);
  const repros = [...found.stderr.matchAll(/^Saved (squall\/.+)$/gm)].map(([, path]) => path);
  assert.equal(repros.length, 1, found.stderr);

  const exported = await squall("export", repros[0]);
  assert.equal(exported.status, 0, exported.stderr);
  const cargoTest = split(/Run it with: cargo (.+)/.exec(exported.stdout)?.[1] ?? "");
  const red = cargo(...cargoTest);
  assert.match(red.stdout, /reads_and_exits_work[^]*test result: FAILED\. 0 passed; 1 failed/, red.stderr);

  mend("overflow");
  const green = cargo(...cargoTest);
  assert.match(green.stdout, /test result: ok\. 1 passed/, green.stderr);
  const held = await squall(...search);
  assert.equal(held.status, 0, held.stdout + held.stderr);
  assert.match(held.stdout, /fixed +squall\/vesting\./);
});
