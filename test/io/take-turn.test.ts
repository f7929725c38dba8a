import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { takeTurn } from "../../engine/io/take-turn.js";
import { project } from "../support/project.js";

test("the lock of a process that has died is taken over, and a failure gives it up", (t) => {
  const { pid } = spawnSync(process.execPath, ["--eval", ""]);
  const { folder, read } = project(t, { lock: String(pid) });
  const lock = join(folder, "lock");
  assert.equal(
    takeTurn(lock, () => read("lock")),
    String(process.pid),
  );
  assert.throws(() => takeTurn(lock, () => assert.fail("broken")), /broken/);
  assert.ok(!existsSync(lock));
});

test("the work is done even where no lock can be made", (t) => {
  assert.equal(
    takeTurn(join(project(t).folder, "none", "lock"), () => 7),
    7,
  );
});
