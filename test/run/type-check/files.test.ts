// Which files are checked, and against which Wasm.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built } from "../../support/project.js";
import { tokenSnapshot } from "../../support/snapshots.js";
import { BODY_LINE, slipsOf, typesProject, typesSuite } from "./support.js";

const SLIP = 'invariant("cap", () => counter.count() !== 11n);';
const placesOf = (slips: string[]) => slips.map((slip) => slip.replace(/: .*/, ""));

const counterSuite = (name: string, wasm: string, body = "") => `suite("${name}", ({ world, handler, invariant }) => {
  const counter = world.deploy("counter", ${wasm});
  handler("increment", { actors: world.actors("alice"), call: () => counter.increment() });
  invariant("not negative", () => counter.count() >= 0);
  ${body}
});
`;
const IMPORT = 'import { suite } from "squall-fuzz";\n';

test("a Wasm's path may be any expression, and a suite any kind of script", async (t) => {
  const { run } = typesProject(t, {
    "a.squall.js": `${IMPORT}const NAME = "counter";\n${counterSuite("a", "`./${NAME}.wasm`", SLIP)}`,
    "b.squall.mts":
      `\uFEFF${IMPORT}\n${counterSuite("b", 'new URL("counter.wasm", import.meta.url)', SLIP)}`.replaceAll(
        "\n",
        "\r\n",
      ),
    "c.squall.cjs": `const { suite } = require("squall-fuzz");\n\n${counterSuite("c", '"counter.wasm"', 'invariant("text", ({ step }) => step?.outcome !== "success");')}`,
    "tsconfig.json": '{ "compilerOptions": { "noCheck": true, "paths": { "squall-fuzz": ["./none"] } }, broken',
  });
  const { status, slips, reports } = await run(["a.squall.js", "b.squall.mts", "c.squall.cjs"]);
  assert.deepEqual([status, placesOf(slips)], [3, ["a.squall.js:7", "b.squall.mts:7", "c.squall.cjs:7"]]);
  assert.deepEqual(new Set(reports[0].invariants.map((it) => it.status)), new Set(["inconclusive"]));
});

test("a slip in a helper is placed there, though the helper has no types or is behind a link", async (t) => {
  const { run, folder } = typesProject(t, {
    "shared/deploy.ts": 'export const deploy = (world) => world.deploy("other", "./counter.wasm");',
    "shared/rules/index.js": "export function isFull(counter) {\n  return counter.count() === 11n;\n}",
    "shared/cap.mjs": `export function cap({ invariant }) {
      invariant("cap", ({ step }) => step?.outcome !== "success");
    }`,
    "a.squall.ts": `import { deploy } from "./link/deploy.js"; import { isFull } from "./link/rules"; import { cap } from "./link/cap.mjs"; import type { Gone } from "./gone.js"; ${typesSuite(`
      const other = deploy(world);
      invariant("field", () => !other.count().value && !isFull(counter) && (other.count() as Gone) !== 11n);
      cap({ invariant });`)}`,
  });
  symlinkSync(join(folder, "shared"), join(folder, "link"), "junction");
  assert.deepEqual(placesOf((await run()).slips), [
    `a.squall.ts:${BODY_LINE + 2}`,
    "link/cap.mjs:2",
    "link/rules/index.js:2",
  ]);
});

test("the Wasm's own types win over declarations that are older than it", async (t) => {
  const { run, squall, read, write } = typesProject(t, {});
  assert.equal((await squall("init", "counter.wasm")).status, 0);
  assert.deepEqual((await run()).slips, []);
  const older = read("counter.contract.d.ts").replace("count(): number", "count(): bigint").replace("reset(", "clear(");
  write("counter.contract.d.ts", older);
  write(
    "counter.squall.ts",
    `${IMPORT}import type { Counter } from "./counter.contract.js";
    const isFull = (it: Counter) => it.count() === 11n;
    const isEmpty = (it: Counter) => it.count() === 0 && it.reset();
    ${counterSuite("a", '"./counter.wasm"', `${SLIP} [counter].some(isFull); [counter].some(isEmpty);`).replace("deploy", "deploy<Counter>")}`,
  );
  assert.deepEqual(placesOf((await run()).slips), ["counter.squall.ts:3", "counter.squall.ts:9"]);
});

test("a line under @ts-expect-error is left alone, and only that line", async (t) => {
  const body = `// @ts-expect-error Meant.\n${SLIP}\n${SLIP.replace("cap", "other")}`;
  const { slips } = await typesProject(t, { "a.squall.ts": typesSuite(body) }).run();
  assert.deepEqual(placesOf(slips), [`a.squall.ts:${BODY_LINE + 2}`]);
});

test("each suite of a file answers for its own lines and its own handlers", async (t) => {
  const reset = 'handler("reset", { actors: world.actors("bob"), call: () => counter.reset() });';
  const asks = 'invariant("asks", ({ step }) => step?.handler !== "reset" || counter.count() === 0);';
  const { reports } = await typesProject(t, {
    "a.squall.ts": [
      `${IMPORT}const isReset = (step: import("squall-fuzz").LoggedStep) => step.handler === "reset";`,
      counterSuite("has it", '"./counter.wasm"', reset + asks),
      counterSuite("lacks it", '"./counter.wasm"', asks),
      counterSuite("never asks", '"./counter.wasm"'),
    ].join("\n"),
  }).run();
  const slips = reports.map(({ doubts }) => doubts.filter(({ kind }) => kind === "type_slip").length);
  assert.deepEqual(slips, [0, 1, 0]);
});

