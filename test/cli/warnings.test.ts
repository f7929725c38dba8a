// A warning fails a command only under --fail-on warning, and no output ever shows it as a plain pass.
import assert from "node:assert/strict";
import { test } from "node:test";
import { merge, run, testFacilitator } from "../../engine/index.js";
import { holding, withOutputs } from "../support/outputs.js";
import { built } from "../support/project.js";

const WARNS = holding(
  "w",
  'invariant("fees", () => { if (lab.total() > 0n) throw new Concern("add", "a little high", { warning: true }); return true; });',
).replace("assert,", "Concern,");
const FAIL = ["--fail-on", "warning"];

test("a run with a warning exits with 0, and says so in every view", async (t) => {
  const { ends, read, reports } = withOutputs(t, { "a.squall.ts": holding("a"), "w.squall.ts": WARNS });
  const { stdout, annotations } = await ends(0, "run", "--no-save");
  assert.match(stdout, /^ {2}positive +held +\d+\n {2}fees +held with warnings/m);
  assert.match(stdout, /^held with warnings: 1 warning in 2 cases[^]*^2 suites: 1 held with warnings, 1 held\n$/m);
  assert.match(read("run.xml"), /name="invariant fees"[^>]*>\s*<skipped message="warning: a little high">/);
  assert.match(read("run.html"), /<title>Squall: 2 suites, held with warnings.*w <b[^>]*>! held with warnings/s);
  assert.match(annotations, /^::warning title=w%3A fees,file=w\.squall\.ts,line=5::/m);
  assert.match(read("summary.md"), /<h3>held with warnings: <code>w</);
  assert.equal(reports()[1].outcome.status, "held");
});

test("--fail-on warning fails a run, and its report remembers that", async (t) => {
  const { ends, read, report, squall } = withOutputs(t, { "a.squall.ts": holding("a"), "w.squall.ts": WARNS });
  await ends(0, "run", "a.squall.ts", ...FAIL);
  const { stdout } = await ends(1, "run", "w.squall.ts", "--no-save", ...FAIL);
  assert.match(stdout, /a warning fails the run\.\n\nviolated: 1 warning in/);
  assert.match(read("run.xml"), /<failure type="warning" message="a little high">/);
  assert.deepEqual([report().findings.length, report().warnings.length], [0, 1]);
  assert.equal((await squall(...report().repeat.slice(1), "--no-save")).status, 1);
  assert.match((await ends(2, "run", "--fail-on", "warnings")).stderr, /Expected "warning"/);
});

test("report and merge take it, and a merge has it if a shard did", async (t) => {
  const { ends, squall } = withOutputs(t, { "w.squall.ts": WARNS });
  const shard = (index: number, ...flags: string[]) =>
    squall("run", "--no-save", "--shard", `${index}/2`, "--json", `shards/${index}.json`, ...flags);
  await shard(1);
  await shard(2);
  await ends(1, "report", "shards/1.json", ...FAIL);
  await ends(0, "merge", "shards");
  await ends(1, "merge", "shards", ...FAIL);
  await shard(2, ...FAIL);
  await ends(1, "merge", "shards");
});

test("intents and x402 test take it", async (t) => {
  const check = `import { suite, Concern } from "squall-fuzz";
    suite("f", ({ check }) => { check("fees", { run() { throw new Concern("fees", "high", { warning: true }); } }); });`;
  const { ends, report } = withOutputs(t, {
    "x402.squall.ts": check,
    "bridge.wasm": built("examples/intents/wasm/settler_gated_address.wasm"),
  });
  for (const command of [
    ["x402", "test"],
    ["intents", "bridge.wasm", "--no-save"],
  ]) {
    await ends(1, ...command, ...FAIL);
    assert.deepEqual([report().findings, report().repeat.slice(-2)], [[], FAIL]);
  }
});

test("a program asks for it with failOn", async (t) => {
  const { folder } = withOutputs(t, { "w.squall.ts": WARNS });
  const shards = await run(folder, { workers: 1, shard: "1/1" });
  const reports = [shards, merge(shards, { failOn: "warning" }), await run(folder, { workers: 1, failOn: "warning" })];
  assert.deepEqual(
    reports.map(([{ outcome }]) => outcome.status),
    ["held", "violated", "violated"],
  );
  await assert.rejects(testFacilitator({ failOn: "all" as never }), /expected "warning"/);
});
