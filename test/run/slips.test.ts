// Slips in a suite that would hide a bug, and sound suites that look like them.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import type { Report } from "../../engine/index.js";
import { startSquall, withoutTiming } from "../support/project.js";
import {
  CAP,
  counterSuite as counter,
  INCREMENT,
  NOT_NEGATIVE,
  RESET,
  SUM,
  tokenSuite as token,
  withExamples,
} from "../support/small-suites.js";

/** The invariant is on line 5. */
const asking = (check: string, setUp = "") => counter(`${INCREMENT} ${setUp}\ninvariant("cap", ${check});`);
/** The handler is on line 5. */
const calling = (call: string, setUp = "") =>
  counter(`${setUp} ${NOT_NEGATIVE}\nhandler("step", { actors: users, call: ${call} });`);

/** A guard that is never passed, which no type shows. */
const NEVER = "step?.index !== 999";

const summaryOf = ({ outcome, doubts }: Report) =>
  outcome.status === "inconclusive"
    ? [...new Set(doubts.map(({ kind, location }) => `${kind} ${location?.line}`))].join(", ")
    : outcome.status;

/** Runs each suite from a file of its own, in one command. */
async function judge(t: TestContext, cases: Record<string, [suite: string, expected: string]>, files = {}) {
  const names = Object.keys(cases);
  const suites = Object.fromEntries(names.map((name) => [`${name}.squall.ts`, cases[name][0]]));
  const { squall, read } = withExamples(t, { ...suites, ...files });
  const { stderr, stdout } = await squall("run", "--seed", "1", "--cases", "20", "--no-save", "--json", "run.json");
  assert.doesNotMatch(stderr, /^error/m);
  const reports = [JSON.parse(read("run.json")) as Report].flat();
  assert.deepEqual(
    Object.fromEntries(reports.map((it) => [it.file.replace(".squall.ts", ""), summaryOf(it)])),
    Object.fromEntries(names.map((name) => [name, cases[name][1]])),
  );
  for (const { outcome, invariants } of reports)
    if (outcome.status === "inconclusive") assert.ok(invariants.some(({ status }) => status !== "held"));
  return stdout;
}

test("a variable of set-up that a step changes is a doubt, at its line", async (t) => {
  const changed = "state_outside_ghosts 4";
  const stdout = await judge(
    t,
    {
      "in-when": [
        counter(`let calls = 0;
          handler("increment", { actors: users, when: () => calls < 5, call: () => { calls++; counter.increment(); } }); ${RESET} ${CAP}`),
        changed,
      ],
      disarms: [
        counter(`let wasReset = false; ${INCREMENT}
          handler("reset", { actors: users, call: () => { counter.reset(); wasReset = true; } });
          invariant("cap", () => wasReset || counter.count() <= 1000);`),
        changed,
      ],
      "deep-in-a-record": [
        calling("(who) => { model.seen.add(who); counter.increment(); }", "const model = { seen: new Set() };"),
        changed,
      ],
      "private-to-a-closure": [
        calling("() => next() + counter.increment()", "const next = ((n) => () => n++)(0);"),
        changed,
      ],
      "in-an-instance": [
        calling(
          "() => books.add(counter.increment())",
          "class Books { all = []; add(n) { this.all.push(n); } } const books = new Books();",
        ),
        changed,
      ],
      "by-an-invariant": [asking("() => counter.count() >= (first ??= counter.count())", "let first;"), changed],
      "in-a-module": [
        `import { tick } from "./clock.js";\n${calling("() => tick() + counter.increment()")}`,
        "state_outside_ghosts 1",
      ],
      "in-a-global": [
        calling(
          "() => { if ((globalThis.calls = (globalThis.calls ?? 0) + 1) < 30) counter.increment(); else counter.reset(); }",
        ),
        "state_outside_ghosts 5",
      ],
      "sound-ghost": [
        calling("(who) => { seen.add(who); counter.increment(); }", "const seen = new Set(); world.ghost(seen);"),
        "held",
      ],
      "sound-local": [calling("() => { let n = 0; users.forEach(() => n++); counter.increment(); }"), "held"],
      "sound-in-set-up": [calling("() => n + counter.increment()", "let n = 0; users.forEach(() => n++);"), "held"],
      "sound-check": [
        calling("() => n + counter.increment()", 'let n = 0; check("once", { run: () => ++n > 0 });'),
        "held",
      ],
    },
    { "clock.ts": "let ticks = 0;\nexport const tick = (): number => ++ticks;\n" },
  );
  assert.match(stdout, /in-when\.squall\.ts:4: `calls` belongs to set-up, and changed .* world\.ghost/);
});

