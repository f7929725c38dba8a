// One stored file of each format and version, as the release that brought it wrote it. None is ever edited.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";
import { built, project, ROOT } from "../support/project.js";

function samples(t: TestContext) {
  const user = project(t, { "toll.wasm": built("test/contracts/toll.wasm") });
  // Those have tests of their own, here or in test/repro.
  const filter = (path: string) => !["no-suite", "with-set-up", "test-state"].includes(basename(path));
  cpSync(join(ROOT, "test/formats"), user.folder, { recursive: true, filter });
  async function printed(status: number, ...args: string[]) {
    const ran = await user.squall(...args);
    assert.equal(ran.status, status, ran.stdout + ran.stderr);
    return ran.stdout;
  }
  return { ...user, printed };
}

const FINDING = /bob has under 150[^]*pay\(amount: 10n\)[^]*pay\(amount: 40n\)/;

test("a repro of version 1 replays", async (t) => {
  assert.match(await samples(t).printed(1, "replay"), FINDING);
});

test("a repro's record of what it was found on still tells which part of its suite was edited", async (t) => {
  const { squall, read, write } = samples(t);
  assert.match((await squall("replay", "recorded/found.squall")).stdout, FINDING);
  write("asset.squall.ts", read("asset.squall.ts").replace("150n", "250n"));
  const { stdout, stderr } = await squall("replay", "recorded");
  assert.match(stdout, /^passed +recorded.confirmed[^]*^unconfirmed +recorded.found/m);
  assert.match(stderr, /the code has not changed, and the invariant was edited/);
});

test("a squall-run-v1 report opens whole, and its finding replays", async (t) => {
  const { printed, report } = samples(t);
  assert.match(await printed(1, "report", "report.json", "--json", "again.json", "--html", "a.html"), FINDING);
  assert.deepEqual(report("again.json"), report("report.json"));
  assert.match(await printed(1, "replay", "report.json"), FINDING);
});

test("squall-run-v1 reports of shards merge", async (t) => {
  assert.match(await samples(t).printed(1, "merge", "shard-1.json", "shard-2.json"), /1 finding in 8 cases/);
});

test("a squall-mutation-v1 report opens whole", async (t) => {
  const { printed, read } = samples(t);
  const stdout = await printed(0, "report", "mutation.json", "--json", "again.json", "--html", "a.html");
  assert.match(stdout, /survived in transfer: an event is skipped[^]*score 0%/);
  assert.deepEqual(JSON.parse(read("again.json")), JSON.parse(read("mutation.json")));
});

test("a run begins from a squall-corpus-v1 corpus", async (t) => {
  const { printed } = samples(t);
  const stdout = await printed(1, "run", "asset.squall.ts", "--cases", "1", "--corpus", "corpus");
  assert.match(stdout, /--corpus corpus.asset.e9633d21.1.91b9872f.json/);
});

test("a squall-budget-v1 budget is checked against", async (t) => {
  const { printed, read, write } = samples(t);
  await printed(0, "budget", "asset.squall.ts", "--check");
  write("asset.budget.json", read("asset.budget.json").replaceAll("252", "100"));
  assert.match(await printed(1, "budget", "asset.squall.ts", "--check"), /event_bytes/);
});

test("a squall-fork-v1 cache stands in for its server", async (t) => {
  assert.match(await samples(t).printed(0, "run", "forked.squall.ts", "--cases", "2"), /13 entries/);
});

test("a squall-evm-fork-v1 cache stands in for its server", async (t) => {
  const { printed, write } = samples(t);
  write(
    "evm.squall.ts",
    `import { suite } from "squall-fuzz/evm";
suite("forked", ({ world, handler, invariant }) => {
  world.fork({ cache: "./evm.fork.json" });
  const vault = "0x${"ab".repeat(20)}";
  handler("pay", { actors: world.actors("alice"), call: () => world.send(vault, { value: 1n }) });
  invariant("it has its state", () => world.storageAt(vault, 3n) === 7n && world.balance(vault) >= 500n);
});`,
  );
  assert.match(await printed(0, "run", "evm.squall.ts", "--cases", "2"), /a fork at block 1: 3 entries/);
});

test("squall-hints-v1 hints get a deposit through", async (t) => {
  await samples(t).printed(0, "intents", "toll.wasm");
});

test("a squall-state-v1 state opens from its file, and from a repro that carries it", async (t) => {
  const { folder, squall } = project(t, { "card.wasm": built("bench/bugs/wasm/prepaid_card.wasm") });
  cpSync(join(ROOT, "test/formats/test-state"), folder, { recursive: true });
  assert.match((await squall("replay")).stdout, /pay accepted -\d+[^]*what the test pays left/);
  const flags = ["--snapshot", "card.pays.state.json", "--suite", "card from pays", "--cases", "1", "--no-save"];
  assert.match((await squall("run", "card.wasm", ...flags)).stdout, /Began from the state of pays/);
});
