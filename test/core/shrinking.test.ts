// Each bug has one true minimum, which shrinking must reach from any seed.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Actor, advance, amount, type Contract, days, fc, type SuiteContext } from "../../engine/index.js";
import { fuzz, laboratory, seeds, story } from "../support/in-process.js";

type Declare = (context: SuiteContext, cast: ReturnType<typeof laboratory>) => void;

function shrinksTo(expected: string[], declare: Declare) {
  for (const seed of seeds(6)) {
    const { findings } = fuzz((context) => declare(context, laboratory(context.world)), { seed, cases: 24 });
    assert.deepEqual(story(findings[0]), expected, `seed ${seed}`);
    assert.ok(findings[0].shrinking.complete);
  }
}

const upTo = (max: bigint) => () => fc.record({ amount: amount(1n, max) });

test("amounts are merged until one step crosses the threshold exactly", () => {
  shrinksTo(["alice add(amount: 1234567n)"], ({ handler, invariant }, { users, lab }) => {
    handler("add", { actors: users, args: upTo(2_000_000n), call: (_, args) => lab.add(args) });
    invariant("small", () => lab.total() < 1_234_567n);
  });
});

test("two amounts that must keep their ratio shrink together", () => {
  shrinksTo(["alice add(amount: 100000n)", "alice pay(amount: 50000n)"], ({ handler, invariant }, { users, lab }) => {
    handler("add", {
      actors: users,
      when: () => lab.total() === 0n,
      args: () => fc.record({ amount: fc.bigInt(100_000n, 10n ** 15n) }),
      call: (_, args) => lab.add(args),
    });
    handler("pay", { actors: users, args: () => upTo(lab.total())(), call: () => lab.total() });
    invariant("never half", ({ step }) => step?.handler !== "pay" || step.args.amount !== (lab.total() + 1n) / 2n);
  });
});

test("under a cap that only the contract knows, amounts are packed into the fewest steps", () => {
  const expected = [1, 50, 50].map((value) => `alice add(amount: ${value}n)`);
  shrinksTo(expected, ({ handler, invariant }, { users, lab }) => {
    handler("add", { actors: users, args: upTo(60n), call: (_, args) => lab.add_capped({ ...args, cap: 50n }) });
    invariant("at most 100", () => lab.total() <= 100n);
  });
});

test("an amount that must equal the balance shrinks with the deposits", () => {
  shrinksTo(["alice add(amount: 1n)", "alice take(amount: 1n)"], ({ handler, invariant }, { users, lab }) => {
    handler("add", { actors: users, args: upTo(10n ** 30n), call: (_, args) => lab.add(args) });
    handler("take", {
      actors: users,
      args: () => upTo(lab.total())(),
      call: (_, args) => lab.add({ amount: -args.amount }),
    });
    invariant("never emptied", ({ step }) => !step || lab.total() > 0n);
  });
});

test("shrinking keeps arguments within what the generator allows in the new state", () => {
  // Left at 500 or more behind a smaller deposit, `take` would still be refused, and for no fault of the contract.
  const generators = {
    amount: (most: bigint) => fc.record({ n: amount(1n, most) }),
    bigInt: (most: bigint) => fc.record({ n: fc.bigInt(1n, most) }),
    chained: (most: bigint) => fc.constant(most).chain((it) => fc.record({ n: amount(1n, it) })),
  };
  for (const generator of Object.values(generators)) {
    shrinksTo(["alice add(amount: 500n)", "alice take(n: 500n)"], ({ handler }, { users, lab }) => {
      handler("add", { actors: users, args: upTo(5000n), call: (_, args) => lab.add(args) });
      handler("take", {
        actors: users,
        when: () => lab.total() > 0n,
        expect: "success",
        args: () => generator(lab.total()),
        call: (_, { n }) =>
          lab.add_capped({ amount: n, cap: lab.total() < 499n ? lab.total() : 499n }) && lab.add({ amount: -2n * n }),
      });
    });
  }
});

test("when is checked again, so a step keeps what enables it", () => {
  shrinksTo(["alice open()", "alice add()"], ({ handler, invariant }, { users, lab }) => {
    handler("open", { actors: users, call: () => lab.keep({ slot: 0, value: 1 }) });
    handler("add", { actors: users, when: () => lab.kept({ slot: 0 }) === 1, call: () => lab.add({ amount: 1n }) });
    invariant("zero", () => lab.total() === 0n);
  });
});