test("a call that never ran is a doubt, unless it would only explain or excuse a failure", async (t) => {
  const never = "call_never_ran 5";
  const stdout = await judge(
    t,
    {
      "handler-only-reads": [
        token(`token.mint({ to: alice, amount: 5n }); invariant("sum", () => ${SUM});
          handler("pull", { actors: alice, call: (id) => { if (token.balance({ id }) > 100n) token.burn({ from: id, amount: 1n }); } });`),
        "nothing_to_check 5, call_never_ran 5",
      ],
      guarded: [asking(`({ step }) => ${NEVER} || counter.count() <= 10`), never],
      "after-a-return": [asking(`({ step }) => { if (${NEVER}) return true; return counter.count() <= 10; }`), never],
      "before-a-failure": [
        asking(`({ step }) => { if (${NEVER}) return true; if (counter.count() <= 10) return true; return false; }`),
        never,
      ],
      "empty-list": [
        asking("({ log }) => log.filter((it) => it.index > 999).every(() => counter.count() <= 10)"),
        never,
      ],
      "state-never-met": [asking("() => ![999].includes(counter.count()) || counter.count() <= 10"), never],
      "of-a-helper": [
        asking(`({ step }) => ${NEVER} ? count() >= 0 : count() <= 10`, "const count = () => counter.count();"),
        never,
      ],
      "in-a-helper": [
        asking("({ step }) => isFine(step)", `const isFine = (step) => ${NEVER} || counter.count() <= 10;`),
        "call_never_ran 4",
      ],
      "of-a-module": [
        `import { isSmall } from "./small.js"; ${asking(`({ step }) => ${NEVER} || isSmall(counter)`)}`,
        never,
      ],
      assertion: [
        asking(`({ step }) => { const n = counter.count(); if (!(${NEVER})) assert(n <= 10); return n >= 0; }`),
        never,
      ],
      "branch-never-chosen": [
        asking("() => { if (counter.count() > 999) return counter.count() <= 10; return true; }"),
        never,
      ],
      "always-empty": [
        token(`handler("mint", { actors: admin, call: () => token.mint({ to: bob, amount: 1n }) });
          invariant("sum", () => token.balance({ id: alice }) === 0n || ${SUM});`),
        never,
      ],
      "sound-fault": [asking("() => { if (counter.count() < 0) return counter.count() === -1; return true; }"), "held"],
      "sound-mode": [asking("() => { if (counter.count() > 999) assert(counter.count()); return true; }"), "held"],
      "read-above-the-guard": [
        asking(`({ step }) => { const n = counter.count(); return ${NEVER} || n <= 10; }`),
        never,
      ],
      "only-at-the-start": [asking("({ step }) => { if (step) return true; assert(counter.count() <= 10); }"), never],
      "always-refused": [
        token(`invariant("sum", () => ${SUM});
          handler("either", { actors: admin, args: () => fc.record({ pulls: fc.boolean() }), call: (id, { pulls }) => pulls ? token.burn({ from: id, amount: 1n }) : token.mint({ to: bob, amount: 1n }) });`),
        never,
      ],
      "refusal-forgotten": [
        token(`invariant("sum", () => ${SUM});
          handler("both", { actors: admin, call: (id) => { token.mint({ to: bob, amount: 1n }); attempt(() => token.burn({ from: id, amount: 1n })); } });`),
        never,
      ],
      "sound-refusal-checked": [
        token(`invariant("sum", () => ${SUM});
          handler("both", { actors: admin, call: (id) => { token.mint({ to: bob, amount: 1n }); assert(!attempt(() => token.burn({ from: id, amount: 1n })).ok); } });`),
        "held",
      ],
      "sound-start": [asking("({ step }) => (step ? counter.count() > 0 : counter.count() === 0)"), "held"],
      "sound-option": [
        asking(
          "capped(false)",
          "const capped = (isStrict: boolean) => () => (isStrict ? counter.count() > 0 : counter.count() >= 0);",
        ),
        "held",
      ],
      "always-there": [asking("() => counter.count() !== undefined || counter.count() <= 10"), never],
      "sound-options": [
        asking(
          "capped({})",
          "const capped = (options: { cap?: number }) => () => counter.count() >= 0 && (options.cap === undefined || counter.count() <= options.cap);",
        ),
        "held",
      ],
      "sound-lazy-message": [
        asking(
          "() => must(counter.count() >= 0, () => `${counter.count()}`)",
          "const must = (ok: boolean, why: () => string) => assert(ok, ok ? '' : why());",
        ),
        "held",
      ],
      "after-the-refusal": [
        token(`invariant("sum", () => ${SUM}); handler("mint", { actors: admin, call: () => token.mint({ to: bob, amount: 1n }) });
          handler("thief", { actors: alice, expect: "refused", call: () => { token.burn({ from: alice, amount: 1n }); token.mint({ to: alice, amount: 1n }); } });`),
        never,
      ],
      "sound-guard": [
        counter(
          `${INCREMENT} ${RESET} invariant("empties", ({ step }) => step?.handler !== "reset" || counter.count() === 0);`,
        ),
        "held",
      ],
      "sound-throw": [
        asking("() => { if (counter.count() < 0) throw new Error(`${counter.count()}`); return true; }"),
        "held",
      ],
      "sound-explanation": [
        asking(
          "({ step }) => { if ((step?.index ?? 0) < 0) { const n = counter.count(); assert.fail(`${n}`); } return true; }",
        ),
        "held",
      ],
      "sound-excuse": [asking("() => counter.count() >= 0 || counter.count() === -1"), "held"],
      "sound-late-excuse": [
        asking("() => { const n = counter.count(); if (n >= 0) return true; return counter.count() === -1; }"),
        "held",
      ],
      "sound-refusal": [
        calling(
          "() => { const tried = attempt(() => counter.increment()); if (!tried.ok) assert(counter.count() > 99); }",
        ),
        "held",
      ],
      "sound-reader": [
        counter(`${INCREMENT} handler("look", { actors: users, call: () => counter.count() }); ${NOT_NEGATIVE}`),
        "held",
      ],
      "sound-optional": [
        counter(
          `${INCREMENT} ${NOT_NEGATIVE} handler("maybe", { actors: users, optional: true, call: () => counter.count() > 999 && counter.reset() });`,
        ),
        "held",
      ],
      "sound-waiver": [asking(`({ step }) => ${NEVER} || /* squall-may-not-run */ counter.count() <= 10`), "held"],
      "sound-namesake": [
        asking(
          `({ step }) => counter.count() >= 0 && (${NEVER} || model.count() > 0)`,
          "const model = { count: () => 1 };",
        ),
        "held",
      ],
    },
    { "small.ts": "export function isSmall(it: any): boolean {\n  return it.count() <= 10;\n}\n" },
  );
  assert.match(stdout, /guarded\.squall\.ts:5: `counter\.count\(\)` never ran/);
});

