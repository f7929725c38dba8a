// Whatever the sandbox remembers or skips must leave every report as it would have been.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { inspect } from "node:util";
import { momentsSeen } from "../../../engine/core/time/moments-seen.js";
import { EVERY_ENTRY, portOf } from "../../../engine/contract/index.js";
import { isContractData, storedEntryOf } from "../../../engine/chains/soroban/port/storage.js";
import {
  advance,
  amount,
  attempt,
  encode,
  fc,
  type Position,
  type Report,
  type SuiteContext,
} from "../../../engine/index.js";
import { fuzz, laboratory } from "../../support/in-process.js";

/** Views that read the clock or the PRNG, directly and through another contract, over entries that keep expiring. */
function restless(largestGap: number, onRead: (values: unknown) => void, gaps = advance.random(0, largestGap)) {
  return ({ world, handler, invariant, configure }: SuiteContext) => {
    configure({ ttl: { minPersistent: 40, minTemporary: 16, max: 5000 }, advance: gaps });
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

/** The run itself is inconclusive, as some of its handlers are always refused. */
function assertNeverBroken({ invariants }: Pick<Report, "invariants">, wanted: string) {
  const { status, checks = 0 } = invariants.find(({ name }) => name === wanted) ?? {};
  assert.ok(status !== "violated" && checks > 50, `it is ${status} after ${checks} checks`);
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

test("a case that begins from a kept state goes just as one that is played from the start", () => {
  function outcome(seed: number, shortcuts: boolean) {
    const gaps = advance.oneOf(advance.random(0, 12), advance.aimed());
    const judged = createHash("sha256");
    let views: unknown;
    const suite = (context: SuiteContext) => {
      restless(12, (values) => (views = values), gaps)(context);
      const { world, handler, invariant, measure } = context;
      const [carol] = world.actors("carol");
      const tally = world.deploy("tally", "lab.wasm", { admin: carol });
      const counts = world.ghost(new Map<number, number>());
      handler("count", {
        actors: carol,
        args: () => fc.record({ slot: fc.nat(9) }),
        call: (_, { slot }) => {
          counts.value.set(slot, (counts.value.get(slot) ?? 0) + 1);
          tally.keep({ slot, value: counts.value.get(slot) });
        },
      });
      const ledgers = new WeakMap<object, number>();
      invariant("sees every step", ({ log, step }) => {
        if (step) ledgers.set(step, world.now.ledger);
        return log.every((it) => ledgers.get(it) === it.ledger);
      });
      // A measure is read only after a step that is judged. What an earlier step cost needs the state that it met.
      measure("all", ({ log }) => {
        const steps = log.map(({ handler, args, ledger, calls }) => [handler, args, ledger, calls[0]?.resources?.fee]);
        judged.update(inspect([views, counts.value, steps], { depth: null }));
        return log.length;
      });
    };
    const { reads, stepsSaved, ...report } = fuzz(suite, { seed, cases: 70, steps: [4, 9], shortcuts });
    return { stepsSaved, report, judged: judged.digest("hex"), hits: reads.hits };
  }
  for (const seed of [1, 2]) {
    const fast = outcome(seed, true);
    const plain = outcome(seed, false);
    assert.deepEqual([fast.report, fast.judged], [plain.report, plain.judged]);
    assert.deepEqual([plain.stepsSaved, plain.hits], [0, 0]);
    assert.ok(fast.stepsSaved > 10, `${fast.stepsSaved} steps were saved`);
    assertNeverBroken(fast.report, "sees every step");
  }
});

test("storage that is kept decoded is what the ledger holds, as entries change and lapse", () => {
  let reused = 0;
  const { invariants } = fuzz(
    (context) => {
      restless(30, () => undefined)(context);
      const { world, invariant } = context;
      const port = portOf(world, "test");
      const lab = port.contractAt(world.address("lab"));
      assert.ok(lab);
      let last: unknown;
      invariant("the same", () => {
        const listed = world.entries({ contract: lab }).filter((it) => isContractData(it) && it.status !== "lapsed");
        const entries = port.entriesOf(lab, EVERY_ENTRY);
        assert.deepEqual(entries, listed.map(storedEntryOf));
        if (entries === last) reused++;
        last = entries;
        return true;
      });
    },
    { cases: 12 },
  );
  assertNeverBroken({ invariants }, "the same");
  assert.ok(reused > 20, `the list was reused ${reused} times`);
});

test("the moments that gaps aim at are those of the present ledger, though only the start's is listed", () => {
  let compared = 0;
  fuzz(
    (context) => {
      const { world, configure } = context;
      restless(30, () => undefined)(context);
      const gapAt = (position: Position) => {
        const { scene } = position;
        const { expiries } = momentsSeen(scene);
        const ahead = expiries.set.between(scene.now.ledger, Infinity, expiries.changes);
        const listed = scene.read(() => world.entries().map(({ liveUntil }) => liveUntil)) as number[];
        const due = [...new Set(listed.filter((it) => it >= scene.now.ledger))].sort((left, right) => left - right);
        const found = Array.from({ length: ahead.count }, (_, at) => ahead.at(at));
        assert.deepEqual([found.sort((left, right) => left - right), ahead.nearest], [due, due[0] ?? Infinity]);
        compared += Number(expiries.changes.size > 0);
        return advance.aimed().gapAt(position);
      };
      configure({ advance: { description: "compared", gapAt } });
    },
    { cases: 24 },
  );
  assert.ok(compared > 100, `${compared} changed ledgers were compared`);
});
