import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import * as fastCheck from "fast-check";
import { amount, fc, SuiteError } from "../../dist/lib/index.js";
import * as core from "../../dist/lib/core.js";
import { project, startSquall } from "../support/project.js";

test("the command keeps its bytecode, builds on it, and starts afresh from one that is damaged or cannot be kept", async (t) => {
  const { folder, write } = project(t);
  const start = async (cache = folder) => {
    const { status, stdout, stderr } = await startSquall(folder, ["--version"], { XDG_CACHE_HOME: cache }).finished;
    assert.deepEqual([status, stderr], [0, ""]);
    assert.match(stdout, /^\d+\.\d+/);
  };
  await start();
  const [name] = readdirSync(join(folder, "squall/bytecode"));
  const entry = join("squall/bytecode", name);
  // After the checksum comes the number of processes that V8 gave it to in turn.
  const additions = () => readFileSync(join(folder, entry))[32];
  await start();
  assert.equal(additions(), 2);
  write(entry, readFileSync(join(folder, entry)).fill(7, 5000, 6000));
  await start();
  assert.equal(additions(), 1);
  await start(join(folder, "lab.wasm"));
});

test("the entry points share one engine, and the fast-check that a library would import", () => {
  assert.equal(core.SuiteError, SuiteError);
  assert.equal(fc.record, fastCheck.record);
  assert.ok(amount(1n, 2n) instanceof fastCheck.Arbitrary);
});
