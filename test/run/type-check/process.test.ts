// The checker's process and its cache.
import assert from "node:assert/strict";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { withoutTiming } from "../../support/project.js";
import { checkWithoutSearch, slipsOf, typesProject, typesSuite } from "./support.js";

const SLIP = 'invariant("cap", () => counter.count() !== LIMIT);';
const FILES = {
  "a.squall.ts": `import { LIMIT } from "./limit"; ${typesSuite(SLIP)}`,
  "limit.ts": "export const LIMIT = 1000n;",
};

/** An environment in which the checker's process runs `code` first. */
function withChecker({ folder, write }: ReturnType<typeof typesProject>, code: string) {
  write("hook.cjs", `if (process.argv[1]?.endsWith("type-checker.js")) { ${code} }`);
  return { NODE_OPTIONS: `--require ${JSON.stringify(join(folder, "hook.cjs"))}` };
}
const DIES = "process.exit(7)";
const WAITS = "Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
const HANGS = `require("fs").writeFileSync("checker.pid", String(process.pid)); ${WAITS}`;

const resultsIn = (cache: string) =>
  readdirSync(cache)
    .filter((name) => !name.startsWith("bytecode"))
    .map((name) => join(cache, name));

async function warmed(t: TestContext) {
  const project = typesProject(t, FILES);
  const cold = await project.run();
  assert.equal(cold.slips.length, 1);
  /** With a checker that dies, only the cache can give the slip. */
  const isCached = async () => (await project.run([], withChecker(project, DIES))).slips.join() === cold.slips.join();
  return { ...project, cold, isCached, project };
}

test("a second run needs no checker, and gives the same report on any number of workers", async (t) => {
  const { project, cold } = await warmed(t);
  const warm = await project.run(["--workers", "2"], withChecker(project, DIES));
  assert.deepEqual(warm.reports.map(withoutTiming), cold.reports.map(withoutTiming));
});

test("a result lasts only while the suite, its helpers and its Wasm's types are the same", async (t) => {
  const { write, run, isCached, folder } = await warmed(t);
  write("limit.ts", "export const LIMIT = 1000;");
  assert.equal((await run()).status, 0);
  // The loader prefers this one, and no file that was read before has changed.
  write("limit.js", FILES["limit.ts"]);
  assert.equal((await run()).slips.length, 1);
  assert.ok(await isCached());
  write("a.squall.ts", `${FILES["a.squall.ts"]}// Edited.`);
  assert.ok(!(await isCached()));
  write("a.squall.ts", FILES["a.squall.ts"]);
  write("types.wasm", readFileSync(join(folder, "counter.wasm")));
  assert.ok(!(await isCached()));
});

test("an entry that is damaged, or that others could have written, is not believed", async (t) => {
  const { cache, run, cold, isCached } = await warmed(t);
  const [entry] = resultsIn(cache);
  if (process.platform !== "win32") {
    for (const [path, mode] of [
      [entry, 0o600],
      [cache, 0o700],
    ] as const) {
      chmodSync(path, mode | 0o022);
      assert.ok(!(await isCached()), path);
      chmodSync(path, mode);
    }
  }
  assert.ok(await isCached());
  writeFileSync(entry, readFileSync(entry, "latin1").replace(/"slips":\[.*?\}\]/, '"slips":[]'), "latin1");
  for (const name of readdirSync(cache)) if (name.startsWith("bytecode")) writeFileSync(join(cache, name), "junk");
  assert.deepEqual((await run()).slips, cold.slips);
  assert.ok(await isCached());
});

test("a cache that cannot be written changes nothing", async (t) => {
  const { run } = typesProject(t, { ...FILES, cache: "a file, where a folder should be" });
  assert.equal((await run()).slips.length, 1);
});

test("a checker that dies is an error of the run, and leaves nothing in the cache", async (t) => {
  const project = typesProject(t, { "a.squall.ts": typesSuite("") });
  const { status, slips } = await project.run([], withChecker(project, DIES));
  assert.equal(status, 2);
  assert.match(slips.join(), /^a.squall.ts:2: the suite's types could not be checked.* died \(status 7\)$/);
  assert.ok(!existsSync(project.cache));
  assert.equal((await project.run()).status, 0);
});

test("a checker that does not finish is stopped, and is a doubt", async (t) => {
  const project = typesProject(t, {
    "a.squall.ts": typesSuite('configure({ timeout: "1s" });').replace("sequence }", "configure }"),
  });
  const before = process.env;
  t.after(() => (process.env = before));
  process.env = { ...before, XDG_CACHE_HOME: project.folder, ...withChecker(project, WAITS) };
  const [report] = await checkWithoutSearch([join(project.folder, "a.squall.ts")], 1);
  assert.equal(report.outcome.status, "inconclusive");
  assert.match(slipsOf(report).join(), /had not finished 1 s after the search/);
});

test("a run with a finding does not wait for the checker, and reports the same with its result at hand", async (t) => {
  const body = `${SLIP} invariant("small", () => counter.count() === 0 || !process.env.BREAK);`;
  const project = typesProject(t, { ...FILES, "a.squall.ts": `import { LIMIT } from "./limit"; ${typesSuite(body)}` });
  const broken = { BREAK: "1" };
  const cold = await project.run([], { ...broken, ...withChecker(project, HANGS) });
  assert.equal(cold.status, 1);
  assert.equal((await project.run()).slips.length, 1);
  assert.deepEqual((await project.run([], broken)).reports.map(withoutTiming), cold.reports.map(withoutTiming));
});

test(
  "Ctrl-C ends a run that waits for the checker, which then has not held",
  { skip: process.platform === "win32" },
  async (t) => {
    const project = typesProject(t, { "a.squall.ts": typesSuite("") });
    const { pid, finished } = project.start([], withChecker(project, `process.on("SIGINT", () => {}); ${HANGS}`));
    const pidFile = join(project.folder, "checker.pid");
    while (!existsSync(pidFile) || project.read("checker.pid") === "")
      assert.equal(await Promise.race([finished, sleep(50)]), undefined);
    process.kill(-pid, "SIGINT");
    assert.notEqual((await finished).status, 0);
    assert.deepEqual(
      project
        .report()
        .doubts.filter(({ kind }) => ["interrupted", "run_error"].includes(kind))
        .map(({ kind }) => kind),
      ["interrupted"],
    );
    assert.throws(() => process.kill(Number(project.read("checker.pid")), 0), /ESRCH/);
  },
);

test("a Wasm file with no suite starts no checker", async (t) => {
  const project = typesProject(t, {});
  assert.deepEqual((await project.run(["counter.wasm"], withChecker(project, DIES))).slips, []);
});

test("merged shards keep the doubt once, and no invariant has held", async (t) => {
  const { run, squall, folder, report } = typesProject(t, FILES);
  for (const shard of ["1", "2"]) {
    await run(["--shard", `${shard}/2`]);
    cpSync(join(folder, "run.json"), join(folder, `${shard}.json`));
  }
  rmSync(join(folder, "run.json"));
  assert.equal((await squall("merge", "1.json", "2.json", "--json", "run.json")).status, 3);
  assert.equal(slipsOf(report()).length, 1);
  assert.ok(report().invariants.every(({ status }) => status === "inconclusive"));
});
