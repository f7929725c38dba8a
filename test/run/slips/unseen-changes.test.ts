// Slips that need a look at the whole suite: its ghosts, its thresholds and its CommonJS helpers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asking, judge, NEVER } from "../../support/slips.js";

const tracking = (initial: string, call: string, check: string) =>
  asking(check, `const seen = world.ghost(${initial}); handler("note", { actors: users, call: () => { ${call}; } });`);

test("a ghost that an invariant judges by and nothing updates is a doubt", async (t) => {
  const idle = "cannot_fail 4";
  const stdout = await judge(t, {
    forgotten: [tracking("counter.count()", "counter.increment()", "() => counter.count() >= seen.value"), idle],
    flag: [tracking("false", "counter.increment()", "() => counter.count() >= 0 && seen.value === false"), idle],
    list: [tracking("[] as number[]", "counter.increment()", "() => !seen.value.includes(counter.count())"), idle],
    "sound-set": [tracking("0", "seen.value = counter.increment()", "() => counter.count() >= seen.value"), "held"],
    "sound-alias": [
      tracking(
        "[] as number[]",
        "const all = seen.value; all.push(counter.increment())",
        "() => !seen.value.includes(-1)",
      ),
      "held",
    ],
    "sound-alarm": [tracking("false", "if (counter.increment() < 0) seen.value = true", "() => !seen.value"), "held"],
    "sound-constant": [
      tracking("0", "counter.increment()", "() => Math.min(counter.count(), 0) === seen.value"),
      "held",
    ],
  });
  assert.match(stdout, /the ghost `seen`, which nothing updates/);
});

test("a check that waits for a read to reach a constant, and never ran, is a doubt", async (t) => {
  const never = "call_never_ran 5";
  await judge(t, {
    below: [asking("() => counter.count() < 999 || counter.count() % 2 === 0"), never],
    early: [
      asking(
        "() => { if (MOST >= counter.count()) return true; return counter.count() % 2 === 0; }",
        "const MOST = 999;",
      ),
      never,
    ],
    mode: [asking("() => counter.count() !== 999 || counter.count() % 2 === 0"), never],
    "sound-answer": [asking("() => counter.count() < 999 || Boolean(counter.count())"), "held"],
    "sound-two-reads": [asking("() => counter.count() <= counter.count() + 1 || counter.count() === -1"), "held"],
  });
});

test("a CommonJS helper is watched as any other, and runs as it would in Node", async (t) => {
  const helpers = {
    "checks.cjs": `const { limit } = require("./limit.js");
      exports.guarded = (counter, step) => ${NEVER} || counter.count() <= 10;
      exports.swallowing = (counter) => { try { require("node:assert").ok(counter.count() < 0); } catch {} return true; };
      exports.atMost = (counter) => counter.count() <= limit;
      exports.isSloppy = (function () { return this !== undefined; })();`,
    "limit.js": `#!/usr/bin/env node\n"use strict"; module.exports = { limit: (function () { return this ? -1 : 999; })() };`,
  };
  const using = (check: string) => `import * as checks from "./checks.cjs"; ${asking(check)}`;
  await judge(
    t,
    {
      guarded: [using("({ step }) => counter.count() >= 0 && checks.guarded(counter, step)"), "call_never_ran 2"],
      swallowing: [using("() => checks.swallowing(counter)"), "assertion_swallowed 3"],
      sound: [using("() => checks.isSloppy && checks.atMost(counter)"), "held"],
    },
    helpers,
  );
});
