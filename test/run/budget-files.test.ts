// Which file `squall budget` writes and checks, where several inputs share a name or one has gone.
import assert from "node:assert/strict";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { built, labSuite, project } from "../support/project.js";

const COUNTER = built("examples/counter/counter.wasm");
const suiteNamed = (name: string) =>
  labSuite('handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });', name);

function budgets(t: TestContext, files: Parameters<typeof project>[1]) {
  const here = project(t, files);
  const said = async (...args: string[]) => {
    const { status, stdout, stderr } = await here.squall("budget", ...args);
    return `${status} ${stdout}${stderr}`;
  };
  return {
    ...here,
    meter: (...paths: string[]) => said(...paths, "--cases", "4"),
    check: (...paths: string[]) => said(...paths, "--check"),
    stored: () => readdirSync(here.folder).filter((name) => name.endsWith(".budget.json")),
    remove: (name: string) => rmSync(join(here.folder, name)),
    /** As a file is that names no source. */
    anonymise: (name: string) => here.write(name, here.read(name).replace(/ *"source": .*\n/, "")),
  };
}

test("inputs that share a stem each have their own file, in whatever order they are metered", async (t) => {
  const built = "target/wasm32v1-none/release/counter.wasm";
  const { meter, check, stored, read } = budgets(t, {
    "counter.squall.ts": suiteNamed("counter"),
    "counter.ts": suiteNamed("counter"),
    "counter.wasm": COUNTER,
    [built]: COUNTER,
  });
  const inputs = ["counter.wasm", "counter.squall.ts", "counter.ts", built];
  for (const input of [...inputs, "counter.wasm"]) assert.match(await meter(input), /^0 /);
  assert.deepEqual(Object.fromEntries(stored().map((name) => [name, JSON.parse(read(name)).source])), {
    "counter.budget.json": "counter.squall.ts",
    "counter.ts.budget.json": "counter.ts",
    "counter.wasm.budget.json": "counter.wasm",
    "target.wasm32v1-none.release.counter.wasm.budget.json": built,
  });
  assert.match(await check(), /^0 [^]*counter.wasm.budget.json was not checked. `squall budget counter.wasm --check`/);
  assert.match(await check("counter.wasm"), /^0 [^]*no growth/);
});

for (const namesItsSource of [true, false]) {
  const kind = namesItsSource ? "a file" : "a file that names no source";

  test(`${kind} stays a Wasm's when a suite of that stem comes`, async (t) => {
    const { meter, check, read, write, anonymise } = budgets(t, { "counter.wasm": COUNTER });
    await meter("counter.wasm");
    if (!namesItsSource) anonymise("counter.budget.json");
    const before = read("counter.budget.json");
    write("counter.squall.ts", suiteNamed("mine"));
    assert.match(await meter(), /^0 [^]*Wrote counter.squall.ts.budget.json/);
    assert.equal(read("counter.budget.json"), before);
    assert.match(await check(), /^0 /);
    assert.match(await check("counter.wasm"), /^0 [^]*no growth/);
  });

  test(`${kind} stays a suite's, and --check notices when the suite is gone`, async (t) => {
    const { meter, check, read, anonymise, remove } = budgets(t, {
      "counter.squall.ts": suiteNamed("counter"),
      "counter.wasm": COUNTER,
      "deep/b.squall.ts": suiteNamed("b"),
      "deep/lab.wasm": built("test/contracts/lab.wasm"),
      "kept.squall.ts": suiteNamed("kept"),
      "page.budget.json": "[another tool's",
    });
    await meter();
    if (!namesItsSource) ["counter.budget.json", "deep/b.budget.json"].forEach(anonymise);
    const before = read("counter.budget.json");
    assert.match(await meter("counter.wasm"), /Wrote counter.wasm.budget.json/);
    assert.equal(read("counter.budget.json"), before);
    assert.match(await check(), /^0 /);

    remove("deep/b.squall.ts");
    assert.match(await check(), /^2 [^]*deep\/b.budget.json is out of date: (deep\/b.squall.ts|suite "b") is gone/);
    assert.match(await check("kept.squall.ts"), /^0 /);
    remove("deep/b.budget.json");
    remove("counter.squall.ts");
    assert.match(await check(), /^2 [^]*! counter.budget.json is out of date/);
    remove("counter.wasm.budget.json");
    assert.match(await check(), /^2 [^]*! counter.budget.json is out of date/);
  });
}

test("a file follows its suite when both are renamed, or the suite's name changes", async (t) => {
  const { meter, check, stored, write, folder } = budgets(t, { "a.squall.ts": suiteNamed("first") });
  await meter();
  for (const ending of ["squall.ts", "budget.json"])
    renameSync(join(folder, `a.${ending}`), join(folder, `b.${ending}`));
  assert.match(await check(), /^0 /);
  write("b.squall.ts", suiteNamed("second"));
  assert.match(await check(), /^2 [^]*suite "first" is gone/);
  await meter();
  assert.deepEqual(stored(), ["b.budget.json"]);
});

test("each of several Wasm files has its own file, which keeps the others for a check", async (t) => {
  const { meter, check, read } = budgets(t, { "a.wasm": COUNTER, "b.wasm": COUNTER });
  assert.match(await meter("a.wasm", "b.wasm"), /^0 /);
  const contents = ["a", "b"].map((name) => JSON.parse(read(`${name}.budget.json`)));
  assert.deepEqual(
    contents.map(({ source, others, suites }) => [source, others, Object.keys(suites)]),
    [
      ["a.wasm", ["b.wasm"], ["a"]],
      ["b.wasm", ["a.wasm"], ["b"]],
    ],
  );
  assert.match(await check("b.wasm"), /^0 [^]*no growth/);
});