test("a run in which no step changed the state holds only if it has no invariant", async (t) => {
  const stranger =
    'handler("mint", { actors: alice, expect: "refused", call: () => token.mint({ to: alice, amount: 1n }) });';
  const pull =
    'handler("pull", { actors: alice, optional: true, call: (id) => token.burn({ from: id, amount: 1n }) });';
  await judge(t, {
    "no-step-succeeds": [token(`${stranger} ${pull} invariant("sum", () => ${SUM});`), "nothing_to_check 4"],
    "only-reads": [calling("() => counter.count()"), "nothing_to_check 5"],
    "sound-refusals": [token(stranger), "held"],
  });
});

test("a failure that the suite caught is a doubt", async (t) => {
  const swallowed = "assertion_swallowed 5";
  await judge(t, {
    assertion: [calling("() => { try { assert.ok(counter.increment() <= 10); } catch {} }"), swallowed],
    finally: [calling("() => { try { assert.ok(counter.increment() <= 10); } finally { return; } }"), swallowed],
    "of-node": [
      `import { ok } from "node:assert"; ${calling("() => { try { ok(counter.increment() <= 10, 'big'); } catch (error) { return `${error}`; } }")}`,
      swallowed,
    ],
    "own-error": [
      calling('() => { try { if (counter.increment() > 10) throw new Error("big"); } catch {} }'),
      swallowed,
    ],
    "in-an-invariant": [asking("() => { try { assert(counter.count() <= 10); } catch { return true; } }"), swallowed],
    "sound-refusal": [
      calling("() => { counter.increment(); try { counter.decrement(); counter.decrement(); } catch {} }", INCREMENT),
      "held",
    ],
    "sound-throws": [
      calling("() => { counter.increment(); assert.throws(() => assert(counter.count() < 0)); }"),
      "held",
    ],
    "sound-model": [
      calling(
        '() => { let fails = false; try { throw new Error("no"); } catch { fails = true; } assert(fails); counter.increment(); }',
      ),
      "held",
    ],
  });
});

