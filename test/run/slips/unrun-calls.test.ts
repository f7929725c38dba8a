// Calls that never ran, and those that rightly did not.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asking, calling, judge, NEVER } from "../../support/slips.js";
import {
  counterSuite as counter,
  INCREMENT,
  NOT_NEGATIVE,
  RESET,
  SUM,
  tokenSuite as token,
} from "../../support/small-suites.js";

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
