// Checks that cannot fail, and failures that a suite catches.
import { test } from "node:test";
import { asking, calling, judge } from "../../support/slips.js";
import { INCREMENT } from "../../support/small-suites.js";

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
    "idle-ghost": [asking("() => model.value >= 0", "const model = world.ghost(counter.count());"), "cannot_fail 4"],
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