test("a check that is written so that it cannot fail is a doubt", async (t) => {
  const idle = "cannot_fail 5";
  await judge(t, {
    "only-true": [asking("() => { if (counter.count() <= 10) return true; }"), idle],
    "never-exceeded": [asking("() => { if (counter.count() <= 999) return true; }"), idle],
    "early-return": [asking("() => { if (counter.count() > 10) return; return true; }"), idle],
    conditional: [asking("() => (counter.count() <= 10 ? true : undefined)"), idle],
    "half-of-it": [
      asking("() => { const n = counter.count(); if (n < 0) return false; if (n <= 10) return true; }"),
      idle,
    ],
    "in-a-helper": [
      asking("() => isSmall()", "function isSmall() { if (counter.count() <= 10) return true; }"),
      "cannot_fail 4",
    ],
    "for-each": [
      asking("() => { users.forEach(() => { if (counter.count() > 10) return false; }); return true; }"),
      idle,
    ],
    itself: [asking("() => { const n = counter.count(); return n === n; }"), idle],
    assignment: [asking("() => { let n = counter.count(); if (n = 1) return true; return false; }"), idle],
    "a-list": [asking("() => { assert(users.map(() => counter.count() <= 10)); }"), idle],
    "inside-attempt": [asking("() => attempt(() => counter.count() <= 10).ok"), idle],
    "sound-attempt": [asking("() => attempt(() => counter.count() >= 0).value === true"), "held"],
    "not-thrown": [asking('() => { if (counter.count() > 10) new Error("big"); return true; }'), idle],
    "only-printed": [asking('() => { if (counter.count() > 999) console.error("big"); return true; }'), idle],
    "console-assert": [calling("() => { console.assert(counter.increment() <= 999); }"), idle],
    "never-used": [asking("() => { const isSmall = counter.count() <= 10; return true; }"), idle],
    "helper-dropped": [
      calling("() => { counter.increment(); isSmall(); }", "const isSmall = () => counter.count() <= 10;"),
      idle,
    ],
    "probe-dropped": [
      asking("() => { world.probe({ signers: [] }, () => counter.count() <= 10); return true; }"),
      idle,
    ],
    "not-called": [calling("() => { counter.increment(); counter.reset; }"), idle],
    "returned-by-a-handler": [calling("() => counter.increment() <= 10"), idle],
    "sound-read": [asking("() => { counter.count(); return true; }"), "held"],
    "sound-helper": [
      asking(
        "() => { const n = checked(); return true; }",
        "const checked = () => { assert(counter.count() >= 0); return 1; };",
      ),
      "held",
    ],
    dropped: [calling("() => { counter.increment() <= 10; }"), idle],
    "read-in-set-up": [asking("({ step }) => !step || count <= 10", "const count = counter.count();"), idle],
    "derived-in-set-up": [
      asking(
        '({ step }) => step?.handler !== "increment" || isSmall',
        "const count = counter.count(), isSmall = count <= 10;",
      ),
      idle,
    ],
    "list-from-set-up": [
      asking(
        "({ step }) => { if (step) assert(counts.every((n) => n <= 10)); }",
        "const counts = users.map(() => counter.count());",
      ),
      idle,
    ],
    "sound-guard": [asking("({ step }) => { if (step) return counter.count() > 0; }"), "held"],
    "sound-assert": [asking("({ step }) => { if (!step) return true; assert(counter.count() > 0); }"), "held"],
    "sound-start": [asking("() => counter.count() >= first", "const first = counter.count();"), "held"],
    "sound-result": [
      asking(
        '({ step }) => step?.outcome.kind !== "success" || (step.outcome.value as number) > first',
        "const first = counter.count();",
      ),
      "held",
    ],
    "sound-ghost": [asking("() => model.value >= 0", "const model = world.ghost(counter.count());"), "held"],
  });
});

