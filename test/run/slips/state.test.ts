// State that a suite keeps outside its ghosts, and runs in which no state changes.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asking, calling, judge } from "../../support/slips.js";
import {
  CAP,
  counterSuite as counter,
  INCREMENT,
  RESET,
  SUM,
  tokenSuite as token,
} from "../../support/small-suites.js";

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
