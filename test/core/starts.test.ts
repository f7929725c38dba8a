import assert from "node:assert/strict";
import { test } from "node:test";
import { amount, fc, type SequenceStep, type SuiteContext } from "../../engine/index.js";
import { Corpus } from "../../engine/core/guide/corpus.js";
import type { Script } from "../../engine/core/guide/script.js";
import { NO_LESSONS, Rounds } from "../../engine/core/search/rounds.js";
import { checkStart, playBatch, playCase } from "../../engine/core/search/search.js";
import { emptyTally } from "../../engine/core/search/tally.js";
import { build, type Flags, fuzz, story } from "../support/in-process.js";
import { labSuite, project } from "../support/project.js";

const COMBINATION = [11n, 22n, 33n];
/** No contract compares them, so guidance cannot find them either. */
const keyOf = (turn: bigint) => turn * 987_654_321n;

/** A safe that opens after three keys in order, and can then be emptied. */
function safe({ world, handler, start }: SuiteContext, hasStart = true) {
  const [alice] = world.actors("alice");
  const lab = world.deploy("lab", "lab.wasm", { admin: alice });
  const turned = world.ghost(0);
  const emptied = world.ghost(false);
  handler("turn", {
    actors: alice,
    args: () => fc.record({ key: amount(0n, 10n ** 18n), force: amount(1n, 9n) }),
    call: (_, { key }) => {
      if (key === keyOf(COMBINATION[turned.value] ?? -1n)) turned.value++;
      lab.add({ amount: 1n });
    },
  });
  handler("empty", {
    actors: alice,
    call: () => {
      emptied.value ||= turned.value === COMBINATION.length;
      lab.add({ amount: 2n });
    },
  });
  const steps = COMBINATION.map((it) => ({ handler: "turn", actor: alice, args: { key: keyOf(it), force: 1n } }));
  if (hasStart) start("open", steps);
  return { alice, lab, turned, emptied, steps };
}

const guarded = (hasStart: boolean) => (context: SuiteContext) => {
  const { emptied } = safe(context, hasStart);
  context.invariant("never emptied", () => !emptied.value);
};

/** The steps of some cases, with no corpus. */
function casesOf(body: (context: SuiteContext) => unknown, count: number, flags: Flags = {}) {
  const { suite } = build(body, { guide: false, ...flags });
  return Array.from({ length: count }, (_, index) => [...playCase(suite, 1, index, NO_LESSONS, emptyTally())]);
}

for (const guide of [true, false]) {
  test(`later cases go on from a start ${guide ? "with" : "without"} guidance, and its steps are in the finding`, () => {
    const flags = { guide, cases: 24, steps: 2 };
    assert.deepEqual(story(fuzz(guarded(true), flags).findings[0]), [
      ...COMBINATION.map((it) => `alice turn(key: ${keyOf(it)}n, force: 1n)`),
      "alice empty()",
    ]);
    assert.equal(fuzz(guarded(false), flags).status, "held");
  });
}

test("a start is played whole first, uses none of a case's steps, and is varied. Many cases do without it.", () => {
  const [first, ...later] = casesOf(safe, 200, { steps: 2 });
  const isGiven = ({ args }: (typeof first)[number]) => COMBINATION.some((it) => args?.key === keyOf(it));
  assert.deepEqual(first.map(isGiven), [true, true, true]);
  const bare = later.filter((steps) => steps.length === 2);
  assert.ok(bare.length > 70 && bare.length < 130 && !bare.flat().some(isGiven), String(bare.length));
  assert.deepEqual([...new Set(later.map(({ length }) => length))].sort(), [2, 3, 4, 5]);
  assert.ok(later.flat().some((step) => isGiven(step) && step.args?.force !== 1n));
});