test("the dropped answer of an imported helper is a doubt, though a method has its name", async (t) => {
  const limits = `export class Log { atMost(a: number, b: number) { if (a > b) throw new Error("big"); } }
    export function atMost(a: number, b: number) { return a <= b; }`;
  const using = (check: string) => `import { atMost } from "./limits.js"; ${asking(check)}`;
  await judge(
    t,
    {
      dropped: [using("() => { atMost(counter.count(), 10); assert(counter.count() >= 0); }"), "cannot_fail 5"],
      returned: [using("() => atMost(counter.count(), 999)"), "held"],
    },
    { "limits.ts": limits },
  );
});

test("by default steps share a ledger and time jumps, and under advance.fixed(1) neither happens", async (t) => {
  const sameLedger = "({ log }) => new Set(log.map((it) => it.ledger)).size === log.length";
  const afterADay = "() => counter.count() === 0 || world.now.ledger < 1000 + 17280";
  const fixed = "configure({ advance: advance.fixed(1) });";
  await judge(t, {
    "same-ledger": [asking(sameLedger), "violated"],
    "after-a-day": [asking(afterADay), "violated"],
    "fixed-same-ledger": [asking(sameLedger, fixed), "held"],
    "fixed-after-a-day": [asking(afterADay, fixed), "held"],
  });
});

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

test("a test of access control is not met by a bad argument, and the summary says what met each expect", async (t) => {
  const stranger = (expect: string, call: string) =>
    token(`handler("stranger", { actors: alice, expect: "${expect}", call: () => ${call} });`);
  const tooMuch = "token.burn({ from: alice, amount: 1n })";
  const stdout = await judge(t, {
    "bad-argument": [stranger("unauthorized", tooMuch), "violated"],
    "any-refusal": [stranger("refused", tooMuch), "held"],
    "no-signature": [stranger("unauthorized", "token.mint({ to: alice, amount: 1n })"), "held"],
  });
  assert.match(stdout, /stranger +refused +token\.burn +\d+ +token\.burn refused with InsufficientBalance/);
  assert.match(stdout, /stranger +unauthorized +token\.mint +\d+ +token\.mint needs the signature of admin/);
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

test("a pack is inconclusive of a call that it cannot judge, as one of several in a step", async (t) => {
  const stdout = await judge(t, {
    several: [
      `import { tokenChecks } from "squall-fuzz/packs"; ${token(`
        handler("mint", { actors: admin, call: () => token.mint({ to: alice, amount: 9n }) });
        handler("pull", { actors: alice, call: (id) => {
          token.approve({ from: id, spender: id, amount: 1n }); token.transfer_from({ spender: id, from: id, to: id, amount: 1n }); } });
        tokenChecks(context, { contracts: token, actors: [admin, alice, bob], admins: admin });`).replace(
        /\((\{ world.*?\})\) => \{/,
        "(context) => { const $1 = context;",
      )}`,
      "state_unknown undefined",
    ],
  });
  assert.match(stdout, /3 invariants cannot be decided: handler "pull" changes the state by several calls/);
});
