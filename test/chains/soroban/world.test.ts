import assert from "node:assert/strict";
import { test } from "node:test";
import { addressOf, advance, attempt, days, encode, nameOf } from "../../../engine/index.js";
import { build, fuzz, inSetUp, laboratory, refusalOf } from "../../support/in-process.js";

test("an address is known before its contract is deployed", () => {
  inSetUp(({ world }) => {
    const promised = world.address("second");
    assert.equal(nameOf(promised), "second");
    world.deploy("first", "lab.wasm", { admin: promised });
    assert.equal(addressOf(world.deploy("second", "relay.wasm")), promised);
    assert.equal(world.address("alice2"), world.address("alice2"));
    assert.equal(world.actors("alice")[0].address, world.address("alice"));
  });
});

test("a factory's child and an upgraded contract get clients of their present code", () => {
  inSetUp(({ world }) => {
    const { lab } = laboratory(world);
    const address = lab.spawn({ code: world.upload("lab.wasm"), salt: Buffer.alloc(32) });
    const child = world.contract(address, { name: "child" });
    assert.equal(child.add({ amount: 2n }), 2n);
    assert.equal(refusalOf(() => child.refuse()).contract, "child");
    assert.equal(world.contract(address), child);
    lab.upgrade({ code: world.upload("relay.wasm") });
    assert.equal(world.contract(lab).survived(), 0);
    assert.throws(() => world.contract(world.address("nobody")), /there is no contract at nobody/);
  });
});

test("an asset lives in trustlines for accounts, and in storage for contracts", () => {
  inSetUp(({ world }) => {
    const { alice, bob, lab } = laboratory(world);
    const usdc = world.asset("USDC").fund([alice, lab], 100n).fund(alice, 1n);
    assert.deepEqual([usdc.balance({ id: alice }), usdc.balance({ id: lab }), usdc.symbol()], [101n, 100n, "USDC"]);
    assert.equal(refusalOf(() => usdc.transfer({ from: alice, to: bob, amount: 1n })).name, "TrustlineMissingError");
    usdc.fund(bob, 0n).transfer({ from: alice, to: bob, amount: 1n });
    assert.equal(refusalOf(() => usdc.transfer({ from: bob, to: alice, amount: 2n })).name, "BalanceError");
    assert.equal(refusalOf(() => usdc.mint({ to: bob, amount: 2n ** 63n })).name, "OverflowError");
    usdc.mint({ to: lab, amount: 2n ** 100n });
    const xlm = world.asset("XLM").fund([alice, lab], 5n);
    assert.deepEqual([xlm.balance({ id: alice }), xlm.balance({ id: lab })], [100_000_000_005n, 5n]);
  });
});

test("an asset's admin can claw back only if the asset allows it", () => {
  inSetUp(({ world }) => {
    const { admin, alice } = laboratory(world);
    const plain = world.asset("A", { admin });
    const regulated = world.asset("REGULATED", { admin, clawback: true });
    const clawBack = (asset: typeof plain) => {
      asset.fund(alice, 5n);
      return world.probe({ signers: [admin] }, () => attempt(() => asset.clawback({ from: alice, amount: 5n })).ok);
    };
    assert.deepEqual([clawBack(plain), clawBack(regulated)], [false, true]);
  });
});

test("an entry is live through its last ledger; then a temporary one is gone and a persistent one is restored", () => {
  const { provenance } = build(({ world, configure }) => {
    configure({ ttl: { minPersistent: 100, minTemporary: 10 } });
    const { lab } = laboratory(world);
    lab.keep({ slot: 0, value: 1 });
    lab.lend({ slot: 0, value: 2 });
    world.advance(9);
    assert.equal(lab.lent({ slot: 0 }), 2);
    world.advance({ ledgers: 1, seconds: 7 });
    assert.equal(lab.lent({ slot: 0 }), undefined);
    assert.deepEqual(world.now, { ledger: 1010, timestamp: 1_767_225_652n });
    world.advance(89);
    assert.equal(lab.kept({ slot: 0 }), 1);
    world.advance(1);
    assert.equal(lab.kept({ slot: 0 }), 1);
  });
  const calls = provenance.setup.actions.flatMap((action) => (action.kind === "call" ? [action.call] : []));
  // Of the reads, only the one that restored the code, the instance and the entry changed anything.
  assert.deepEqual(
    calls.map((call) => [call.function, call.ledger_sequence]),
    [
      ["__constructor", 1000],
      ["keep", 1000],
      ["lend", 1000],
      ["kept", 1100],
    ],
  );
  assert.equal(provenance.settings.ttl.name, "custom");
});

test("an invariant's read does not restore an archived entry, and a handler's does", () => {
  const restored: number[] = [];
  fuzz(
    ({ world, handler, invariant, configure }) => {
      configure({ advance: advance.fixed(1) });
      const { alice, lab } = laboratory(world);
      lab.keep({ slot: 0, value: 1 });
      world.advance(days(200));
      handler("read", { actors: alice, when: () => lab.kept({ slot: 0 }) === 1, call: () => lab.kept({ slot: 0 }) });
      invariant("kept", ({ step }) => {
        if (step) restored.push(step.storage.filter((change) => change.restored).length);
        return lab.kept({ slot: 0 }) === 1;
      });
    },
    { cases: 2, steps: 2 },
  );
  assert.deepEqual(restored, [3, 0, 3, 0]);
});

