import assert from "node:assert/strict";
import { test } from "node:test";
import { liveArguments, type SuiteContext } from "../../engine/index.js";
import { liveCalls } from "../../engine/packs/index.js";
import { build, fuzz, laboratory } from "../support/in-process.js";

function callsIn({ world, configure }: SuiteContext) {
  configure({ panics: "reject" });
  const parts = laboratory(world);
  return { ...parts, ...liveCalls(liveArguments(world, { actors: parts.users }), { actors: parts.users }) };
}

test("those in `by` sign, and nobody else", () => {
  const { handlers } = fuzz(
    (context) => {
      const { lab, admin, calling } = callsIn(context);
      const given = { amount: 1n };
      context.handler("both", calling(lab, "add_together", { by: ["first", "second"] }));
      context.handler("one", calling(lab, "add_together", { by: "first", given: { second: admin } }));
      context.handler("admin", calling(lab, "admin_add", { by: admin, given }));
      context.handler("stranger", calling(lab, "admin_add", { given }));
    },
    { cases: 6 },
  );
  assert.deepEqual(
    handlers.map(({ name, outcomes }) => [name, outcomes.success > 0, outcomes.unauthorized > 0]),
    [
      ["both", true, false],
      ["one", false, true],
      ["admin", true, false],
      ["stranger", false, true],
    ],
  );
});

test("a wrong name is refused in set-up", () => {
  const declaring = (name: string, by?: string) => () =>
    build((context) => {
      const { lab, calling } = callsIn(context);
      calling(lab, name, { by });
    });
  assert.throws(declaring("ad"), /lab has no function "ad". Did you mean "add"/);
  assert.throws(declaring("add_together", "frist"), /`by` has "frist", which is no parameter/);
});

test("a function that only a contract may call is exercised when that contract's call of it takes effect", () => {
  const doubtsWhenRelaying = (name: string, amount: bigint) =>
    fuzz(
      (context) => {
        const { lab, users, calling } = callsIn(context);
        const relay = context.world.deploy("relay", "relay.wasm");
        const args = [{ i128: amount }, { i128: 5n }];
        context.handler("add_capped", calling(lab, "add_capped", { onlyCaller: relay, when: () => false }));
        context.handler("relay", { actors: users, call: () => relay.survive({ target: lab, function: name, args }) });
      },
      { cases: 1 },
    ).doubts.flatMap(({ source }) => source ?? []);
  assert.deepEqual(doubtsWhenRelaying("add_capped", 1n), []);
  // The relay's own call succeeds and changes its state, though the call that it made was refused.
  assert.deepEqual(doubtsWhenRelaying("add_capped", 9n), ["add_capped"]);
  assert.deepEqual(doubtsWhenRelaying("add", 1n), ["add_capped"]);
});
