// Runs that begin from what a project's Rust tests left.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { Report } from "../../../engine/index.js";
import { exampleWorkspace } from "../../support/example-workspace.js";
import { built, project, withoutTiming } from "../../support/project.js";
import { cardTest, testSnapshot } from "../../support/test-snapshots.js";

const QUICK = ["--seed", "1", "--cases", "12"];

function card(t: TestContext, wasm: string, snapshot = testSnapshot(cardTest())) {
  const user = project(t, { "card.wasm": built(`bench/bugs/wasm/${wasm}.wasm`), "pays.1.json": snapshot });
  async function run(...flags: string[]) {
    const ran = await user.squall(
      "run",
      "card.wasm",
      "--snapshot",
      "pays.1.json",
      "--json",
      "run.json",
      ...QUICK,
      ...flags,
    );
    return { ...ran, reports: () => JSON.parse(user.read("run.json")) as Report[] };
  }
  return { ...user, run };
}

test("a bug that only a test's state is near is found from it, and its repro outlives the snapshots", async (t) => {
  const { squall, plant, mend, folder, read } = exampleWorkspace(t);
  plant("free withdrawal");
  const flags = ["-p", "savings-vault", "--seed", "1", "--cases", "40", "--json", "run.json"];
  const { status, stdout } = await squall("run", ...flags);
  const [own, ...fromTests] = JSON.parse(read("run.json")) as Report[];
  assert.deepEqual([status, own.findings], [1, []], stdout);
  const [finding] = fromTests.flatMap(({ findings }) => findings);
  assert.equal(finding.test, "savings-vault::test::half_a_year_of_saving_waives_the_fee");
  assert.match(stdout, /It begins from what the test \S+half_a_year_of_saving_waives_the_fee left/);
  const [vault] = fromTests[0].coverage ?? [];
  assert.ok((vault.reached_with_earlier ?? 0) > (own.coverage?.[0].reached ?? Infinity));

  rmSync(join(folder, "contracts/vault/test_snapshots"), { recursive: true });
  assert.equal((await squall("replay")).status, 1);
  mend("free withdrawal");
  const fixed = await squall("replay");
  assert.equal(fixed.status, 0, fixed.stdout + fixed.stderr);
  assert.match(fixed.stdout, /^fixed/m);
});

test("init keeps each state beside its suite, and those run with no snapshots", async (t) => {
  const { squall, folder } = exampleWorkspace(t);
  const written = await squall("init", "-p", "savings-vault");
  assert.match(written.stdout, /Wrote squall.savings_vault\.\w+\.squall\.ts, and the state that it begins from/);
  rmSync(join(folder, "contracts/vault/test_snapshots"), { recursive: true });
  const { status, stdout, stderr } = await squall("run", "--seed", "1", "--cases", "30");
  assert.equal(status, 0, stdout + stderr);
  assert.match(stdout, /Began from squall.savings_vault\.\w+\.state\.json/);
});

test("a bug that shows from every state is told and saved once, alike on any number of workers", async (t) => {
  const { squall, plant, read, folder } = exampleWorkspace(t);
  plant("no auth");
  async function reportsOn(...flags: string[]) {
    const only = ["-p", "savings-vault", "--only", "assets_need_their_owner"];
    await squall("run", ...only, "--seed", "1", "--cases", "16", "--json", "run.json", ...flags);
    return (JSON.parse(read("run.json")) as Report[]).map(withoutTiming);
  }
  const reports = await reportsOn("--workers", "1", "--no-save");
  assert.deepEqual(await reportsOn("--workers", "2"), reports);
  assert.deepEqual(
    reports.slice(0, 2).map(({ findings }) => findings.map((it) => it.same_as)),
    [[undefined], ["savings_vault"]],
  );
  assert.equal(readdirSync(join(folder, "squall")).length, 1);
});

test("a payout that the test's state could never cover is said to be no step's doing", async (t) => {
  const { squall, read, write } = exampleWorkspace(t);
  write(
    "short.json",
    read("contracts/vesting/test_snapshots/test/a_grant_vests_evenly.1.json").replace('"i128": "2000"', '"i128": "1"'),
  );
  const { status, stdout } = await squall(
    "run",
    "-p",
    "vesting",
    "--snapshot",
    "short.json",
    "--seed",
    "1",
    "--cases",
    "30",
  );
  assert.equal(status, 0, stdout);
  assert.match(stdout, /claim.* is refused: .* No step did this: it was already short in what the test left/);
});

test("the suite in docs/guides/test-states.md holds, and what its state already breaks is told before any step", async (t) => {
  const { squall, read, write } = exampleWorkspace(t);
  const [, source] = /```ts\n([^]*?)```/.exec(built("docs/guides/test-states.md").toString()) ?? [];
  write(
    "squall/half_a_year.json",
    read("contracts/vault/test_snapshots/test/half_a_year_of_saving_waives_the_fee.1.json"),
  );
  write("squall/a.squall.ts", source);
  const held = await squall("run", ...QUICK);
  assert.equal(held.status, 0, held.stdout + held.stderr);
  write("squall/a.squall.ts", source.replace(">= owed", "> owed"));
  assert.match((await squall("run", ...QUICK)).stdout, /It is already so in what the test half_a_year left/);
});

test("books that the test wrote by hand are not blamed on a step", async (t) => {
  const { status, stdout } = await card(t, "prepaid_card_fixed", testSnapshot(cardTest(3n))).run();
  assert.equal(status, 0, stdout);
  assert.match(stdout, /^2 suites: 2 held$/m);
});

test("a snapshot that was named and cannot be used is an error, and --suite excuses no function", async (t) => {
  const damaged = await card(t, "prepaid_card_fixed", "{").run();
  assert.equal(damaged.status, 2);
  assert.match(damaged.stderr, /pays\.1\.json is damaged/);
  const { run, report } = card(t, "prepaid_card_fixed");
  await run("--suite", "card from pays");
  assert.deepEqual(
    report().handlers.filter((it) => it.optional && !it.name.includes(".")),
    [],
  );
});
