import assert from "node:assert/strict";
import { test } from "node:test";
import type { Report } from "../../engine/index.js";
import { built, labSuite, project } from "../support/project.js";

const BOUNDED = ["--seed", "1", "--cases", "24", "--no-guide", "--no-save", "--json", "run.json"];
const shareOf = ({ handlers, steps_run }: Report, name: string) =>
  (handlers.find((it) => it.name === name)?.calls ?? 0) / steps_run;

test("--focus favours a handler and leaves out no other, and says when there is no such handler", async (t) => {
  const { squall, report } = project(t, {
    "a.squall.ts": labSuite(`for (let n = 0; n < 12; n++)
    handler("add " + n, { actors: users, call: () => lab.add({ amount: 1n }) });
  handler("shut", { actors: users, call: () => lab.admin_add({ amount: 1n }) });
  invariant("not negative", () => lab.total() >= 0n);`),
  });
  await squall("run", ...BOUNDED, "--focus", "add 3");
  assert.ok(shareOf(report(), "add 3") > 0.3);
  assert.deepEqual([report().outcome.status, report().doubts[0].source], ["inconclusive", "shut"]);
  assert.match(report().repeat.join(" "), /--focus add 3/);

  const { stdout } = await squall("run", ...BOUNDED, "--focus", "ad 3");
  assert.ok(shareOf(report(), "add 3") < 0.2);
  assert.match(stdout, /No handler calls ad 3/);
});

test("with no suite, a report names each contract's file, and --focus goes by that file's name", async (t) => {
  const token = built("examples/token/token_fixed.wasm");
  const { squall, report } = project(t, { "first.wasm": token, "second.wasm": token });
  await squall("run", "first.wasm", "second.wasm", ...BOUNDED, "--focus", "first.burn");
  assert.deepEqual(report().contracts, [
    { name: "first", file: "first.wasm", main: true },
    { name: "second", file: "second.wasm" },
  ]);
  assert.equal(report().notes?.at(-1)?.title, "The search favours burn.");
});
