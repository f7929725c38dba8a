// Which files a run takes in, and what it says of the rest.
import assert from "node:assert/strict";
import { chmodSync, linkSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import type { Report } from "../../engine/index.js";
import { built, labSuite, project, startSquall } from "../support/project.js";

/** Its cases are too short to break it. */
const suite = (name = "lab", wasm = "./lab.wasm") =>
  labSuite(
    `configure({ cases: 2, steps: 1 });
    handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    invariant("small", () => lab.total() < 2n);`,
    name,
  ).replace("./lab.wasm", wasm);
const repro = (from: string, name = "lab", more = "") =>
  `squall 1\nsuite "${name}" from "${from}"\n${more}alice add()\nalice add()\nfound violation small\n`;

function running(t: TestContext, files: Record<string, string | Uint8Array>) {
  const user = project(t, files);
  async function run(args: string[] = [], from = "", through: string[] = []) {
    const flags = ["run", ...args, "--no-save", "--json", join(user.folder, "run.json")];
    const ran = await startSquall(join(user.folder, from), flags, {}, through).finished;
    const reports = [JSON.parse(user.read("run.json")) as Report].flat();
    const replays = reports.flatMap((it) => it.replays.map(({ file, status }) => `${it.suite}: ${file} ${status}`));
    return { ...ran, reports, replays };
  }
  return { ...user, run, path: (name: string) => join(user.folder, name) };
}

test("a suite's repros are replayed wherever they lie in the project, and however they reach it", async (t) => {
  const { run, path } = running(t, {
    ".git/HEAD": "",
    "fuzz/lab.squall.ts": suite("lab", "../lab.wasm"),
    "fuzz/UPPER.SQUALL": repro("./lab.squall.ts"),
    "fuzz/.hidden/a.squall": repro("../lab.squall.ts"),
    "repros/deep/b.squall": repro("..\\\\..\\\\fuzz\\\\lab.squall.ts"),
    "linked.squall": repro("./link/lab.squall.ts"),
    "cased.squall": repro("./fuzz/LAB.ts"),
    "node_modules/c.squall": repro("../fuzz/lab.squall.ts"),
    "other/lab.squall.ts": suite("lab", "../lab.wasm"),
    "other/d.squall": repro("./lab.squall.ts"),
    "other/lost.squall": repro("./gone.squall.ts", "gone"),
  });
  symlinkSync(path("fuzz"), path("link"));
  symlinkSync(path("repros"), path("repros/deep/loop"));
  // A second name for one file, as a disk that ignores case has.
  linkSync(path("fuzz/lab.squall.ts"), path("fuzz/LAB.ts"));
  const { replays } = await run(["lab.squall.ts"], "fuzz");
  assert.deepEqual(
    replays,
    ["../cased.squall", ".hidden/a.squall", "UPPER.SQUALL", "../linked.squall", "../repros/deep/b.squall"].map(
      (file) => `lab: ${file} violated`,
    ),
  );
});

test("a repro that cannot be placed is named, and the run does not hold", async (t) => {
  const { run, write } = running(t, {
    "a/lab.squall.ts": suite("lab", "../lab.wasm"),
    "b/two.squall.ts": suite("two", "../lab.wasm"),
    "old/gone.squall": repro("./gone.squall.ts", "gone"),
    "old/moved.squall": repro("./two.squall.ts", "two").replace("alice add()\n", ""),
    "old/wide.squall": Buffer.from("\ufeffsquall 1", "utf16le"),
  });
  const { status, replays, stdout } = await run();
  assert.deepEqual(
    [status, replays],
    [3, ["lab: old/gone.squall stale", "lab: old/wide.squall stale", "two: old/moved.squall stale"]],
  );
  assert.match(stdout, /there is no old\/two.squall.ts. If its suite has moved, write: from "..\/b\/two.squall.ts"/);

  write("a/foreign.squall", repro("../b/two.squall.ts", "two"));
  const partial = await run(["a"]);
  assert.deepEqual([partial.status, partial.replays], [3, ["lab: a/foreign.squall stale"]]);
  assert.match(partial.stdout, /it is for b\/two.squall.ts, which is not part of this run, and is still violated/);
  assert.equal((await run(["a/lab.squall.ts"])).status, 0);
});

test("a repro of a bare Wasm goes to the suites that deploy it, and keeps its own set-up", async (t) => {
  const token = labSuite(
    `configure({ cases: 2 });
    const coin = world.deploy("coin", "./token.wasm", { admin });
    handler("mint", { actors: admin, call: () => coin.mint({ to: admin, amount: 1n }) });
    invariant("any", () => coin.supply() >= 0n);`,
    "mine",
  );
  const { run, write, squall } = running(t, { "token.wasm": built("examples/token/token.wasm") });
  assert.equal((await squall("run", "token.wasm", "--seed", "1", "--cases", "50")).status, 1);
  write("a.squall.ts", token);
  write("lab.squall.ts", suite());
  const { reports } = await run();
  assert.deepEqual(
    reports.map(({ outcome }) => outcome.status),
    ["violated", "held"],
  );
  assert.match((await squall("replay", "run.json")).stdout, /^violated/);
  assert.match((await squall("export", "run.json", "--out", "a.rs")).stderr, /Export that file instead/);
  write("token.wasm", built("examples/token/token_fixed.wasm"));
  const fixed = await run();
  assert.equal(fixed.status, 0, fixed.stdout);
  assert.match(fixed.replays[0], /^mine: token\..* fixed$/);
});

test("settings that differ from the run's are shown, and what only mocked auth shows fails no other run", async (t) => {
  const guarded = labSuite(`configure({ cases: 2, steps: 1 });
    const token = world.deploy("token", "./token.wasm", { admin });
    handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    handler("mint", { actors: users, expect: "refused", call: (to) => token.mint({ to, amount: 1n }) });
    invariant("small", () => lab.total() < 2n);`);
  const { run, write, squall } = running(t, {
    "lab.squall.ts": guarded,
    "token.wasm": built("examples/token/token.wasm"),
  });
  write(
    "a.squall",
    'squall 1\nsuite "lab" from "./lab.squall.ts"\nwith auth: mock\nalice mint()\nfound violation mint',
  );
  assert.match((await squall("replay")).stdout, /^violated[^]*played with auth: mock/);
  assert.deepEqual((await run(["--auth", "mock"])).replays, ["lab: a.squall violated"]);
  write("b.squall", repro("./lab.squall.ts", "lab", "with auth: mock\n"));
  write("c.squall", repro("./lab.squall.ts", "lab", "with auth: real, ttl: testnet\n"));
  write("d.squall", repro("./lab.squall.ts", "lab", "with auth: strict, ttl: mainnet\n"));
  assert.deepEqual(
    (await run()).reports[0].replays.map(({ status, differences = [] }) => [status, ...differences]),
    [
      ["passed", "found with auth: mock. It is not violated with this run's auth: strict"],
      ["violated", "found with auth: mock. It is also violated with this run's auth: strict"],
      [
        "violated",
        "played with auth: real, where this run has strict",
        "played with ttl: testnet, where this run has mainnet",
      ],
      ["violated"],
    ],
  );
});

test("a suite file of any ending is run or named", async (t) => {
  const endings = ["squall.cjs", "squall.cts", "squall.js", "squall.mjs", "squall.mts", "SQUALL.TS"];
  const { run, write } = running(t, {
    ...Object.fromEntries(endings.map((ending, at) => [`${at}.${ending}`, suite(ending)])),
    "0.squall.d.ts": "",
    "._0.squall.ts": "",
    ".old/a.squall.ts": "",
    "target/b.squall.ts": "",
  });
  const { status, reports, stdout } = await run();
  assert.deepEqual([status, reports.map((it) => it.suite)], [0, endings]);
  assert.match(stdout, /Passed over\n.*\n +\.old\/a.squall.ts +it is hidden.*\n +target\/b.squall.ts .*\n\n/);
  write("only/a.squall.ts", suite("a", "../lab.wasm"));
  write("only/b.squall.tsx", "");
  const named = await run(["only"]);
  assert.deepEqual([named.status, named.reports[0].doubts.map(({ source }) => source)], [3, ["only/b.squall.tsx"]]);
});

test("a folder that cannot be read is a doubt where the run was to look, and is named elsewhere", async (t) => {
  const { run, path, folder } = running(t, { "lab.squall.ts": suite() });
  // Root reads any folder, unless the command gives up that power.
  const through = process.getuid?.() === 0 ? ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] : [];
  mkdirSync(path("locked"), 0o000);
  try {
    const whole = await run([], "", through);
    assert.deepEqual([whole.status, whole.reports[0].invariants[0].status], [3, "inconclusive"]);
    assert.match(whole.stdout, /the folder locked cannot be read: permission denied/);
    const one = await run(["lab.squall.ts"], "", through);
    assert.match(`${one.status} ${one.stdout}`, /^0 [^]*locked +it cannot be searched for repros/);
    const replayed = await startSquall(folder, ["replay"], {}, through).finished;
    assert.match(`${replayed.status} ${replayed.stderr}`, /^3 .*the folder locked cannot be read/);
  } finally {
    chmodSync(path("locked"), 0o700);
  }
});