test("each network limit refuses a call just past it, and takes one within it", () => {
  inSetUp(({ world }) => {
    const { lab } = laboratory(world);
    const limits: [within: () => unknown, past: () => unknown, RegExp][] = [
      [() => lab.keep_many({ count: 200 }), () => lab.keep_many({ count: 201 }), /201 entries written/],
      [
        () => lab.keep_sized({ key_bytes: 100, value_bytes: 1 }),
        () => lab.keep_sized({ key_bytes: 250, value_bytes: 1 }),
        /one storage key/,
      ],
      [
        () => lab.keep_sized({ key_bytes: 1, value_bytes: 65_000 }),
        () => lab.keep_sized({ key_bytes: 1, value_bytes: 65_536 }),
        /one storage entry/,
      ],
      [() => lab.note({ bytes: 16_000 }), () => lab.note({ bytes: 16_384 }), /bytes of events/],
      [() => lab.soil_memory({ extra_pages: 10 }), () => lab.soil_memory({ extra_pages: 700 }), /memory/],
      [() => lab.total(), () => lab.spin(), /more than 400000000 instructions/],
    ];
    for (const [within, past, message] of limits) {
      within();
      const error = refusalOf(past);
      assert.equal(error.kind, "over_limit");
      assert.match(error.message, message);
    }
    assert.equal(lab.kept({ slot: 200 }), undefined);
  });
});

test("a suite can set its own limits", () => {
  inSetUp(({ world, configure }) => {
    const { lab } = laboratory(world);
    configure({ limits: { footprintEntries: 5, diskReadEntries: 2 } });
    lab.keep_many({ count: 3 });
    assert.match(
      refusalOf(() => lab.keep_many({ count: 4 })).message,
      /6 entries in the footprint, where the limit is 5/,
    );
    world.advance(days(200));
    assert.match(refusalOf(() => lab.kept({ slot: 0 })).message, /3 entries read from disk/);
  });
});

test("a contract always starts with zeroed memory", () => {
  inSetUp(({ world }) => {
    const { lab } = laboratory(world);
    for (const pages of [0, 0, 3, 3, 0, 40, 200, 200, 40, 0]) assert.equal(lab.soil_memory({ extra_pages: pages }), 0);
  });
});

test("a refusal is named by the contract in which it began", () => {
  inSetUp(({ world }) => {
    const { lab } = laboratory(world);
    const relay = world.deploy("relay", "relay.wasm");
    const refuse = { target: lab, function: "refuse", args: [] };
    assert.equal(refusalOf(() => relay.forward(refuse)).message, "lab.refuse refused with Refused (#1)");
    assert.equal(refusalOf(() => relay.insist(refuse)).message, "relay.insist refused with TargetFailed (#1)");
    const byZero = { target: lab, function: "divide", args: [1, 0].map((value) => encode(lab, "u32", value)) };
    assert.equal(
      refusalOf(() => relay.forward(byZero)).message,
      "lab.divide trapped with WasmVm.InvalidAction: UnreachableCodeReached",
    );
  });
});

test("a constructor's refusal is its own error, and no trap", () => {
  inSetUp(({ world }) => {
    const error = refusalOf(() => world.deploy("own", "lab.wasm", { admin: world.address("own") }));
    assert.deepEqual([error.kind, error.message], ["contract_error", "own.__constructor refused with Refused (#1)"]);
  });
});

test("the PRNG follows the ledger and the call's position", () => {
  const rolls = () =>
    inSetUp(({ world }) => {
      const { lab } = laboratory(world);
      const early = [lab.roll(), lab.roll()];
      world.advance(1);
      return [...early, lab.roll()];
    });
  assert.equal(new Set(rolls()).size, 3);
  assert.deepEqual(rolls(), rolls());
});

test("a probe's calls see each other, and are all rolled back with its time and ghosts", () => {
  inSetUp(({ world }) => {
    const { alice, lab } = laboratory(world);
    const ghost = world.ghost([1]);
    const seen = world.probe({ signers: [alice], after: 10 }, () => {
      lab.add({ amount: 5n });
      ghost.value.push(2);
      return [lab.total(), world.now.ledger, ghost.value];
    });
    assert.deepEqual(seen, [5n, 1010, [1, 2]]);
    assert.deepEqual([lab.total(), world.now.ledger, ghost.value], [0n, 1000, [1]]);
  });
});

test("what is for set-up is refused in a step", () => {
  const attempts = {
    advance: [1],
    actors: ["late"],
    ghost: [0],
    asset: ["LATE"],
    upload: ["lab.wasm"],
    deploy: ["late", "relay.wasm"],
  };
  for (const [method, args] of Object.entries(attempts)) {
    const body = ({ world, handler }: any) =>
      handler("h", { actors: world.actors("a"), call: () => world[method](...args) });
    assert.throws(() => fuzz(body), new RegExp(`world.${method} is for set-up only`));
  }
});
