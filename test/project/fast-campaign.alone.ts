// The campaign has a time limit, so it gets the machine to itself.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { TARGETS } from "../../harden/target.js";
import { ROOT } from "../support/project.js";

test("the fast profile passes, with 500 cases of every target", () => {
  const { status, stdout } = spawnSync(process.execPath, ["--import", "tsx", "harden/main.ts", "fast"], {
    cwd: ROOT,
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout);
  const report = JSON.parse(readFileSync(join(ROOT, "build/harden/fast/report.json"), "utf8"));
  assert.equal(report.format, "squall-harden-v1");
  assert.deepEqual(
    report.parts.filter((it: any) => it.cases === 500).map((it: any) => it.name),
    TARGETS,
  );
});
