// Whatever goes wrong around a run: what it found is kept, no saved file is half written, and it never ends as held.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { parseRepro } from "../../engine/repro/parse.js";
import { built, labSuite, project, ROOT, startSquall } from "../support/project.js";

const ADDON = process.env.SQUALL_SANDBOX ?? join(ROOT, `dist/native/sandbox-${process.platform}-${process.arch}.node`);
const CAN_MOUNT = spawnSync("unshare", ["-rm", "mount", "-t", "tmpfs", "x", "/tmp"]).status === 0;

/** Once the file `strike` exists, the next step does `fault`. */
const suiteWith = (fault: string, limit = "5n") => `import fs from "node:fs";
import { createRequire } from "node:module";

process.env.SQUALL_WORKERS = "2";
${labSuite(`
  handler("add", { actors: users, call() { if (fs.existsSync("strike")) { ${fault} } lab.add({ amount: 1n }); } });
  invariant("small", () => lab.total() < ${limit});`)}`;

function place(t: TestContext, suite: string, more: Record<string, string> = {}) {
  const here = project(t, { "a.squall.ts": suite, ...more });
  const saved = () => readdirSync(here.folder).filter((name) => name.endsWith(".squall"));
  const wholeRepros = () => {
    for (const name of saved())
      assert.deepEqual([parseRepro(here.read(name)).problems, /steps: "\w+"\n$/.test(here.read(name))], [[], true]);
    return saved().length;
  };
  return { ...here, wholeRepros };
}

const ENDLESS = ["run", "--seed", "1", "--time", "10m", "--workers", "2", "--json", "run.json"];
const FAULTS = {
  "is killed": ['process.kill(process.pid, "SIGKILL");', /a worker died \(SIGKILL\)/],
  "panics in Rust": [
    `createRequire(import.meta.url)(${JSON.stringify(ADDON)}).panicOnPurpose();`,
    /on purpose[^]*a worker died \(SIGABRT\)/,
  ],
  "is killed in the middle of a line": [
    'fs.writeSync(5, \'{"source":\'); process.kill(process.pid, "SIGKILL");',
    /a worker (died|sent what is no message)/,
  ],
} as const;

for (const [what, [fault, message]] of Object.entries(FAULTS)) {
  test(`a worker that ${what} costs no finding`, async (t) => {
    const { start, write, report, wholeRepros } = place(t, suiteWith(fault));
    const command = start(...ENDLESS);
    await command.printed("✗");
    write("strike", "");
    const { status, stderr } = await command.finished;
    assert.match(stderr, message);
    assert.deepEqual(
      [status, report().findings.length, report().doubts[0].kind, wholeRepros()],
      [2, 1, "interrupted", 1],
    );
  });
}

test("a worker that dies before anything is found leaves no report that held", async (t) => {
  const { squall, report } = place(t, suiteWith(FAULTS["is killed"][0], "10n ** 9n"), { strike: "" });
  const { status, stdout } = await squall(...ENDLESS);
  assert.deepEqual([status, /held/.test(stdout), report().doubts[0].kind], [2, false, "run_error"]);
});

test("a suite cannot speak for its worker", async (t) => {
  const { squall } = place(t, suiteWith('process.send?.("ready"); process.send?.({ output: null });'), { strike: "" });
  assert.equal((await squall("run", "--seed", "1", "--cases", "20")).status, 1);
});

test("an engine that is killed has already saved what it printed", async (t) => {
  const { start, wholeRepros } = place(t, suiteWith(""));
  const command = start(...ENDLESS);
  await command.printed("✗");
  process.kill(command.pid, "SIGKILL");
  await command.finished;
  assert.equal(wholeRepros(), 1);
});

