import assert from "node:assert/strict";
import { fork, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { run } from "../../engine/index.js";
import { labSuite, project, ROOT, startSquall, withoutTiming } from "../support/project.js";

process.env.SQUALL_WORKERS = "2";

const BUGGY = labSuite(`
  configure({ advance: advance.random(0, 20000), limits: { instructions: 20_000_000 } });
  handler("add", { actors: users, args: () => fc.record({ amount: amount(1n, 90n) }), call: (_, args) => lab.add(args) });
  handler("divide", { actors: users, args: () => fc.record({ divisor: fc.nat(40) }), call: (_, args) => lab.divide({ dividend: 1, ...args }) });
  handler("admin", { actors: [admin, ...users], call: () => lab.admin_add({ amount: BigInt(lab.roll() % 5n) }) });
  handler("spin", { actors: users, weight: 0.1, call: () => lab.spin() });
  invariant("small", () => lab.total() < 700n);
  invariant("positive", () => lab.total() >= 0n);
  watch("total", () => lab.total());`);

const QUIET = labSuite(`
  handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
  invariant("positive", () => lab.total() >= 0n);`);

test("one, two and four workers give identical reports apart from timing", async (t) => {
  const { folder } = project(t, { "buggy.squall.ts": BUGGY });
  const reportsOn = async (workers: number) =>
    (await run([folder, `${ROOT}examples/token`], { seed: 3, cases: 64, workers })).map(withoutTiming);
  const one = await reportsOn(1);
  assert.deepEqual(
    one.map((report) => report.findings.length),
    [3, 1, 0],
  );
  assert.deepEqual(await reportsOn(2), one);
  assert.deepEqual(await reportsOn(4), one);
});

test("SQUALL_WORKERS gives the number of workers, unless the flag does", async (t) => {
  const { folder, report } = project(t, { "quiet.squall.ts": QUIET });
  const runWith = (SQUALL_WORKERS: string, ...flags: string[]) =>
    startSquall(folder, ["run", "--cases", "1", "--json", "run.json", ...flags], { SQUALL_WORKERS }).finished;
  await runWith("3");
  assert.equal(report().timing.workers, 3);
  await runWith("3", "--workers", "1");
  assert.equal(report().timing.workers, 1);
  for (const wrong of ["two", "0"]) {
    const { status, stderr } = await runWith(wrong);
    assert.match(`${status} ${stderr}`, new RegExp(`^2 .*SQUALL_WORKERS is "${wrong}": expected`));
  }
});

test("a worker that has finished runs its suite's exit handlers, and one that never returns is ended", async (t) => {
  const suite = `import { writeFileSync } from "node:fs";
    process.on("exit", () => { writeFileSync("exited", "yes"); for (;;); });${QUIET}`;
  const { squall, read } = project(t, { "quiet.squall.ts": suite });
  assert.equal((await squall("run", "--cases", "2", "--workers", "1")).status, 0);
  assert.equal(read("exited"), "yes");
});

test("a whole report is the same with the sandbox's shortcuts off", async (t) => {
  const { folder } = project(t, { "buggy.squall.ts": BUGGY });
  const [[fast], [plain]] = await Promise.all(
    [true, false].map((shortcuts) => run(folder, { seed: 4, cases: 60, shortcuts })),
  );
  assert.deepEqual(withoutTiming(fast), withoutTiming(plain));
  assert.ok(fast.timing.read_cache.hits > 0 && plain.timing.read_cache.hits === 0);
});

test("--time keeps a whole prefix of cases, which the repeat command reproduces", async (t) => {
  const { squall, report } = project(t, { "buggy.squall.ts": BUGGY });
  await squall("run", "--time", "700ms", "--steps", "2..=9", "--no-save", "--json", "run.json");
  await squall(...report().repeat.slice(1), "--workers", "3", "--json", "again.json");
  assert.deepEqual(withoutTiming(report("again.json")), withoutTiming(report()));
});

test("Ctrl-C prints and writes what was found", async (t) => {
  const { start, report } = project(t, { "buggy.squall.ts": BUGGY });
  const command = start("run", "--time", "10m", "--seed", "1", "--json", "run.json");
  await command.printed("✗");
  process.kill(-command.pid, "SIGINT");
  const { status, stdout } = await command.finished;
  assert.equal(status, 1);
  assert.match(stdout, /the run was interrupted after \d+ cases[^]*Repeat with/);
  assert.equal(stdout.split("✗").length - 1, report().findings.length);
});

test("an interrupted run that found nothing is inconclusive", async (t) => {
  const { start, report } = project(t, { "quiet.squall.ts": QUIET });
  const command = start("run", "--time", "10m", "--json", "run.json");
  await command.printed("seed");
  process.kill(-command.pid, "SIGINT");
  assert.equal((await command.finished).status, 3);
  assert.deepEqual([report().outcome.status, report().invariants[0].status], ["inconclusive", "inconclusive"]);
});

test("Ctrl-C ends a handler that never returns, and keeps a finding that was still being shrunk", async (t) => {
  const stuckOnceShrinking = labSuite(`
    handler("add", {
      actors: users,
      args: () => fc.record({ n: fc.noBias(fc.integer({ min: 1, max: 1e9 })) }),
      call(_, { n }) { if (n === 1) { console.log("stuck"); for (;;); } lab.add({ amount: n }); },
    });
    invariant("zero", () => lab.total() === 0n);`);
  const { start, report } = project(t, { "stuck.squall.ts": stuckOnceShrinking });
  const command = start("run", "--seed", "1", "--timeout", "10m", "--json", "run.json");
  await command.printed("stuck\n");
  process.kill(-command.pid, "SIGINT");
  assert.equal((await command.finished).status, 1);
  assert.deepEqual([report().findings[0].log.steps.length, report().findings[0].shrinking.complete], [1, false]);
});

test("a stuck worker does not outlive a parent that is killed", async (t) => {
  const stuck = labSuite(
    `handler("h", { actors: users, call() { console.log("worker", process.pid, "stuck"); for (;;); } });`,
  );
  const command = project(t, { "stuck.squall.ts": stuck }).start("run", "--workers", "1", "--timeout", "10m");
  await command.printed("stuck\n");
  process.kill(command.pid, "SIGKILL");
  const worker = Number(/worker (\d+)/.exec((await command.finished).stderr)?.[1]);
  // A process that has ended and that nothing has reaped is a zombie.
  const isRunning = () =>
    /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(worker)], { encoding: "utf8" }).stdout.trim());
  for (let waited = 0; isRunning() && waited < 30_000; waited += 100) await sleep(100);
  const outlived = isRunning();
  if (outlived) process.kill(worker, "SIGKILL");
  assert.ok(worker > 0 && !outlived);
});

test("a worker ends even if its parent was gone before its watchdog started", async () => {
  const formerParent = String(spawnSync(process.execPath, ["--version"]).pid);
  const worker = fork(`${ROOT}dist/lib/worker.js`, [formerParent], {
    execArgv: [],
    timeout: 30_000,
    killSignal: "SIGHUP",
  });
  assert.deepEqual(await once(worker, "exit"), [null, "SIGKILL"]);
});
