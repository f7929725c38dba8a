import assert from "node:assert/strict";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { CorpusShelf } from "../../../engine/run/corpus-shelf.js";
import { attempt, fc, type SuiteContext } from "../../../engine/index.js";
import { fuzz } from "../../support/in-process.js";
import { built, labSuite, project, withoutTiming } from "../../support/project.js";

const MAZE = built("test/contracts/maze.wasm");

const mazeSuite = (body: string) => `import { suite, fc, advance } from "squall-fuzz";
suite("maze", ({ world, handler, invariant, configure }) => {
  configure({ steps: [1, 10] });
  const [maze, actors] = [world.deploy("maze", "./maze.wasm"), world.actors("alice")];
  ${body}
});`;

const turning = (ways = "0, 1, 2, 3, 4, 5", name = "turn") =>
  mazeSuite(`
  handler("${name}", { actors, args: () => fc.record({ way: fc.constantFrom(${ways}) }), call: (_, args) => maze.turn(args) });
  invariant("lost", ({ step }) => step?.outcome.value !== 7);`);

const STROLL = mazeSuite(`
  maze.store({ key: 5n });
  handler("pit", { actors, call: () => maze.pit({ fall: false }) });
  invariant("coded", () => maze.code() === 5n);`);

function maze(t: TestContext, suite: string, wasm: Uint8Array = MAZE) {
  const it = project(t, { "maze.squall.ts": suite, "maze.wasm": wasm });
  const run = (...args: string[]) => it.squall("run", "--seed", "1", "--no-save", "--json", "run.json", ...args);
  return { ...it, run };
}

function replacing(from: string, to: string) {
  const wasm = Buffer.from(MAZE);
  wasm.write(to, wasm.indexOf(from));
  return wasm;
}

const lineOf = (text: string) =>
  built("test/contracts/maze/lib.rs")
    .toString()
    .split("\n")
    .findIndex((line) => line.includes(text)) + 1;

test("coverage has the functions that set-up, handlers and invariants called, and their Rust lines", async (t) => {
  const { run, report, read, squall } = maze(t, STROLL);
  const { status, stdout, stderr } = await run("--cases", "20", "--lcov", "lcov.info");
  // Its one handler changes nothing.
  assert.deepEqual([status, stderr], [3, ""]);
  const [{ functions, sources, reached, blocks }] = report().coverage ?? [];
  assert.deepEqual(functions.flatMap((it) => (it.reached > 0 ? it.name : [])).sort(), ["code", "pit", "store"]);
  assert.ok(functions.every((it) => it.reached < it.blocks) && reached < blocks);
  assert.match(
    stdout,
    /maze\.wasm: \d+ of \d+ blocks reached[^]*pit \d+\/\d+[^]*never called: .*sum[^]*no handler calls: store, turn/,
  );
  assert.match(stdout, /^ {2}guards seen to refuse: pit 0\/1$/m);

  assert.equal(sources.length, 1);
  assert.match(sources[0].file, /test\/contracts\/maze\/lib\.rs$/);
  const hits = new Map(sources[0].lines);
  const lines = ["set(&CODE", "remove(&DEPTH)", "set(&DEPTH", "/// A wrong turn"].map(lineOf);
  assert.deepEqual(
    lines.map((line) => hits.get(line)),
    [1, 0, 0, undefined],
  );
  assert.match(
    read("lcov.info"),
    new RegExp(`^SF:.*lib\\.rs\n[^]*DA:${lines[0]},1\n[^]*DA:${lines[1]},0\n[^]*LH:\\d+\nend_of_record\n$`),
  );
  await squall("report", "run.json", "--lcov", "again.info");
  assert.equal(read("again.info"), read("lcov.info"));
});

/** The guards of each function that has any, after a run in which each of these is called with each number. */
function guardsAfter(numbers: Record<string, number[]>, more?: (context: SuiteContext) => void) {
  const { coverage } = fuzz((context) => {
    const gate = context.world.deploy("gate", "gate.wasm");
    const actors = context.world.actors("alice");
    for (const [name, values] of Object.entries(numbers)) {
      const args = () => fc.record({ n: fc.constantFrom(...values) });
      context.handler(name, { actors, args, call: (_, args) => gate[name](args) });
    }
    more?.(context);
  });
  return coverage[0].functions
    .flatMap(({ name, guards }) => (guards?.branches === 0 ? [] : `${name} ${guards?.reached}/${guards?.branches}`))
    .sort();
}

