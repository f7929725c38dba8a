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
  return { ...user, run, repros: () => readdirSync(user.folder).filter((it) => it.endsWith(".squall")) };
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
  const { run, repros } = card(t, "prepaid_card");
  const one = (await run("--workers", "1", "--no-save")).reports();
  const two = await run("--workers", "2");
  assert.deepEqual(two.reports().map(withoutTiming), one.map(withoutTiming));
  assert.deepEqual(
    one.map(({ suite, findings }) => [suite, findings.map((it) => it.same_as)]),
    [
      ["card", [undefined]],
      ["card from pays", ["card"]],
    ],
  );
  assert.equal(repros().length, 1);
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
