import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { test } from "node:test";
import { addressOf, fc, type MockBody, SuiteError, type SuiteContext, type World } from "../../../../engine/index.js";
import { fuzz, inSetUp, story } from "../../../support/in-process.js";
import { project } from "../../../support/project.js";
import { snapshotOf } from "../../../support/snapshots.js";

/** The relay hides the mock's failure, and the handler hides the relay's. */
const hiddenCallOf =
  (bodyIn: (world: World) => MockBody, type = "u32") =>
  (context: SuiteContext) => {
    const { world, handler, invariant } = context;
    const target = world.mock("faulty", { pay: { args: { amount: type }, returns: "u32", run: bodyIn(world) } });
    const relay = world.deploy("relay", "relay.wasm");
    handler("pay", {
      actors: world.actors("alice"),
      call: () => relay.survive({ target, function: "pay", args: [{ u32: 4 }] }),
    });
    invariant("counts", () => relay.survived() >= 0);
  };

const FAULTS: Record<string, [(world: World) => MockBody, RegExp, string?]> = {
  throws: [
    () =>
      ({ amount }) =>
        amount.missing.field,
    /the mock faulty.pay\(4\) failed: TypeError/,
  ],
  "returns another type": [() => () => "four", /its result: expected u32/],
  "declares another type": [() => () => 1, /amount is declared as i128/, "i128"],
  "names no error": [() => (_, self) => self.refuse("Nope"), /no error "Nope"/],
  "makes a probe": [(world) => () => world.probe({ signers: [] }, () => 1), /cannot make a probe/],
  "keeps a variable": [
    () => {
      let calls = 0;
      return () => ++calls;
    },
    /did something else when it was run again/,
  ],
  "changes a ghost": [
    (world) => {
      const seen = world.ghost(0);
      return ({ amount }) => (seen.value = amount);
    },
    /changed a ghost/,
  ],
  "calls for ever": [
    (world) => {
      const other = world.standIn("other", { ping: { arity: 0 } });
      return (_, self) => {
        for (;;) self.call(other, "ping");
      };
    },
    /more than 100 times in one transaction/,
  ],
};

for (const [fault, [bodyIn, message, type]] of Object.entries(FAULTS)) {
  test(`a mock that ${fault} stops the run, though its caller recovers from failures`, () => {
    assert.throws(
      () => fuzz(hiddenCallOf(bodyIn, type), { cases: 2 }),
      (error) => (error instanceof SuiteError && message.test(error.message)) || assert.fail(String(error)),
    );
  });
}

test("a handler that catches a mock's fault does not hold", () => {
  const { findings } = fuzz(({ world, handler }) => {
    const faulty = world.mock("faulty", { pay: () => assert.fail("broken") });
    handler("pay", {
      actors: world.actors("alice"),
      call() {
        try {
          faulty.pay();
        } catch {
          // As a careless suite might.
        }
      },
    });
  });
  assert.match(findings[0]?.violation.message ?? "", /the mock faulty.pay\(\) failed: broken/);
});

test("a read through a mock is not remembered past a change of ghost, time or storage", () => {
  const { status, reads } = fuzz(({ world, handler, invariant, configure }) => {
    configure({ steps: 10 });
    const actors = world.actors("alice");
    const model = world.ghost({ ghostly: 0, stored: 0 });
    const target = world.mock("feed", {
      set: { args: { value: "u32" }, run: ({ value }, self) => self.storage.set("value", value) },
      get: { args: {}, run: (_, self) => [model.value.ghostly, self.storage.get("value") ?? 0, world.now.ledger] },
    });
    const relay = world.deploy("relay", "relay.wasm");
    const args = () => fc.record({ value: fc.nat(2) });
    handler("haunt", { actors, args, auxiliary: true, call: (_, { value }) => (model.value.ghostly = value) });
    handler("store", { actors, args, call: (_, { value }) => target.set({ value: (model.value.stored = value) }) });
    invariant("fresh", () => {
      const expected = [model.value.ghostly, model.value.stored, world.now.ledger];
      return isDeepStrictEqual(relay.forward({ target, function: "get", args: [] }), expected);
    });
  });
  assert.equal(status, "held");
  assert.ok(reads.hits > 0);
});

test("a finding that needs a mock's storage shrinks, and has the mock's frames", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const actors = world.actors("alice");
    const usdc = world.asset("USDC");
    const lender = world.deploy("lender", "lender.wasm", { token: usdc });
    const receiver = world.mock("receiver", {
      set_tip: { args: { tip: "i128" }, run: ({ tip }, self) => self.storage.set("tip", tip) },
      on_loan: {
        args: { fee: "i128", token: "Address", amount: "i128" },
        run({ amount }, self) {
          usdc.transfer({ from: self, to: lender, amount: amount + (self.storage.get<bigint>("tip") ?? 0n) });
        },
      },
    });
    usdc.fund([lender, receiver], 1000n);
    handler("tip", {
      actors,
      args: () => fc.record({ tip: fc.bigInt(0n, 3n) }),
      call: (_, args) => receiver.set_tip(args),
    });
    handler("borrow", { actors, call: () => lender.exact({ receiver, amount: 200n }) });
    invariant("earns nothing", () => usdc.balance({ id: addressOf(lender) }) === 1000n);
  });
  assert.deepEqual(story(findings[0]), ["alice tip(tip: 2n)", "alice borrow()"]);
  const [root] = findings[0]?.log.steps[1]?.calls[0]?.tree ?? [];
  const callback = root.calls.find((frame) => frame.function === "on_loan");
  assert.deepEqual(
    callback?.calls.map((frame) => frame.function),
    ["transfer"],
  );
});

test("a twin has its own copy of a mock's storage", () => {
  const { status } = fuzz(
    ({ world, handler, invariant }) => {
      const total = world.mock("total", {
        add: {
          args: { by: "u32" },
          run({ by }, self) {
            self.storage.set("sum", (self.storage.get<number>("sum") ?? 0) + by);
            return self.storage.get("sum");
          },
        },
      });
      const twin = world.twin(() => total.add({ by: 100 }));
      handler("add", { actors: world.actors("alice"), call: () => total.add({ by: 1 }) });
      invariant("apart", () => twin.read(() => total.add({ by: 0 })) === total.add({ by: 0 }) + 100);
    },
    { cases: 3 },
  );
  assert.equal(status, "held");
});

test("a call that is traced, and so run again, gets the same answers", () => {
  inSetUp(({ world }) => {
    const oracle = world.mock("oracle", {
      lastprice: { args: { asset: "Val" }, run: () => ({ price: 3n, timestamp: { u64: 0n } }) },
    });
    const [alice] = world.actors("alice");
    const lender = world.deploy("lender", "lender.wasm", { token: world.asset("USDC").fund(alice, 10n ** 15n) });
    // The lender looks for the buyer's record only once it has a price.
    const { entries } = world.operandsOf(() => lender.buy({ from: alice, oracle, amount: 10n ** 15n }));
    assert.deepEqual(entries.at(-1), { contract: addressOf(lender), key: alice.address, isFound: false });
  });
});

test("a mock works on a snapshot, whose every call is looked over for what it assumes", (t) => {
  const { made, json } = snapshotOf(({ world }) => addressOf(world.deploy("relay", "relay.wasm")));
  const { folder } = project(t, { "snapshot.json": json() });
  inSetUp(({ world }) => {
    world.load(`${folder}/snapshot.json`);
    const target = world.mock("seven", { get: () => 7 });
    assert.equal(world.contract(made).forward({ target, function: "get", args: [] }), 7);
  });
});