test("guards are the branches into an error or a panic, and neither checks of types nor early successes", () => {
  const accepted = { returns: [500], passes_up: [500], raises: [500], panics: [500], chooses: [0, 1, 3, 4] };
  assert.deepEqual(guardsAfter(accepted), ["chooses 0/2", "panics 0/1", "passes_up 0/2", "raises 0/1", "returns 0/3"]);
  const refused = { returns: [1, 13, 5000], passes_up: [1, 5000], raises: [1], panics: [1], chooses: [2, 9] };
  assert.deepEqual(guardsAfter(refused), ["chooses 2/2", "panics 1/1", "passes_up 2/2", "raises 1/1", "returns 3/3"]);
});

test("guards that share an exit count apart, and a quiet probe takes none", () => {
  const guards = guardsAfter({ returns: [13, 500], passes_up: [5000], chooses: [2] }, ({ world }) => {
    world.probe({ signers: [], quiet: true }, () =>
      attempt(() => world.contract(world.address("gate")).raises({ n: 1 })),
    );
  });
  assert.deepEqual(guards, ["chooses 1/2", "panics 0/1", "passes_up 1/2", "raises 0/1", "returns 1/3"]);
});

test("the token's guards are those of its source", () => {
  const { coverage } = fuzz(({ world }) => {
    world.deploy("token", "../../examples/token/token.wasm", { admin: world.actors("admin")[0] });
  });
  const branches = Object.fromEntries(coverage[0].functions.map(({ name, guards }) => [name, guards?.branches]));
  const reads = { __constructor: 0, allowance: 0, balance: 0, supply: 0 };
  assert.deepEqual(branches, { ...reads, approve: 1, burn: 4, mint: 4, transfer: 4, transfer_from: 6 });
});

test("a result that is passed up through memory adds no guard", () => {
  const { coverage } = fuzz(({ world }) => void world.upload("../../bench/bugs/wasm/job_escrow_fixed.wasm"));
  const branchesOf = (name: string) => coverage[0].functions.find((it) => it.name === name)?.guards?.branches;
  assert.deepEqual(["deliver", "cancel", "rule"].map(branchesOf), [2, 3, 3]);
});

test("--lcov says why it has no lines, and leaves the exit status to the verdict", async (t) => {
  const plain = project(t, {
    "lab.squall.ts": labSuite(
      `handler("add", { actors: users, expect: "success", call: () => lab.add({ amount: 1n }) });`,
    ),
  });
  const stripped = await plain.squall("run", "--cases", "4", "--lcov", "lcov.info");
  assert.equal(stripped.status, 0);
  assert.match(stripped.stderr, /lcov\.info is empty: no Wasm has debug information/);

  const damaged = await maze(t, STROLL, replacing(".debug_abbrev", ".debug_abbrex")).run("--cases", "4", "--lcov", "a");
  assert.equal(damaged.status, 3);
  assert.match(damaged.stderr, /the debug information of maze\.wasm cannot be read/);
});

test("--no-guide measures nothing, and is in the repeat command", async (t) => {
  const { run, report } = maze(t, STROLL);
  assert.match((await run("--no-guide", "--cases", "4", "--lcov", "a")).stderr, /only a guided search/);
  const { coverage, guidance, repeat } = report();
  assert.deepEqual([coverage, guidance, repeat.at(-1)], [undefined, undefined, "--no-guide"]);
  const { status, stderr } = await run("--no-guide", "--corpus", "corpus");
  assert.deepEqual([status, /a corpus is for guidance/.test(stderr)], [2, true]);
});

