import assert from "node:assert/strict";
import { test } from "node:test";
import { advance, amount, fc, type SuiteContext } from "../../engine/index.js";
import { comparisonsIn } from "../../engine/chains/soroban/comparisons.js";
import { wasmConstants } from "../../engine/chains/soroban/wasm-constants.js";
import { build, fuzz, seeds, story } from "../support/in-process.js";
import { built } from "../support/project.js";

const U32 = fc.nat(2 ** 32 - 1);

/** One handler that calls a function of the maze, which must never answer true. */
const door =
  (name: string, args: fc.Arbitrary<object>) =>
  ({ world, handler, invariant, configure }: SuiteContext) => {
    configure({ steps: [1, 4], advance: advance.still });
    const maze = world.deploy("maze", "maze.wasm");
    handler(name, { actors: world.actors("alice"), args: () => args, call: (_, args) => maze[name](args) });
    invariant("shut", ({ step }) => step?.outcome.value !== true);
  };

const DOORS = [
  ["an unsigned word", "narrow", fc.record({ key: U32 }), "key: 4000000007"],
  [
    "both halves of an i128",
    "wide",
    fc.record({ key: fc.bigInt(-(2n ** 127n), 2n ** 127n - 1n) }),
    "key: -123456789012345678901234567n",
  ],
  [
    "an object that the host compares",
    "huge",
    fc.record({ key: amount(0n, 2n ** 200n) }),
    `key: ${(7n << 128n) + (11n << 64n) + 13n}n`,
  ],
  ["two values at once", "both", fc.record({ first: U32, second: U32 }), "first: 77777777, second: 88888888"],
  ["a term of a sum", "sum", fc.record({ key: amount(0n, 10n ** 15n) }), "key: 987653321984n"],
  [
    "a value inside oneof, an array, chain and map",
    "narrow",
    fc
      .nat(1)
      .chain(() => fc.array(fc.oneof(fc.constant(5), U32), { minLength: 2, maxLength: 3 }))
      .map((keys) => ({ key: keys[1] })),
    "key: 4000000007",
  ],
] as const;

for (const [what, name, args, spelled] of DOORS) {
  test(`compared operands give ${what}, which chance does not`, () => {
    for (const seed of seeds(3)) {
      const { findings } = fuzz(door(name, args), { seed, cases: 300 });
      assert.deepEqual(story(findings[0]), [`alice ${name}(${spelled})`]);
    }
    assert.deepEqual(fuzz(door(name, args), { cases: 300, guide: false }).findings, []);
  });
}

test("an operand that the handler's arbitrary could not make is never an argument", () => {
  const outOfReach = [
    door("narrow", fc.record({ key: fc.nat(4_000_000_006) })),
    door("narrow", fc.record({ key: U32.filter((key) => key % 2 === 0) })),
    door("narrow", fc.record({ key: U32.map((key) => key - (key % 10)) })),
    door("narrow", fc.record({ key: fc.constantFrom(1000, 4_000_000_008) })),
    door("sum", fc.record({ key: amount(987653321985n, 10n ** 15n) })),
  ];
  for (const body of outOfReach) assert.deepEqual(fuzz(body, { cases: 300 }).findings, []);
});

test("an argument that is stored, and compared some steps later, is found", () => {
  const { findings } = fuzz(
    ({ world, handler, invariant, configure }) => {
      configure({ steps: [1, 6], advance: advance.still });
      const maze = world.deploy("maze", "maze.wasm");
      const actors = world.actors("alice");
      const args = () => fc.record({ key: amount(0n, 10n ** 15n) });
      handler("store", { actors, args, call: (_, args) => maze.store(args) });
      handler("stored", { actors, call: () => maze.stored() });
      invariant("shut", ({ step }) => step?.outcome.value !== true);
    },
    { cases: 200 },
  );
  assert.deepEqual(story(findings[0]), ["alice store(key: 555444333222n)", "alice stored()"]);
});

test("numbers are read out of tagged Vals, and a handle is not taken for one", () => {
  const readings = (left: bigint, right: bigint) =>
    comparisonsIn({
      blocks: new Uint32Array(),
      comparisons: Uint32Array.of(1, 4),
      operands: BigInt64Array.of(left, right),
      objects: [],
    }).map((it) => [it.left, it.right, it.isGuess]);
  assert.deepEqual(readings((70n << 32n) | 4n, (9000n << 32n) | 4n).at(-1), [70n, 9000n, true]);
  assert.deepEqual(readings((-70n << 8n) | 11n, (9000n << 8n) | 11n).at(-1), [-70n, 9000n, true]);
  assert.deepEqual(readings((2n << 32n) | 77n, (4n << 32n) | 77n), [[(2n << 32n) | 77n, (4n << 32n) | 77n, true]]);
});

