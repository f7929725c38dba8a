import assert from "node:assert/strict";
import { test } from "node:test";
import { amount, fc, type SuiteContext } from "../../../engine/index.js";
import { differential, type DifferentialOptions } from "../../../engine/packs/index.js";
import { build, fuzz, laboratory, story } from "../../support/in-process.js";
import { example } from "../../support/snapshots.js";

const tokens =
  (handlers: readonly string[], options: Partial<DifferentialOptions> = {}) =>
  (context: SuiteContext) => {
    const { world, handler } = context;
    const [admin, ...users] = world.actors("admin", "alice", "bob");
    const token = world.deploy("token", example("token/token_fixed.wasm"), { admin });
    differential(context, { contract: token, wasm: example("token/token.wasm"), ...options });
    for (const from of users) {
      token.mint({ to: from, amount: 100n });
      for (const spender of users) token.approve({ from, spender, amount: 50n });
    }
    const args = () => fc.record({ to: fc.constantFrom(...users), amount: amount(1n, 60n) });
    for (const name of handlers) {
      const own = (actor: unknown) => (name === "transfer" ? { from: actor } : { from: actor, spender: actor });
      handler(name, { actors: users, args, call: (actor, drawn) => token[name]({ ...own(actor), ...drawn }) });
    }
  };

test("the first difference between two versions is found, and shrunk", () => {
  for (const auth of ["strict", "real"] as const) {
    const { findings } = fuzz(tokens(["transfer", "transfer_from"]), { auth });
    assert.deepEqual(story(findings[0]), ["alice transfer_from(to: alice, amount: 1n)"]);
    assert.match(
      findings[0].violation.message,
      /^token\.transfer_from differs in token .*Balance.*: unchanged on the old code, and 101n on the new/,
    );
  }
});

test("it holds where the two agree, and is inconclusive if no step reaches the contract", () => {
  assert.equal(fuzz(tokens(["transfer"])).status, "held");
  const { status, doubts } = fuzz((context) => {
    tokens([])(context);
    const [carol] = context.world.actors("carol");
    const lab = context.world.deploy("lab", "lab.wasm", { admin: carol });
    context.handler("add", { actors: carol, call: () => lab.add({ amount: 1n }) });
  });
  assert.equal(status, "inconclusive");
  assert.match(doubts[0].message, /none of the suite's own handlers called a function of token/);
});

test("with storage left out, a difference shows in a view or a later call", () => {
  const { findings } = fuzz(tokens(["transfer_from"], { storage: false }));
  assert.equal(
    findings[0].violation.message,
    "token.balance(alice) returns 100n on the old code, and returns 101n on the new",
  );
  // Only a ledger that has gone its own way since the first step can tell these apart.
  const later = fuzz(tokens(["transfer_from", "transfer"], { storage: false, accept: ["balance"] }), { cases: 200 });
  assert.match(later.findings[0].violation.message, /is refused with InsufficientBalance on the old code, and /);
  assert.ok(later.findings[0].log.steps.length > 1);
});

test("a migration runs on the new code alone, and what it spoils is seen before any step", () => {
  const migrate = (upgraded: any) => upgraded.mint({ to: upgraded, amount: 1n });
  const { findings } = fuzz(tokens(["transfer"], { migrate }));
  assert.equal(findings[0].failing_step, null);
  assert.equal(
    findings[0].violation.message,
    "token.supply() returns 200n on the old code, and returns 201n on the new",
  );
  assert.equal(fuzz(tokens(["transfer"], { migrate, accept: ["supply", "balance"] })).status, "held");
});

test("a migration that moves a balance is seen, though no step names its holder", () => {
  const moved = (options: object) =>
    fuzz((context) => {
      const migrate = (upgraded: any) =>
        upgraded.transfer({ from: context.world.address("bob"), to: upgraded, amount: 1n });
      tokens([], { migrate, ...options })(context);
    }).findings[0].violation.message;
  assert.equal(moved({}), "token.balance(bob) returns 100n on the old code, and returns 99n on the new");
  assert.match(
    moved({ storage: true }),
    /^the storage that the migration leaves differs in token .*: 100n on the old code, and 99n/,
  );
});

test("a function that is gone is a difference, and so is one in a view that takes an id", () => {
  const { findings } = fuzz(tokens(["transfer"], { wasm: "lab.wasm" }));
  assert.match(findings[0].violation.message, /^the new code has no token\.\w+ with the same number of parameters/);

  const streams = fuzz((context) => {
    const { world, handler } = context;
    const [alice] = world.actors("alice");
    const token = world.asset("USDC").fund(alice, 100n);
    const stream = world.deploy("stream", example("ttl-archival/stream.wasm"), { token });
    stream.create_stream({ from: alice, to: alice, amount: 1n, days: 30 });
    handler("pay", { actors: alice, call: (from) => token.transfer({ from, to: stream, amount: 1n }) });
    differential(context, { contract: stream, wasm: example("ttl-archival/stream_fixed.wasm") });
  });
  assert.equal(streams.findings[0].violation.source, "same_ttls_after_upgrade");
  assert.deepEqual(story(streams.findings[0]), ["reader view bump_ttl(id: 0)"]);
});

test("a twin with the same code never differs, in its dice, its TTLs or its refusals", () => {
  const { status } = fuzz(({ world, handler, invariant }) => {
    const { lab, users } = laboratory(world);
    const twin = world.twin(() => undefined);
    handler("roll", { actors: users, call: () => [lab.roll(), lab.add({ amount: 1n }), lab.roll()] });
    handler("undone", { actors: users, expect: "refused", call: () => [lab.add({ amount: 1n }), lab.refuse()] });
    handler("extend", { actors: users, call: () => world.extendTtl(world.entries()[0], 3_000_000) });
    const state = () => [lab.total(), world.entries()[0].liveUntil].join();
    invariant(
      "same",
      ({ step }) => state() === twin.read(state) && (step?.calls ?? []).every((it) => it.value === it.twin?.value),
    );
  });
  assert.equal(status, "held");
});

test("a comparison that could not fail is refused", () => {
  assert.throws(
    () => build(tokens([], { wasm: example("token/token_fixed.wasm") })),
    /already runs .* nothing could differ/,
  );
  assert.throws(() => build(tokens([], { accept: ["nope"] })), /no function "nope"/);
  assert.throws(
    () => fuzz(tokens(["transfer"], { reads: { mute: () => undefined } })),
    /the read "mute" returned nothing/,
  );
});