test("a Wasm that cannot be instrumented still runs, and the report says so", async (t) => {
  const suite = mazeSuite(
    `handler("pit", { actors, args: () => fc.record({ fall: fc.boolean() }), call: (_, args) => maze.pit(args) });`,
  );
  const { run, report } = maze(t, suite, replacing("\x06memory", "\x06memoir"));
  const { status, stdout } = await run("--cases", "30");
  assert.equal(status, 1);
  assert.match(stdout, /maze\.wasm ran unguided, and has no coverage: it exports no memory/);
  assert.deepEqual([report().findings[0].violation.kind, report().coverage?.[0].functions], ["panic", []]);
});

test("a stored corpus finds at once what took long, and the repeat command repeats that on any workers", async (t) => {
  const { run, report, squall, folder } = maze(t, turning());
  assert.equal((await run("--cases", "60")).status, 0);
  assert.equal(existsSync(join(folder, "corpus")), false);
  assert.equal((await run("--cases", "1000", "--corpus", "corpus")).status, 1);
  assert.equal(report().guidance?.corpus, undefined);

  assert.equal((await run("--cases", "60", "--corpus", "corpus", "--workers", "1")).status, 1);
  const warm = report();
  assert.match(warm.guidance?.corpus?.hash ?? "", /^[0-9a-f]{64}$/);
  await squall(...warm.repeat.slice(1), "--workers", "3", "--json", "again.json");
  assert.deepEqual(withoutTiming(report("again.json")), withoutTiming(warm));
  assert.equal(readdirSync(join(folder, "corpus")).length, 2);
  assert.equal((await squall("replay")).status, 1);
});

test("a corpus from before the suite or the Wasm changed gives only steps that the suite has now", async (t) => {
  const { run, write, report } = maze(t, turning());
  assert.equal((await run("--cases", "1000", "--corpus", "corpus")).status, 1);
  write("maze.wasm", replacing("no way out", "no way in!"));
  assert.equal((await run("--cases", "60", "--corpus", "corpus")).status, 1);
  for (const suite of [turning("0, 1, 2, 3, 4"), turning(undefined, "renamed")]) {
    write("maze.squall.ts", suite);
    assert.equal((await run("--cases", "30", "--corpus", "corpus")).status, 0);
    assert.ok(report().guidance?.corpus?.sequences);
  }
});

test("a damaged corpus is an error that names the file and the place", async (t) => {
  const { run, write, read, folder } = maze(t, turning());
  await run("--cases", "30", "--corpus", "corpus");
  const file = `corpus/${readdirSync(join(folder, "corpus"))[0]}`;
  const good = read(file);
  for (const [text, fault] of [
    [good.slice(0, -20), "is not valid JSON"],
    [good.replace('"args":[', '"args":[0.5,'), "is a damaged corpus: at sequences.0.0.args.0"],
    [good.replace("corpus-v1", "corpus-v2"), "has the newer format"],
  ]) {
    write(file, text);
    const { status, stderr } = await run("--corpus", "corpus");
    assert.equal(status, 2);
    assert.ok(stderr.includes(`${file} ${fault}`), stderr);
  }
  assert.match((await run("--corpus", "gone.json")).stderr, /gone\.json cannot be read/);
  assert.match((await run("--corpus", "maze.wasm")).stderr, /maze\.wasm.* cannot be written/);
});

test("a corpus is bounded in files, sequences and bytes, and leaves other files alone", (t) => {
  const folder = join(project(t, { "corpus/notes.json": "{}" }).folder, "corpus");
  const shelfOfARun = () => new CorpusShelf(folder, { file: "a.squall.ts", suite: "a" });
  const shelf = shelfOfARun();
  const scripts = (count: number, choices: number) =>
    Array.from({ length: count }, (_, id) => [
      { handler: "h", actor: "a", bias: 2, gap: [id], args: Array<bigint>(choices).fill(-(10n ** 30n)) },
    ]);
  for (let run = 0; run < 12; run++) shelfOfARun().write(scripts(1000, 1));
  assert.deepEqual(shelf.read()?.scripts, scripts(256, 1));
  shelf.write(scripts(200, 1000));
  const names = readdirSync(folder);
  assert.deepEqual([names.length, names.includes("notes.json")], [9, true]);
  assert.ok(names.every((name) => statSync(join(folder, name)).size < 1.01 * 2 ** 20));
  assert.equal(shelf.read()?.scripts.length, 29);
});
