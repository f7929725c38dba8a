import assert from "node:assert/strict";
import { test } from "node:test";
import { amount, attempt, fc, liveArguments } from "../../../engine/index.js";
import { spell } from "../../../engine/core/values/spell.js";
import { fuzz, inSetUp, story } from "../../support/in-process.js";
import { notaryOf } from "../../support/notary.js";

test("most draws are signed so that the contract accepts them", () => {
  inSetUp(({ world }) => {
    const { notary, users, alice } = notaryOf(world);
    const live = liveArguments(world, { actors: users });
    for (const name of ["set_fee", "pause", "set_manager", "attest", "confirm", "tap"]) {
      const outcomes = Array.from({ length: 12 }, (_, seed) => {
        const [args] = fc.sample(live(notary, name, alice), { seed, numRuns: 1 });
        return attempt(() => notary[name](args)).ok;
      });
      const accepted = outcomes.filter(Boolean).length;
      assert.ok(accepted >= 7, `${name}: ${accepted}`);
    }
  });
});

test("a step may repeat the last call, or only its signature, or be signed by a stranger", () => {
  const seen = new Set<string>();
  fuzz(
    ({ world, handler, configure }) => {
      configure({ panics: "reject" });
      const { notary, users, admin, carol } = notaryOf(world);
      const live = liveArguments(world, { actors: users });
      const last = world.ghost<{ args?: any }>({});
      handler("set_limit", {
        actors: users,
        args: (actor) => live(notary, "set_limit", actor),
        call(_, args: any) {
          if (spell(args) === spell(last.value.args)) seen.add("replayed");
          else if (spell(args.signature) === spell(last.value.args?.signature)) seen.add("stale");
          notary.set_limit(args);
          last.value.args = args;
          seen.add([admin, carol, ...users].some((it) => it.publicKey.equals(args.public_key)) ? "actor" : "stranger");
        },
      });
    },
    { cases: 8, guide: false },
  );
  assert.deepEqual([...seen].sort(), ["actor", "replayed", "stale", "stranger"]);
});

test("some draws are well signed though the contract refuses them", () => {
  inSetUp(({ world }) => {
    const { notary, users, alice, bob } = notaryOf(world);
    const live = liveArguments(world, { actors: users });
    const given = { to: bob, amount: fc.constantFrom(0n, 5n, 6n, 7n) };
    const draws = fc.sample(live(notary, "pay", alice, given), { seed: 1, numRuns: 80 });
    const refusals = draws.map(
      (args) => attempt(() => world.probe({ signers: [] }, () => notary.pay(args))).error?.name,
    );
    assert.ok(refusals.filter((name) => name === "BadAmount").length >= 2, refusals.join());
  });
});

test("a key that a call registers is an actor's, so later calls can still be signed", () => {
  inSetUp(({ world }) => {
    const { notary, users, admin, alice, bob, carol } = notaryOf(world);
    const drawn = fc.sample<any>(liveArguments(world, { actors: users })(notary, "set_signer", admin), {
      seed: 1,
      numRuns: 20,
    });
    const held = drawn.filter(({ new_signer }) =>
      [admin, alice, bob, carol].some((it) => it.publicKey.equals(new_signer)),
    );
    assert.ok(held.length >= 14, String(held.length));
  });
});

test("a finding shrinks, though each amount and each nonce needs another signature", () => {
  const { findings } = fuzz(
    ({ world, handler, invariant, configure }) => {
      configure({ panics: "reject", steps: 12 });
      const { notary, users, bob, usd } = notaryOf(world);
      const live = liveArguments(world, { actors: users });
      handler("set_fee", {
        actors: users,
        args: (actor) => live(notary, "set_fee", actor),
        call: (_, args) => notary.set_fee(args),
      });
      handler("pay", {
        actors: users,
        args: (actor) => live(notary, "pay", actor, { to: bob, amount: amount(1n, 600n) }),
        call: (_, args) => notary.pay(args),
      });
      invariant("small", () => usd.balance({ id: bob }) < 10n ** 12n + 1000n);
    },
    { cases: 3, guide: false },
  );
  const steps = story(findings[0]);
  const amounts = steps.map((step) => Number(/amount: (\d+)n/.exec(step)?.[1]));
  assert.deepEqual([steps.length, amounts[0] + amounts[1]], [2, 1000], steps.join("\n"));
});