for (const [what, mark] of [
  ["repro", "squall 1"],
  ["report", "squall-run-v1"],
]) {
  test(`an engine that is killed while writing a ${what} leaves no half of one`, async (t) => {
    const dies = `const fs = require("node:fs"), write = fs.writeSync;
      fs.writeSync = (file, data, ...rest) => {
        if (file < 10 || !String(data).includes(${JSON.stringify(mark)})) return write(file, data, ...rest);
        write(file, String(data).slice(0, 40));
        process.kill(process.pid, "SIGKILL");
      };`;
    const { folder, read, wholeRepros } = place(t, suiteWith(""), { "dies.cjs": dies, "run.json": "the last run's" });
    const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "dies.cjs"))}` };
    const { status } = await startSquall(folder, ["run", "--seed", "1", "--cases", "20", "--json", "run.json"], env)
      .finished;
    assert.deepEqual([status, read("run.json"), wholeRepros()], [null, "the last run's", what === "repro" ? 0 : 1]);
  });
}

const MOUNTS = {
  "full disk": [
    "mount -t tmpfs -o size=256k x in && cp *.ts *.wasm in && { cat /dev/zero >in/filler; true; } 2>/dev/null",
    /no space left/,
  ],
  "read-only folder": ["mount -t tmpfs x in && cp *.ts *.wasm in && mount -o remount,ro in", /read-only file system/],
} as const;

for (const [what, [mount, cause]] of Object.entries(MOUNTS)) {
  test(
    `on a ${what} a finding is still printed and reported, and nothing is left there`,
    { skip: !CAN_MOUNT },
    async (t) => {
      const { folder, read, report } = place(t, suiteWith(""), { "in/.keep": "" });
      const through = [
        "unshare",
        "-rm",
        "sh",
        "-c",
        `${mount} && "$@"; status=$?; ls -A in >listing; exit $status`,
        "sh",
      ];
      const run = (...flags: string[]) =>
        startSquall(folder, ["run", "in", "--seed", "1", "--cases", "20", ...flags], {}, through).finished;
      const { status, stdout, stderr } = await run("--json", "run.json");
      assert.deepEqual([status, report().findings.length], [1, 1]);
      assert.match(stdout + stderr, /✗ invariant "small"[^]*could not be saved/);
      const unwritten = await run("--json", "in/run.json");
      for (const text of [stderr, unwritten.stderr]) assert.match(text, cause);
      assert.deepEqual([unwritten.status, read("listing").replace("filler\n", "")], [2, "a.squall.ts\nlab.wasm\n"]);
    },
  );
}

test("with stdout closed, the status, the report and the repro are as ever", async (t) => {
  for (const redirection of [">&-", "| true"]) {
    const { folder, report, wholeRepros } = place(t, suiteWith(""));
    const through = ["bash", "-o", "pipefail", "-c", `"$@" ${redirection}`, "bash"];
    const { status } = await startSquall(
      folder,
      ["run", "--seed", "1", "--cases", "20", "--json", "run.json"],
      {},
      through,
    ).finished;
    assert.deepEqual([status, report().findings.length, wholeRepros()], [1, 1, 1]);
  }
});

test("a run keeps to the Wasm that it began with, and stops if it would have to read another", async (t) => {
  const suite = (swapAt: string) => `import fs from "node:fs";
    import { suite } from "squall-fuzz";
    const swap = () => fs.copyFileSync("fixed.wasm", "token.wasm");
    suite("t", ({ world, handler, invariant }) => {
      const [alice] = world.actors("alice");
      const token = world.deploy("token", "./token.wasm", { admin: alice });
      token.mint({ to: alice, amount: 9n });
      token.approve({ from: alice, spender: alice, amount: 9n });
      ${swapAt === "set-up" ? "swap();" : ""}
      handler("move", { actors: alice, call: () => [swap(), token.transfer_from({ spender: alice, from: alice, to: alice, amount: 1n })] });
      invariant("small", () => token.balance({ id: alice }) === 9n);
    });`;
  const { squall, write } = place(t, suite("a step"));
  const run = () => {
    write("token.wasm", built("examples/token/token.wasm"));
    return squall("run", "--seed", "1", "--cases", "20", "--workers", "1");
  };
  write("fixed.wasm", built("examples/token/token_fixed.wasm"));
  assert.equal((await run()).status, 1);
  // The saved repro now has the worker set up again.
  write("a.squall.ts", suite("set-up"));
  const { status, stderr } = await run();
  assert.equal(status, 2);
  assert.match(stderr, /token.wasm changed during the run/);
});

test("the deepest call stack that the host allows is run, reported and read back, and one deeper is a finding", async (t) => {
  const suite = labSuite(`
    configure({ cases: 4, steps: 1, limits: { instructions: 2e9, memoryBytes: 2e9, footprintEntries: 2000, eventBytes: 1e6 } });
    const links = Array.from({ length: 120 }, (_, at) => world.deploy("link" + at, "./chain.wasm"));
    links.forEach((link, at) => links[at + 1] && link.link({ next: links[at + 1] }));
    const descend = (depth) => links[0].descend({ depth });
    let deepest = 120;
    while (!attempt(() => descend(deepest)).ok) deepest--;
    console.log("deepest", deepest);
    handler("deepest", { actors: admin, call: () => descend(deepest) });
    handler("deeper", { actors: admin, call: () => descend(deepest + 1) });
    handler("recurse", { actors: admin, call: () => links[0].recurse({ depth: 1e9 }) });
    ["deepest", "deeper", "recurse"].forEach((name) => sequence(name, [{ handler: name, actor: admin }]));
    invariant("small", ({ step }) => step?.handler !== "deepest");`);
  const { squall, write, report } = place(t, suite.replace("assert,", "attempt,").replace("watch,", "sequence,"));
  write("chain.wasm", built("test/contracts/chain.wasm"));
  const { status, stderr } = await squall(
    "run",
    "--seed",
    "1",
    "--workers",
    "1",
    "--json",
    "run.json",
    "--html",
    "run.html",
  );
  assert.equal(status, 1, stderr);
  // The host allows 100 frames, of which the transaction has one and the first link another.
  assert.match(stderr, /deepest 98\n/);
  assert.deepEqual(
    report().findings.map(({ violation }) => violation.source),
    ["small", "deeper", "recurse"],
  );
  assert.equal((await squall("report", "run.json", "--junit", "junit.xml")).status, 1);
});
