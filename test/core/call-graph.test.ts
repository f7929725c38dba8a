import assert from "node:assert/strict";
import { test } from "node:test";
import { labSuite, project } from "../support/project.js";

const suiteOf = (call: string) =>
  labSuite(`const usdc = world.asset("USDC").fund(users, 10n ** 9n);
  handler("act", { actors: users, call: (from) => ${call} });
  handler("keep", { actors: users, args: () => fc.record({ slot: fc.nat(9) }), call: (_, { slot }) => lab.keep({ slot, value: 1 }) });
  invariant("fine", () => lab.total() >= 0n);`);

test("a report says which contracts called which, and how its coverage grew", async (t) => {
  const { squall, report, write } = project(t, {
    "a.squall.ts": suiteOf("lab.pay({ asset: usdc, from, amount: 1n })"),
  });
  const flags = ["--seed", "1", "--cases", "12", "--steps", "2", "--json", "run.json"];
  await squall("run", ...flags);
  assert.deepEqual(report().call_graph, [{ caller: "lab", callee: "USDC", functions: ["transfer"] }]);
  const { growth = [], last_growth } = report().guidance ?? {};
  assert.deepEqual([growth[0][0], growth.at(-1)?.[1]], [0, report().coverage?.[0].reached]);
  assert.ok((growth.at(-1)?.[0] ?? Infinity) <= (last_growth?.case ?? 0));

  write("a.squall.ts", suiteOf("usdc.transfer({ from, to: lab, amount: 1n })"));
  await squall("run", ...flags);
  assert.equal(report().call_graph, undefined);
});
