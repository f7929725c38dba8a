import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run, type RunEvent } from "../../../engine/index.js";
import { built, project } from "../../support/project.js";

test("learning tells of its progress, and is done once for the same code in any order and any place", async (t) => {
  const token = built("examples/token/token.wasm");
  const { folder, write } = project(t, { "token.wasm": token, "moved/token.wasm": token });
  const cache = join(folder, "cache");
  const before = process.env.XDG_CACHE_HOME;
  t.after(() => (process.env.XDG_CACHE_HOME = before));
  process.env.XDG_CACHE_HOME = cache;
  async function planOf(...files: string[]) {
    const events: RunEvent["type"][] = [];
    const paths = files.map((file) => join(folder, file));
    const [{ plan }] = await run(paths, { cases: 1, workers: 1, onEvent: ({ type }) => events.push(type) });
    return { plan, wasLearned: events.includes("learning") };
  }

  const { plan, wasLearned } = await planOf("lab.wasm", "token.wasm");
  assert.ok(wasLearned);
  assert.deepEqual(await planOf("moved/token.wasm", "lab.wasm"), { plan, wasLearned: false });

  const entries = readdirSync(join(cache, "squall/plans")).map((name) => join(cache, "squall/plans", name));
  for (const entry of entries) writeFileSync(entry, readFileSync(entry).subarray(0, -1));
  assert.deepEqual(await planOf("token.wasm", "lab.wasm"), { plan, wasLearned: true });

  write("token.wasm", built("examples/token/token_fixed.wasm"));
  assert.ok((await planOf("lab.wasm", "token.wasm")).wasLearned);

  // No folder can be made under a file.
  process.env.XDG_CACHE_HOME = entries[0];
  assert.deepEqual(await planOf("lab.wasm", "moved/token.wasm"), { plan, wasLearned: true });
});
