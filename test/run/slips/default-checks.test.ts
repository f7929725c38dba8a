// Defaults, expectations and packs that must not let a bug pass unseen.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asking, judge } from "../../support/slips.js";
import { tokenSuite as token } from "../../support/small-suites.js";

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
  assert.match(stdout, /5 invariants cannot be decided: handler "pull" changes the state by several calls/);
});