test("gaps merge into one, of the least length that lets an entry expire", () => {
  shrinksTo(["alice lend()", `+${days(1)} alice lend()`], ({ handler, invariant, configure }, { users, lab }) => {
    configure({ advance: advance.random(1, days(1) / 3) });
    handler("lend", { actors: users, call: () => lab.lend({ slot: 0, value: 1 }) });
    invariant("still there", ({ log, before }) => log.length < 2 || before(() => lab.lent({ slot: 0 })) === 1);
  });
});

test("a serial number follows the step that took it", () => {
  const ids = { stateAware: (count: number) => fc.constantFrom(...Array(count).keys()), blind: () => fc.nat(4) };
  for (const idOf of Object.values(ids)) {
    shrinksTo(["alice create(value: 2)", "alice use(id: 0)"], ({ handler, invariant }, { users, lab }) => {
      const count = () => Number(lab.total());
      handler("create", {
        actors: users,
        args: () => fc.record({ value: fc.nat(3) }),
        call: (_, { value }) => [lab.keep({ slot: count(), value }), lab.add({ amount: 1n })],
      });
      handler("use", {
        actors: users,
        when: () => count() > 0,
        args: () => fc.record({ id: idOf(count()) }),
        call: (_, { id }) => lab.kept({ slot: id }),
      });
      invariant("small", ({ step }) => step?.handler !== "use" || Number(step.outcome.value ?? 0) < 2);
    });
  }
});

test("a step that used a removed step's contract moves to one that is left, with its amount", () => {
  const expected = ["alice spawn()", "alice add(child: child0, amount: 50n)", "alice add(child: child0, amount: 100n)"];
  shrinksTo(expected, ({ handler, invariant, world }, { alice, lab }) => {
    const code = world.upload("lab.wasm");
    const children = world.ghost<Contract[]>([]).value;
    handler("spawn", {
      actors: alice,
      call() {
        const address = lab.spawn({ code, salt: Buffer.alloc(32, children.length) });
        children.push(world.contract(address, { name: `child${children.length}` }));
      },
    });
    handler("add", {
      actors: alice,
      when: () => children.length > 0,
      args: () => fc.record({ child: fc.constantFrom(...children), amount: amount(1n, 100n) }),
      call: (_, { child, ...args }) => child.add(args),
    });
    invariant("small", () => children.every((child) => child.total() < 150n));
  });
});

test("actors are renamed in steps and arguments alike, and a bug that needs two keeps two", () => {
  shrinksTo(["alice name(heir: bob)", "bob claim()"], ({ handler, invariant, world }, { users, lab }) => {
    const people = [...users, ...world.actors("carol", "dave")];
    const heirs = world.ghost(new Set<Actor>());
    handler("name", {
      actors: people,
      args: (actor) => fc.record({ heir: fc.constantFrom(...people.filter((it) => it !== actor)) }),
      call: (_, { heir }) => [heirs.value.add(heir).size, lab.total()],
    });
    handler("claim", { actors: people, call: (actor) => lab.add({ amount: heirs.value.has(actor) ? 1n : 0n }) });
    invariant("unclaimed", () => lab.total() === 0n);
  });
});

test("lists, strings and mapped values shrink through their fast-check contexts", () => {
  shrinksTo(['alice note(tags: [" ", " "], even: 10)'], ({ handler, invariant }, { users, lab }) => {
    handler("note", {
      actors: users,
      args: () => fc.record({ tags: fc.array(fc.string({ minLength: 1 })), even: fc.nat(500).map((half) => half * 2) }),
      call: (_, { tags, even }) => lab.add({ amount: tags.length >= 2 && even >= 9 ? 1n : 0n }),
    });
    invariant("zero", () => lab.total() === 0n);
  });
});

test("shrinking does not slide into another bug", () => {
  const { findings } = fuzz(({ world, handler, invariant }) => {
    const { alice, lab } = laboratory(world);
    handler("add", {
      actors: alice,
      args: () => fc.record({ n: fc.nat(3) }),
      call: (_, { n }) => lab.add({ amount: lab.divide({ dividend: n, divisor: n }) }),
    });
    invariant("below 3", () => lab.total() < 3n);
  });
  const stories = Object.fromEntries(findings.map((finding) => [finding.violation.kind, story(finding)]));
  assert.deepEqual(stories, { panic: ["alice add(n: 0)"], invariant: Array(3).fill("alice add(n: 1)") });
});

test("a list with a least length loses its last item too", () => {
  shrinksTo(["alice batch(amounts: [900])"], ({ handler, invariant }, { users, lab }) => {
    handler("batch", {
      actors: users,
      args: () => fc.record({ amounts: fc.array(fc.nat(1000), { minLength: 1 }) }),
      call: (_, { amounts }) => lab.add({ amount: amounts[0] >= 900 ? 1n : 0n }),
    });
    invariant("no large first item", () => lab.total() === 0n);
  });
});
