import assert from "node:assert/strict";
import { test } from "node:test";
import { fc, type SuiteContext } from "../../engine/index.js";
import { build, fuzz, laboratory, seeds } from "../support/in-process.js";
import { labSuite, project } from "../support/project.js";

/** One step in five goes up, and the others go back to nothing. */
function climb(height: bigint) {
  return ({ world, handler, invariant, sometimes }: SuiteContext) => {
    const { users, lab } = laboratory(world);
    handler("move", {
      actors: users,
      args: () => fc.record({ way: fc.constantFrom("up", "a", "b", "c", "d") }),
      call: (_, { way }) => lab.add({ amount: way === "up" ? 1n : -lab.total() }),
    });
    invariant("never negative", () => lab.total() >= 0n);
    sometimes("high", () => lab.total() >= height);
  };
}

test("a run is inconclusive until it meets each state that the suite asks for", () => {
  const met = fuzz(climb(1n));
  assert.deepEqual([met.outcome.status, met.doubts], ["held", []]);
  assert.ok(Number(met.sometimes?.[0].times) > 0);
  const { outcome, doubts, invariants, sometimes } = fuzz(climb(1000n));
  assert.deepEqual([outcome.status, invariants[0].status, sometimes?.[0].times], ["inconclusive", "inconclusive", 0]);
  assert.deepEqual(
    doubts.map(({ kind, source }) => [kind, source]),
    [["never_met", "high"]],
  );
});

test("guidance climbs to a state that chance does not reach", () => {
  const statuses = (guide: boolean) =>
    seeds(2).map((seed) => fuzz(climb(11n), { cases: 500, steps: [1, 16], seed, guide }).outcome.status);
  assert.deepEqual(
    [statuses(true), statuses(false)],
    [
      ["held", "held"],
      ["inconclusive", "inconclusive"],
    ],
  );
});

test("a predicate that gives no boolean is a mistake in the suite", () => {
  const asking = (name: string, answer: unknown) => (context: SuiteContext) => {
    climb(1n)(context);
    context.sometimes(name, () => answer as boolean);
  };
  assert.throws(() => fuzz(asking("total", 1n)), /sometimes "total" returned 1n, not a boolean/);
  assert.throws(() => build(asking("high", true)), /duplicate name/);
});

test("shards hold together if any of them met the state", async (t) => {
  const { squall, report, write, read } = project(t, {
    "a.squall.ts": labSuite(`
      handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
      invariant("never negative", () => lab.total() >= 0n);
      sometimes("twenty", () => lab.total() === 20n);`).replace("watch,", "sometimes,"),
  });
  const shards = [1, 2].map((shard) =>
    squall("run", "--seed", "3", "--cases", "2", "--shard", `${shard}/2`, "--json", `${shard}.json`),
  );
  assert.deepEqual((await Promise.all(shards)).map(({ status }) => status).sort(), [0, 3]);
  assert.equal((await squall("merge", "1.json", "2.json", "--json", "run.json")).status, 0);
  assert.equal(report().sometimes?.[0].times, 1);
  write("a.squall.ts", read("a.squall.ts").replace("20n", "99n"));
  assert.match(
    (await squall("run", "--cases", "2")).stdout,
    /twenty +never met +0[^]*a\.squall\.ts:7: no step led to sometimes "twenty"/,
  );
});
