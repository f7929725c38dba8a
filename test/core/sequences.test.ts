import assert from "node:assert/strict";
import { test } from "node:test";
import { amount, fc, type SequenceStep, type SuiteContext } from "../../engine/index.js";
import { build, fuzz, story } from "../support/in-process.js";
import { labSuite, project } from "../support/project.js";

const RARE = 987_654_321_987n;

function tally(context: SuiteContext, steps: (alice: SequenceStep["actor"]) => SequenceStep[]) {
  const [alice] = context.world.actors("alice");
  const lab = context.world.deploy("lab", "lab.wasm", { admin: alice });
  const added = context.world.ghost<bigint[]>([]);
  context.handler("add", {
    actors: alice,
    when: () => added.value.length < 40,
    args: () => fc.record({ value: amount(0n, 10n ** 18n) }),
    call: (_, { value }) => {
      added.value.push(value);
      lab.add({ amount: 1n });
    },
  });
  context.invariant("nothing rare", () => !added.value.includes(RARE));
  context.sequence("given", steps(alice));
}

test("a sequence is played first, and its finding is shrunk like any other", () => {
  const run = (value: bigint) =>
    fuzz(
      (context) =>
        tally(context, (actor) =>
          [5n, value, 7n].map((it) => ({ handler: "add", actor, args: { value: it }, after: 3 })),
        ),
      { cases: 1 },
    );
  assert.deepEqual(story(run(RARE).findings[0]), [`alice add(value: ${RARE}n)`]);
  assert.deepEqual([run(RARE + 1n).status, run(RARE + 1n).steps], ["held", 3]);
});

test("a sequence that does not fit its suite is refused, with its step", () => {
  const refusal = (steps: Parameters<typeof tally>[1]) => () => fuzz((context) => tally(context, steps));
  assert.throws(
    refusal(() => []),
    /sequence "given": expected at least one step/,
  );
  assert.throws(
    refusal((actor) => [{ handler: "ad", actor }]),
    /step 0: no handler "ad" is declared before it. Did you mean "add"/,
  );
  assert.throws(
    refusal((actor) => Array.from({ length: 41 }, () => ({ handler: "add", actor, args: { value: 1n } }))),
    /step 40: the `when` of handler "add" is false there/,
  );
});

test("neither --cases nor --time leaves a sequence out", async (t) => {
  const body = `
    const [alice] = users;
    handler("idle", { actors: alice, args: () => fc.record({ n: fc.constant(0) }), call: () => lab.add({ amount: 1n }) });
    invariant("not the last", ({ step }) => step?.args.n !== 99);
    for (let n = 0; n < 100; n++) sequence(String(n), [{ handler: "idle", actor: alice, args: { n } }]);
    note("A <b>note</b>", { columns: ["who"], rows: [[alice.address]], data: { n: 1n } });`;
  const { squall, report, read } = project(t, { "a.squall.ts": labSuite(body).replace("watch,", "sequence, note,") });
  assert.equal((await squall("run", "--no-save", "--cases", "1")).status, 1);
  const { status, stdout } = await squall(
    "run",
    "--no-save",
    "--time",
    "1ms",
    "--json",
    "run.json",
    "--html",
    "run.html",
  );
  assert.equal(status, 1);
  assert.match(stdout, /A <b>note<\/b>\n {2}who\n {2}alice\n/);
  assert.match(read("run.html"), /<caption>A &lt;b>note/);
  assert.deepEqual(report().notes?.[0].data, { n: 1 });
});

test("a note's cells are text", () => {
  assert.throws(() => build(({ note }) => note("n", { rows: [[1 as never]] })), /note: rows.0.0: expected text/);
});
