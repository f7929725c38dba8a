// Other people's production contracts, as their crates ship them. test/bench/field.test.ts runs them all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { built, project } from "../../support/project.js";

test("a function that only announces something twice is not accused of replaying a deposit", async (t) => {
  const file = "stellar_interchain_token_service.optimized.wasm";
  const { squall, report } = project(t, { [file]: built(`bench/published/${file}`) });
  await squall("intents", file, "--seed", "1", "--cases", "1", "--no-save", "--json", "run.json");
  assert.deepEqual(report().findings, []);
  assert.match(report().warnings[0].violation.message, /may open no order/);
});
