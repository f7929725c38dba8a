import { advance, amount, days, fc, type LedgerEntry, suite, type SuiteContext } from "squall-fuzz";
import { ttlArchival, type TtlArchivalOptions } from "squall-fuzz/packs";
import type { Stream, StreamConstructor } from "./stream.contract.js";

const isStream = ({ key }: LedgerEntry): boolean => Array.isArray(key) && key[0] === "Stream";

function streams(context: SuiteContext, wasm: string, invariants?: TtlArchivalOptions["invariants"]): void {
  const { world, handler, configure } = context;
  configure({ ttl: { minPersistent: days(30) } });
  const [alice, bob, stranger] = world.actors("alice", "bob", "stranger");
  const token = world.asset("USDC").fund(alice, 1_000_000_0000000n).fund(bob, 0n);
  const stream = world.deploy<Stream, StreamConstructor>("stream", wasm, { token });
  const open = world.ghost(new Set<number>(), "open streams");
  const onAStream = { when: () => open.value.size > 0, args: () => fc.record({ id: fc.constantFrom(...open.value) }) };

  handler("create_stream", {
    actors: alice,
    args: () =>
      fc.record({ to: fc.constant(bob), amount: amount(1n, 1_000_0000000n), days: fc.integer({ min: 1, max: 150 }) }),
    call(from, args) {
      const id = stream.create_stream({ from, ...args });
      open.value.add(id);
      return id;
    },
  });
  handler("withdraw", { ...onAStream, actors: bob, call: (_, args) => stream.withdraw(args) });
  handler("withdraw_many", {
    ...onAStream,
    actors: bob,
    args: () => fc.record({ ids: fc.subarray([...open.value], { minLength: 1 }) }),
    call: (_, args) => stream.withdraw_many(args),
  });
  handler("cancel", {
    ...onAStream,
    actors: alice,
    weight: 0.5,
    call(_, { id }) {
      stream.cancel({ id });
      open.value.delete(id);
    },
  });
  handler("bump_ttl", { ...onAStream, actors: stranger, call: (_, args) => stream.bump_ttl(args) });

  ttlArchival(context, {
    keepAlive: (entry) => isStream(entry) && (entry.value as Map<string, number>).get("end_ledger"),
    grace: 0,
    calls: { "withdraw from the first stream": () => stream.withdraw({ id: Math.min(...open.value, 0xffff_ffff) }) },
    // The contract's instance and code, the asset's instance, the contract's balance, and two streams.
    restoreBudget: { entries: 6 },
    extenders: stranger,
    invariants,
  });
}

suite("stream", (context) => {
  context.configure({ advance: advance.dailyThenSilence(30, 90), cases: 64 });
  streams(context, "./stream.wasm", ["no_mid_lifecycle_expiry", "instance_alive", "restore_restores_function"]);
});

suite("stream-fixed", (context) => streams(context, "./stream_fixed.wasm"));

suite("keep-alive", (context) => streams(context, "./stream.wasm", ["no_unbounded_ttl_extension"]));

suite("restore-cost", (context) => streams(context, "./stream.wasm", ["restore_cost_within_budget"]));
