// The probes that find slips change nothing else, on any number of workers or shards.
import assert from "node:assert/strict";
import { test } from "node:test";
import { startSquall, withoutTiming } from "../../support/project.js";
import { asking, judge, NEVER } from "../../support/slips.js";
import { counterSuite as counter, withExamples } from "../../support/small-suites.js";

test("doubts are the same on any number of workers, and a call that any shard ran is none in their merge", async (t) => {
  const { squall, report, write, folder } = withExamples(t, {
    "c.squall.ts": asking(`({ step }) => ${NEVER} || counter.count() <= 10`),
  });
  const run = (...flags: string[]) => squall("run", "--seed", "1", "--cases", "12", ...flags);
  await run("--workers", "1", "--json", "one.json");
  await run("--workers", "2", "--json", "two.json");
  assert.deepEqual(withoutTiming(report("two.json")), withoutTiming(report("one.json")));

  const merged = async (check: string) => {
    write("c.squall.ts", asking(check, "const SHARD = Number(process.env.SHARD);"));
    for (const shard of [1, 2]) {
      const flags = ["--seed", "1", "--cases", "4", "--shard", `${shard}/2`, "--json", `${shard}.json`];
      assert.equal((await startSquall(folder, ["run", ...flags], { SHARD: `${shard}` }).finished).status, 3);
    }
    return (await squall("merge", "1.json", "2.json")).status;
  };
  assert.equal(await merged("() => (SHARD === 1 ? counter.count() >= 0 : counter.count( ) >= 0)"), 0);
  assert.equal(await merged("() => (SHARD < 3 ? counter.count() >= 0 : counter.count( ) >= 0)"), 3);
});

test("probes change nothing that a suite does, however it is written", async (t) => {
  const body = `
    const id = <T,>(it: T): T => it
    const make = () => ({ n: 1 })
    declare const ambient: number
    class Base { constructor(readonly n: number) {} }
    class Child extends Base { constructor(private readonly m: number) { super(m,) } get twice() { return this.m * 2 } }
    let a = 1, [b, { c = 3 }] = [2, {} as { c?: number }]
    switch (a) { case 1: const inner = 4; id(() => inner) }
    const count = (...all: unknown[]) => all.length
    const curried = (x: number) => (y: number) => id(x) + id(y)
    const missing = undefined as undefined | { f(): { g: number } }
    handler("step", { actors: users, call() { try { counter.increment(/* none */) } catch ({ message }) { throw message } } })
    invariant("same", () => {
      assert.deepEqual([make().n, new Child(2).twice, count(), count(...[a, b], c), curried(1)(2), missing?.f().g, \`\${id(5)}\`], [1, 4, 0, 3, 3, undefined, "5"])
      return counter.count() >= 0
    })`;
  await judge(t, {
    plain: [counter(body), "held"],
    saved: [`\uFEFF${counter(body).replaceAll("\n", "\r\n")}`, "held"],
  });
});

test("shards of a suite that was edited between them are not merged", async (t) => {
  const { squall, write } = withExamples(t);
  const shard = async (index: number, suite: string) => {
    write("c.squall.ts", suite);
    await squall("run", "--cases", "4", "--shard", `${index}/2`, "--json", `${index}.json`);
    return squall("merge", "1.json", "2.json");
  };
  const suite = asking("() => counter.count() <= 999");
  await shard(1, suite);
  assert.equal((await shard(2, suite.replaceAll("\n", "\r\n"))).status, 0);
  const { status, stderr } = await shard(2, suite.replace("999", "9999"));
  assert.deepEqual([status, stderr.includes("they differ in their suite's source")], [2, true]);
});