test("once a case has left its start, a step keeps only the arguments that its handler could draw", () => {
  const { status } = fuzz(
    ({ world, handler, start }) => {
      const [alice] = world.actors("alice");
      const lab = world.deploy("lab", "lab.wasm", { admin: alice });
      const held = world.ghost(0n);
      const move = (value: bigint) => {
        assert.ok((held.value += value) >= 0n);
        lab.add({ amount: 1n });
      };
      const upTo = (most: bigint) => fc.record({ value: amount(1n, most) });
      handler("put", { actors: alice, args: () => upTo(1000n), call: (_, { value }) => move(value) });
      handler("take", {
        actors: alice,
        expect: "success",
        args: () => upTo(held.value),
        call: (_, it) => move(-it.value),
      });
      start(
        "emptied",
        ["put", "take"].map((name) => ({ handler: name, actor: alice, args: { value: 1000n } })),
      );
    },
    { cases: 120, steps: 1 },
  );
  assert.equal(status, "held");
});

test("a step that is refused, or whose `when` is false, does not end its start", () => {
  const [first] = casesOf((context) => {
    const { alice, lab, steps } = safe(context, false);
    context.handler("never", { actors: alice, when: () => false, call: () => lab.add({ amount: 1n }) });
    context.handler("refused", { actors: alice, call: () => lab.upgrade({ code: Buffer.alloc(32) }) });
    const odd: SequenceStep[] = ["never", "refused"].map((handler) => ({ handler, actor: alice }));
    context.start("odd", [...odd, steps[0]]);
  }, 1);
  assert.deepEqual(
    first.map(({ handler }) => handler.name),
    ["(wait)", "refused", "turn"],
  );
});

test("a subject is judged once on the steps that starts share", () => {
  const judged: number[] = [];
  const { suite } = build((context) => {
    const { alice, steps } = safe(context);
    context.start("open and empty", [...steps, { handler: "empty", actor: alice }]);
    context.invariant("slow", ({ step, isKnown }) => {
      if (step && !isKnown("safe")) judged.push(step.index);
    });
  });
  for (const index of [0, 1]) Array.from(playCase(suite, 1, index, NO_LESSONS, emptyTally()));
  assert.deepEqual(judged, [0, 1, 2, 3]);
});

test("the corpus refers to a start's steps, and they are drawn afresh once it is gone", () => {
  const search = (hasStart: boolean, stored: Script[]) => {
    const { suite } = build((context) => safe(context, hasStart), { steps: 3 });
    const corpus = new Corpus(1, stored, suite.sequences.length);
    const rounds = new Rounds(checkStart(suite), 24, corpus);
    const steps = [];
    for (let batch; (batch = rounds.take(Infinity));) {
      const tally = emptyTally();
      steps.push(...playBatch(suite, 1, batch, tally));
      rounds.finish(batch, tally);
    }
    return { scripts: corpus.scripts(24), steps };
  };
  const { scripts } = search(true, []);
  assert.ok(scripts.some(([first]) => first.given?.start === "open"));
  const { steps } = search(false, scripts);
  assert.ok(steps.length === 24 * 3 && steps.every(({ args }) => args?.key !== keyOf(COMBINATION[0])));
});

test("a run with starts is the same on any number of workers, and from the corpus that it stored", async (t) => {
  const body = `
    handler("add", { actors: users, args: () => fc.record({ amount: amount(1n, 99n) }), call: (_, args) => lab.add(args) });
    start("busy", users.map((actor) => ({ handler: "add", actor, args: { amount: 7n }, after: 2 })));
    invariant("never negative", () => lab.total() >= 0n);`;
  const { squall, report } = project(t, { "a.squall.ts": labSuite(body).replace("watch,", "start,") });
  const run = async (...flags: string[]) => {
    const { status, stdout } = await squall("run", "--seed=1", "--cases=40", "--json=run.json", ...flags);
    assert.equal(status, 0, stdout);
    const { handlers, steps_run, guidance } = report();
    return { handlers, steps_run, guidance };
  };
  assert.deepEqual(await run("--workers=2", "--corpus=kept"), await run("--workers=1"));
  assert.ok((await run("--corpus=kept")).guidance?.corpus?.sequences);
});