const corridor = ({ world, handler, invariant, configure }: SuiteContext) => {
  configure({ steps: [1, 10], advance: advance.still });
  const maze = world.deploy("maze", "maze.wasm");
  const args = () => fc.record({ way: fc.constantFrom(0, 1, 2, 3, 4, 5) });
  handler("turn", { actors: world.actors("alice"), args, call: (_, args) => maze.turn(args) });
  invariant("lost", ({ step }) => step?.outcome.value !== 7);
};

test("kept states lead through seven right turns in a row, which chance does not", () => {
  for (const seed of seeds(3)) {
    assert.deepEqual(
      story(fuzz(corridor, { seed, cases: 1000 }).findings[0]),
      [3, 1, 4, 0, 5, 2, 4].map((way) => `alice turn(way: ${way})`),
    );
  }
  assert.equal(fuzz(corridor, { cases: 1000, guide: false }).status, "held");
});

test("a watch's limit draws the search towards it, and a watch with none does not", () => {
  const climb = (limit: number | undefined) =>
    fuzz(
      ({ world, handler, invariant, watch, configure }) => {
        configure({ steps: [1, 16] });
        const maze = world.deploy("maze", "maze.wasm");
        const height = world.ghost(0);
        handler("climb", {
          actors: world.actors("alice"),
          args: () => fc.record({ hold: fc.constantFrom(0, 1, 2, 3) }),
          call(_, { hold }) {
            maze.code();
            height.value = hold === height.value % 4 ? height.value + 1 : 0;
          },
        });
        invariant("low", () => height.value < 11);
        watch("height", () => height.value, { limit });
      },
      { cases: 800 },
    ).findings.length;
  assert.deepEqual([climb(11), climb(undefined)], [1, 0]);
});

test("a guided case keeps to the suite's steps, gaps and preconditions", () => {
  const { status, traces } = fuzz(
    ({ world, handler, invariant, configure }) => {
      configure({ steps: [3, 5], advance: advance.profile([1, 10], [1, 500]) });
      const maze = world.deploy("maze", "maze.wasm");
      const turns = world.ghost(0);
      const actors = world.actors("alice", "bob");
      handler("turn", {
        actors,
        when: (actor) => actor === actors[turns.value % 2],
        args: () => fc.record({ way: fc.integer({ min: turns.value, max: turns.value + 1 }) }),
        call(actor, { way }) {
          assert.ok(actor === actors[turns.value % 2] && [0, 1].includes(way - turns.value++));
          maze.turn({ way });
        },
      });
      invariant(
        "in order",
        ({ log }) => log.length <= 5 && log.every((it) => it.gap.ledgers === [10, 500][it.index % 2]),
      );
    },
    { cases: 300 },
  );
  assert.deepEqual([status, traces > 0], ["held", true]);
});

test("no verdict comes from the copy with probes, which would not fit a limit that the original just meets", () => {
  const within = (instructions: number) => (context: SuiteContext) => {
    const maze = context.world.deploy("maze", "maze.wasm");
    context.configure({ limits: { instructions }, advance: advance.still });
    context.handler("code", { actors: context.world.actors("alice"), expect: "success", call: () => maze.code() });
  };
  let tooFew = 1;
  let enough = 2 ** 21;
  while (enough - tooFew > 1) {
    const middle = (tooFew + enough) >> 1;
    if (fuzz(within(middle), { guide: false, cases: 1, steps: 1 }).status === "held") enough = middle;
    else tooFew = middle;
  }
  const { status, coverage } = fuzz(within(enough));
  assert.deepEqual([status, fuzz(within(tooFew)).status], ["held", "violated"]);
  assert.ok(coverage[0].functions.some(({ name, reached }) => name === "code" && reached > 0));
});

test("tracing changes nothing, and keeps the blocks before a trap", () => {
  const reachedWhen = (fall: boolean) => {
    const { suite, chain } = build(({ world }) => {
      const maze = world.deploy("maze", "maze.wasm");
      maze.turn({ way: 3 });
      if (fall) assert.throws(() => maze.pit({ fall }), /trapped/);
      else maze.pit({ fall });
    });
    assert.ok(suite.tracer);
    const before = chain.sandbox.entries(true);
    const calls = suite.tracer.close();
    const traces = calls.map((_, call) => suite.tracer?.trace(call).blocks.length ?? 0);
    assert.deepEqual(chain.sandbox.entries(true), before);
    return traces.at(-1) ?? 0;
  };
  assert.ok(reachedWhen(true) > reachedWhen(false) && reachedWhen(false) > 0);
});

test("a Wasm's constants are its integers, symbols and strings", () => {
  const { integers, texts } = wasmConstants(built("test/contracts/maze.wasm"));
  for (const integer of [4_000_000_007n, 77_777_777n, 555_444_333_222n])
    assert.ok(integers.includes(integer), `${integer}`);
  for (const text of ["code", "depth", "no way out"]) assert.ok(texts.includes(text), text);
  assert.ok(!integers.includes(4_000_000_008n) && !texts.includes("no way"));
});