test("a function that only another suite uses is not checked against this one's contracts", async (t) => {
  const { reports } = await typesProject(t, {
    "a.squall.ts": `${IMPORT}import type { Observation, SuiteContext } from "squall-fuzz";
      const isDear = ({ step }: Observation) => step?.events.some(({ fields }) => fields.price === 7n);
      function prices({ world, invariant }: SuiteContext) {
        world.deploy("c", "./types.wasm");
        invariant("cheap", (it) => !isDear(it));
      }
      suite("prices", prices);
      ${counterSuite("counts", '"./counter.wasm"')}
      ${counterSuite("borrows it", '"./counter.wasm"', 'invariant("cheap", (it) => !isDear(it));')}`,
  }).run();
  assert.deepEqual(
    reports.map((report) => placesOf(slipsOf(report))),
    [[], [], ["a.squall.ts:3"]],
  );
});

test("lines that suites share may ask for what only some of their Wasm has", async (t) => {
  const { slips } = await typesProject(t, {
    "a.squall.ts": `${IMPORT}for (const name of ["counter", "types"]) suite(name, ({ world }) => {
      const c = world.deploy("c", \`./\${name}.wasm\`);
      const unused = () => {
        if (name === "counter") c.count();
        if (c.halve) return 1;
        if (name === "counter") c.incremnt();
      };
    });`,
  }).run();
  assert.deepEqual(placesOf(slips), ["a.squall.ts:7"]);
});

test("a client of a snapshot has its code's types, and one that a step makes there has none", async (t) => {
  const snapshot = tokenSnapshot("token/token_fixed.wasm");
  const { slips } = await typesProject(t, {
    "snapshot.json": snapshot.json(),
    "a.squall.ts": `${IMPORT}suite("a", ({ world }) => {
      world.load("./snapshot.json");
      const token = world.contract(world.entries().find(({ kind }) => kind === "instance").owner);
      const at = (address) => world.contract(address);
      at(token);
      const unused = ({ step }: import("squall-fuzz").Observation, other: string) => [
        token.supply() === 0,
        at(other).supply() === 0 || step.events[0].name === "Swapped" || step.events[0].fields.price,
      ];
    });`,
  }).run();
  assert.deepEqual(placesOf(slips), ["a.squall.ts:8"]);
});

test("a contract that is adopted has its code's types", async (t) => {
  const body = `const factory = world.deploy("factory", "./factory.wasm");
    factory.init({ pool_wasm_hash: world.upload("./pool.wasm") });
    const tokens = [usdc, world.asset("EURC")].map((token) => token.fund(alice, 10n ** 9n));
    const terms = { weights: [5_000_000n, 5_000_000n], balances: [10n ** 9n, 10n ** 9n], swap_fee: 30n };
    factory.new_c_pool({ salt: new Uint8Array(32), controller: alice, tokens, ...terms });
    const pool = world.adopt("pool", "./pool.wasm");
    const unused = () => [pool.get_swap_fee() === 30n, pool.get_swap_fee() === 30];`;
  const { slips } = await typesProject(t, {
    "a.squall.ts": typesSuite(body),
    "factory.wasm": built("bench/published/comet_factory.wasm"),
    "pool.wasm": built("bench/published/comet.wasm"),
  }).run();
  assert.deepEqual(placesOf(slips), [`a.squall.ts:${BODY_LINE + 6}`]);
});

test("after an upgrade, a client may give what the new code returns", async (t) => {
  // Both have a `name`: a number in the first and a string in the second.
  const body = 'const unused = () => [c.name() === "token", c.name() === 1n];';
  const { run, write } = typesProject(t, {
    "a.squall.ts": typesSuite(body),
    "new.wasm": built("examples/amm/comet.wasm"),
  });
  assert.equal((await run()).slips.length, 2);
  write("a.squall.ts", typesSuite(`world.upload("./new.wasm"); ${body}`));
  assert.match((await run()).slips.join("\n"), /^[^\n]*is a number or a string and `1n` is a bigint[^\n]*$/);
});

test("an event that was seen is no slip, whatever the spec says of its name", async (t) => {
  // With one of its fields renamed in the spec, `Filled` no longer fits, and goes by its first topic.
  const wasm = Buffer.from(built("test/contracts/types.wasm"));
  wasm.write("prize", wasm.lastIndexOf("price"));
  const body = `const order = { owner: alice, amount: 1n, side: 1 };
    handler("announce", { actors: alice, weight: 9, call: () => c.announce({ order }) });
    invariant("reads", ({ step }) => step?.events.filter(({ name }) => name === "filled").length !== 2);`;
  const { run, write } = typesProject(t, { "a.squall.ts": typesSuite(body) });
  assert.match((await run()).slips.join(), /named "filled".* Did you mean "Filled"\?/);
  write("types.wasm", wasm);
  assert.deepEqual((await run(["--workers", "2"])).slips, []);
});
