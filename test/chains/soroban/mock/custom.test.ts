import assert from "node:assert/strict";
import { test } from "node:test";
import {
  addressOf,
  attempt,
  callsMadeBy,
  type MockBody,
  type MockFunctions,
  type World,
} from "../../../../engine/index.js";
import { inSetUp, refusalOf } from "../../../support/in-process.js";

const COUNTER: MockFunctions = {
  count: { args: {}, returns: "u32", run: (_, self) => self.storage.get("count") ?? 0 },
  add: {
    args: { by: "u32" },
    returns: "u32",
    run({ by }: { by: number }, self) {
      const count = (self.storage.get<number>("count") ?? 0) + by;
      self.storage.set("count", count);
      self.emit(["added", self], by);
      return count > 10 ? self.refuse("TooMany") : count;
    },
  },
};
const counterIn = (world: World) => world.mock("counter", COUNTER, { errors: { TooMany: 7 } });

test("a mock's storage rolls back with a refusal, a caught call, an attempt and a probe", () => {
  inSetUp(({ world }) => {
    const counter = counterIn(world);
    const relay = world.deploy("relay", "relay.wasm");
    const survives = (by: number) => relay.survive({ target: counter, function: "add", args: [{ u32: by }] });
    assert.deepEqual([counter.add({ by: 2 }), survives(3), survives(6), counter.count()], [2, true, false, 5]);
    const { kind, contract, code, name } = refusalOf(() => counter.add({ by: 6 }));
    assert.deepEqual([kind, contract, code, name], ["contract_error", "counter", 7, "TooMany"]);
    attempt(() => [counter.add({ by: 5 }), counter.add({ by: 1 })]);
    assert.equal(
      world.probe({ signers: [] }, () => counter.add({ by: 4 })),
      9,
    );
    assert.deepEqual([counter.count(), relay.survived()], [5, 1]);
  });
});

test("a call of a mock has its events, its writes and its cost, and nothing of its answers", () => {
  inSetUp(({ world }) => {
    const counter = counterIn(world);
    const [call, read] = callsMadeBy(() => [counter.add({ by: 2 }), counter.count()]);
    assert.deepEqual(
      call.events.map(({ topics, data }) => [topics, data]),
      [[["added", addressOf(counter)], 2]],
    );
    assert.deepEqual([call.storage.map(({ kind }) => kind), read.changedState], [["instance"], false]);
    assert.deepEqual([call.resources?.footprintEntries, call.resources?.writeEntries], [2, 1]);
    assert.ok((call.resources?.fee ?? 0) > 0);
  });
});

function flashLoan(world: World, run: MockBody) {
  const [alice] = world.actors("alice");
  const usdc = world.asset("USDC");
  const lender = world.deploy("lender", "lender.wasm", { token: usdc });
  const receiver = world.mock("receiver", {
    on_loan: { args: { fee: "i128", token: "Address", amount: "i128" }, run },
  });
  usdc.fund(lender, 1000n).fund(receiver, 7n);
  return { alice, usdc, lender, receiver };
}

