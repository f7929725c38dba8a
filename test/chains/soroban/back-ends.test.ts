import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import type { Report } from "../../../engine/index.js";
import { project, ROOT, startSquall, withoutTiming } from "../../support/project.js";

const suites = (folder: string, cases: number) => ["run", `examples/${folder}`, "--cases", String(cases)];

for (const command of [
  suites("counter", 30),
  suites("token", 30),
  suites("amm", 6),
  suites("lending", 3),
  suites("policy-bypass", 6),
  suites("ttl-archival", 20),
  ...["courier", "ferry", "htlc", "settler"].map((name) => ["intents", `examples/intents/wasm/${name}.wasm`]),
]) {
  test(`both sandboxes give the same report for ${command[1]}`, async (t) => {
    const { folder, read } = project(t);
    const [native, portable] = await Promise.all(
      ["", "portable"].map(async (SQUALL_SANDBOX) => {
        const file = `${SQUALL_SANDBOX}run.json`;
        const flags = ["--seed", "1", "--workers", "1", "--no-save", "--json", join(folder, file)];
        const { status, stdout, stderr } = await startSquall(ROOT, [...command, ...flags], { SQUALL_SANDBOX }).finished;
        assert.notEqual(status, 2, stderr);
        assert.ok(stdout.includes(`${SQUALL_SANDBOX || "native"} sandbox`), stdout);
        return ([JSON.parse(read(file))].flat() as Report[]).map(withoutTiming);
      }),
    );
    assert.ok(native.every(({ steps_run }) => steps_run > 0));
    assert.deepEqual(portable, native);
  });
}
