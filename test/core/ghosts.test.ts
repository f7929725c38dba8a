import assert from "node:assert/strict";
import { test } from "node:test";
import { type Actor, amount, assert as check, fc } from "../../engine/index.js";
import { fuzz, laboratory } from "../support/in-process.js";

class Journal {
  entries: bigint[] = [];
}

test("ghosts of every kind follow the ledger through refusals and from case to case", () => {
  const { status, handlers } = fuzz(({ world, handler, invariant }) => {
    const { users, lab } = laboratory(world);
    // Held on to, and not read through the ghost each time.
    const { byActor, journal, payers, nested } = world.ghost({
      byActor: new Map<Actor, bigint>(),
      journal: new Journal(),
      payers: new Set<Actor>(),
      nested: { counts: new Uint8Array(1) },
    }).value;
    handler("add", {
      actors: users,
      args: () => fc.record({ amount: amount(1n, 20n) }),
      call(actor, args) {
        byActor.set(actor, (byActor.get(actor) ?? 0n) + args.amount);
        journal.entries.push(args.amount);
        payers.add(actor);
        nested.counts[0]++;
        lab.add_capped({ ...args, cap: 10n });
      },
    });
    invariant("the model agrees", ({ log }) => {
      const sum = (values: Iterable<bigint>) => [...values].reduce((left, right) => left + right, 0n);
      const successes = log.filter((step) => step.outcome.kind === "success");
      check.deepEqual(
        [sum(byActor.values()), sum(journal.entries), nested.counts[0]],
        [lab.total(), lab.total(), successes.length],
      );
      check.ok(users.every((user) => payers.has(user) === successes.some((step) => step.actor === user)));
    });
  });
  assert.equal(status, "held");
  assert.ok(handlers[0].outcomes.contract_error > 0);
});

test("before sees the ledger and the ghosts after the gap and before the call", () => {
  const { status } = fuzz(({ world, handler, invariant }) => {
    const { alice, lab } = laboratory(world);
    const list = world.ghost<number[]>([]);
    handler("add", { actors: alice, call: () => [lab.add({ amount: 1n }), list.value.push(0)] });
    invariant("one more", ({ before, step }) => {
      const [total, earlier, ledger] = before(() => [lab.total(), list.value, world.now.ledger] as const);
      const added = step ? 1 : 0;
      check.deepEqual(
        [total + BigInt(added), earlier.length + added, ledger],
        [lab.total(), list.value.length, world.now.ledger],
      );
    });
  });
  assert.equal(status, "held");
});

test("an invariant or a precondition that changes a ghost is an error", () => {
  const meddling = (where: "invariant" | "when") => () =>
    fuzz(({ world, handler, invariant }) => {
      const { alice, lab } = laboratory(world);
      const seen = world.ghost(new Set<bigint>());
      const meddle = () => seen.value.add(lab.total()).size > 0;
      handler("add", { actors: alice, when: () => where !== "when" || meddle(), call: () => lab.add({ amount: 1n }) });
      invariant("new", () => where !== "invariant" || meddle());
    });
  assert.throws(meddling("invariant"), /invariant "new" changed a ghost/);
  assert.throws(meddling("when"), /handler "add" changed a ghost/);
});

test("a ghost that hides state from being restored is refused", () => {
  class Secretive {
    #count = 0;
    bump = () => ++this.#count;
  }
  for (const hiding of [new Secretive(), new WeakMap()]) {
    assert.throws(() => fuzz(({ world }) => world.ghost({ hiding })), /hidden state cannot be restored/);
  }
});