for (const auth of ["strict", "real"] as const) {
  test(`under ${auth} auth a mock sees the middle of a transaction, and pays as itself`, () => {
    inSetUp(({ world, configure }) => {
      configure({ auth });
      const { alice, usdc, lender, receiver } = flashLoan(world, ({ token, fee }, self) => {
        const held = self.call(token, "balance", self) as bigint;
        world.contract(token).transfer({ from: self, to: lender, amount: held - 7n + fee });
      });
      const loan = (amount: bigint) => lender.exact({ receiver, amount });
      world.probe({ signers: [alice] }, () => {
        loan(500n);
        assert.equal(usdc.balance({ id: receiver }), 2n);
      });
      const { contract, name } = world.probe({ signers: [alice] }, () => refusalOf(() => loan(800n)));
      assert.deepEqual([contract, name], ["USDC", "BalanceError"]);
    });
  });

  test(`under ${auth} auth a mock asks for signatures, gives its own, and lends its authority`, () => {
    inSetUp(({ world, configure }) => {
      configure({ auth });
      const { alice, usdc, lender, receiver } = flashLoan(world, () => undefined);
      const oracle = world.mockOracle("oracle");
      const agent = world.mock("agent", {
        buy: {
          args: { owner: "Address", lends: "bool" },
          run({ owner, lends }, self) {
            self.requireAuth(owner);
            if (lends) self.authorize(() => usdc.transfer({ from: self, to: lender, amount: 5n }));
            lender.buy({ from: self, oracle, amount: 5n });
          },
        },
      });
      usdc.fund(agent, 5n);
      const outcome = (signers: Parameters<World["probe"]>[0]["signers"], call: () => unknown) =>
        world.probe({ signers }, () => attempt(call).error?.message);
      assert.equal(
        outcome([alice], () => agent.buy({ owner: alice, lends: true })),
        undefined,
      );
      assert.match(outcome([], () => agent.buy({ owner: alice, lends: true })) ?? "", /signature of alice/);
      assert.match(outcome([alice], () => agent.buy({ owner: alice, lends: false })) ?? "", /signature of agent/);
      assert.equal(
        outcome([alice, receiver], () => lender.by_transfer({ receiver, amount: 100n })),
        undefined,
      );
    });
  });
}

test("a mock can recover from a refusal, and catching everything does not derail it", () => {
  inSetUp(({ world }) => {
    const counter = counterIn(world);
    const careful = world.mock("careful", {
      tries: () => [4, 20, 1].map((by) => attempt(() => counter.add({ by })).error?.name ?? "ok"),
      swallows() {
        try {
          return counter.add({ by: 1 });
        } catch {
          return 99;
        }
      },
    });
    assert.deepEqual([careful.tries(), careful.swallows(), counter.count()], [["ok", "TooMany", "ok"], 6, 6]);
  });
});

test("a mock takes signatures, types and errors from a spec, and untyped values keep their shapes", () => {
  inSetUp(({ world }) => {
    const real = world.mockOracle("real");
    const feed = world.mock(
      "feed",
      {
        lastprice: ({ asset }, self) =>
          asset.tag === "Stellar" ? { price: 3n, timestamp: world.now.timestamp } : self.refuse("NoSuchGroup"),
        echo: {
          args: { value: "Val" },
          run({ value }, self) {
            self.storage.set([self, 1], value);
            assert.deepEqual(self.storage.get([addressOf(self), 1]), { count: 5n, tags: new Map([[1, "now"]]) });
            return self.rawArgs.value;
          },
        },
      },
      { like: real },
    );
    const quote = feed.lastprice({ asset: { tag: "Stellar", values: [real] } });
    assert.deepEqual(quote, { price: 3n, timestamp: world.now.timestamp });
    assert.equal(refusalOf(() => feed.lastprice({ asset: { tag: "Other", values: ["BTC"] } })).name, "NoSuchGroup");
    const fields = [
      ["count", { u64: 5n }],
      ["tags", { "Map<u32, String>": [[1, "now"]] }],
    ];
    assert.equal(feed.echo({ value: { "Map<Symbol, Val>": fields } }).get("count"), 5n);
  });
});

test("a mock that is written wrongly is refused when it is declared", () => {
  inSetUp(({ world }) => {
    const declare = (name: string, given: unknown) => () => world.mock(name, { pay: given as never });
    assert.throws(
      declare("a", ({ to }: { to: string }) => to),
      /mock a.pay does not say what arguments it takes/,
    );
    assert.throws(declare("b", { args: { to: "Adress" }, run: () => 1 }), /mock b.pay: .* no type "Adress"/);
    assert.throws(
      declare("c", async () => Promise.resolve(1)),
      /mock c.pay is async/,
    );
    assert.throws(declare("d", 5), /world.mock.*pay.*expected a function/);
  });
});
