// Other people's production contracts, as their crates ship them: each starts, and none holds untried.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { inspectWasm } from "../../../engine/chains/soroban/wasm-file.js";
import { built, project, ROOT } from "../../support/project.js";

for (const file of readdirSync(`${ROOT}bench/published`)) {
  test(`${file} gets a suite and a short run, which holds only if each function took effect`, async (t) => {
    const code = built(`bench/published/${file}`);
    const { squall, report } = project(t, { [file]: code });
    const init = await squall("init", file);
    assert.deepEqual([init.status, init.stderr], [0, ""]);
    const { status, stdout, stderr } = await squall("run", "--seed", "1", "--cases", "6", "--json", "run.json");
    assert.ok(status === 0 || status === 3, stdout + stderr);

    const { handlers, doubts } = report();
    const writers = [...inspectWasm(code).exports].filter(([name, { writes }]) => writes && !name.startsWith("_"));
    const unexercised = writers
      .map(([name]) => name)
      .filter((name) => !handlers.some((it) => it.name === name && (it.spent || it.state_changes > 0)));
    assert.ok(writers.length > 0 && (status === 3 || unexercised.length === 0), stdout);
    for (const name of unexercised)
      assert.ok(
        doubts.some(({ source }) => source === name),
        `${name} is not named`,
      );
    const expected = ["handler_never_succeeded", "functions_unexercised", "invariant_undecided"];
    assert.deepEqual(
      doubts.filter(({ kind }) => !expected.includes(kind)),
      [],
    );
  });
}

test("a function that only announces something twice is not accused of replaying a deposit", async (t) => {
  const file = "stellar_interchain_token_service.optimized.wasm";
  const { squall, report } = project(t, { [file]: built(`bench/published/${file}`) });
  await squall("intents", file, "--seed", "1", "--cases", "1", "--no-save", "--json", "run.json");
  assert.deepEqual(report().findings, []);
  assert.match(report().warnings[0].violation.message, /may open no order/);
});
