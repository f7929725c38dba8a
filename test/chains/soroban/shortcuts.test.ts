// Whatever the sandbox remembers or skips must leave every report as it would have been.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { inspect } from "node:util";
import { advance, amount, attempt, encode, fc, type SuiteContext } from "../../../engine/index.js";
import { fuzz, laboratory } from "../../support/in-process.js";

/** Views that read the clock or the PRNG, directly and through another contract, over entries that keep expiring. */
function restless(largestGap: number, onRead: (values: unknown) => void) {
  return ({ world, handler, invariant, configure }: SuiteContext) => {
    configure({ ttl: { minPersistent: 40, minTemporary: 16, max: 5000 }, advance: advance.random(0, largestGap) });
    const { admin, alice, bob, users, lab } = laboratory(world);
    const relay = world.deploy("relay", "relay.wasm");
    const usdc = world.asset("USDC").fund(users, 100n);
    const chameleon = world.deploy("chameleon", "lab.wasm", { admin });
    const otherCode = world.upload("relay.wasm");
    const through = (name: string, ...args: number[]) => ({
      target: lab,
      function: name,
      args: args.map((it) => encode(lab, "u32", it)),
    });
    const entry = () => fc.record({ slot: fc.nat(1), value: fc.nat(3) });

    handler("keep", { actors: users, args: entry, call: (_, args) => lab.keep(args) });
    handler("lend", { actors: users, args: entry, call: (_, args) => lab.lend(args) });
    handler("forget", { actors: users, args: entry, call: (_, { slot }) => lab.forget({ slot }) });
    handler("extend", {
      actors: users,
      args: entry,
      call: (_, { slot, value }) => lab.extend({ slot, ledgers: value * 30 }),
    });
    handler("divide", {
      actors: users,
      args: entry,
      call: (_, { value }) => lab.divide({ dividend: 1, divisor: value }),
    });
    handler("admin", { actors: [admin, alice], call: () => lab.admin_add({ amount: 1n }) });
    handler("refuse", {
      actors: users,
      call: (who) => (who === bob ? lab.refuse() : relay.forward(through("refuse"))),
    });
    handler("upgrade", { actors: admin, panics: "reject", call: () => chameleon.upgrade({ code: otherCode }) });
    handler("pay", {
      actors: users,
      args: (id) => fc.record({ amount: amount(1n, usdc.balance({ id }) + 1n) }),
      call: (from, args) => lab.pay({ asset: usdc, from, ...args }),
    });
    // The entry outlives the allowance, so only the clock says that it has lapsed.
    handler("approve", {
      actors: alice,
      call: () => usdc.approve({ from: alice, spender: bob, amount: 5n, expiration_ledger: world.now.ledger + 3 }),
    });

    const views = () => [
      [0, 1].flatMap((slot) => [lab.kept({ slot }), lab.lent({ slot }), lab.age({ slot })]),
      [lab.total(), lab.now(), lab.roll(), usdc.balance({ id: lab }), usdc.allowance({ from: alice, spender: bob })],
      [through("now"), through("age", 0), through("lent", 0), through("kept", 1)].map((call) => relay.forward(call)),
      [attempt(() => chameleon.total()), attempt(() => lab.refuse()), relay.survive(through("divide", 1, 0))],
    ];
    invariant("look", ({ before }) => {
      onRead([before(views), views()]);
      return true;
    });
    invariant("young", () => lab.age({ slot: 0 }) < 1020);
    invariant(
      "no lapse",
      ({ before }) => before(() => lab.lent({ slot: 0 })) !== undefined || lab.kept({ slot: 0 }) !== 2,
    );
  };
}

test("reports, and every value read, are the same with shortcuts as without", () => {
  function outcome(seed: number, largestGap: number, shortcuts: boolean) {
    const everyRead = createHash("sha256");
    const suite = restless(largestGap, (values) => everyRead.update(inspect(values, { depth: null })));
    const { reads, ...report } = fuzz(suite, { seed, cases: 8, steps: [8, 20], shortcuts });
    return { reads, report, everyRead: everyRead.digest("hex") };
  }
  let findings = 0;
  const same = fc.property(fc.nat(), fc.constantFrom(2, 12, 50), (seed, largestGap) => {
    const fast = outcome(seed, largestGap, true);
    const plain = outcome(seed, largestGap, false);
    assert.deepEqual(fast.report, plain.report);
    assert.equal(fast.everyRead, plain.everyRead);
    assert.equal(plain.reads.hits, 0);
    assert.ok(fast.reads.hits > fast.reads.misses, `the cache was hit ${fast.reads.hits} times`);
    findings += fast.report.findings.length;
  });
  fc.assert(same, { seed: 1, numRuns: 6, endOnFailure: true });
  assert.ok(findings >= 6);
});

test("a view that ignores the clock is remembered across ledgers, even through another contract", () => {
  const { reads } = fuzz(({ world, handler, invariant, configure }) => {
    configure({ advance: advance.fixed(1) });
    const { alice, lab } = laboratory(world);
    const relay = world.deploy("relay", "relay.wasm");
    handler("keep", { actors: alice, call: () => lab.keep({ slot: 0, value: 1 }) });
    invariant("zero", () => lab.total() === relay.forward({ target: lab, function: "total", args: [] }));
  });
  assert.equal(reads.misses, 2);
});
