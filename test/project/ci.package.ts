// The action and the recipes in examples/ci, on the tarball.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { holding } from "../support/outputs.js";
import { built, labSuite, project, ROOT } from "../support/project.js";
import { playAction, shell } from "../support/runner.js";

const withLimit = (most: bigint, name?: string) =>
  labSuite(
    `handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
  invariant("small", () => lab.total() < ${most}n);
  console.log("::error::from the suite");`,
    name,
  );

test("the action annotates the invariant, writes a summary, uploads the page and keeps the corpus", async (t) => {
  const { folder, read, report } = project(t, {
    "my suites/a.squall.ts": withLimit(5n, "<b>$(lab)"),
    "my suites/lab.wasm": built("test/contracts/lab.wasm"),
  });
  const inputs = { args: `--suite '<b>$(lab)' --cases 20`, "working-directory": "my suites" };
  const { status, log, commands, summary } = await playAction(folder, inputs);
  assert.equal(status, 1, log);
  assert.equal(commands.length, 1, log);
  assert.match(commands[0], /^::error title=<b>\$\(lab\)%3A small,file=my suites\/a.squall.ts,line=6::/);
  assert.match(summary, /^<h3>violated: <code>&lt;b>\$\(lab\)<\/code>/);
  assert.match(read("artifacts/squall-report/report.html"), /small/);
  assert.equal(report("artifacts/squall-report/report.json").guidance?.corpus, undefined);

  await playAction(folder, inputs);
  assert.ok(report("artifacts/squall-report/report.json").guidance?.corpus);
});

test("the action fails on a usage error, in a shard too", async (t) => {
  const { folder } = project(t, { "a.squall.ts": withLimit(100n) });
  const faults: Record<string, string>[] = [{ args: "--caess 3", shard: "1/2" }, { merge: "yes" }, { merge: "true" }];
  for (const inputs of faults) assert.equal((await playAction(folder, inputs)).status, 2, JSON.stringify(inputs));
});

test("the action's fail-on makes a warning fail the job", async (t) => {
  const warns = 'invariant("fees", () => { throw new Concern("add", "high", { warning: true }); });';
  const { folder } = project(t, { "a.squall.ts": holding("a", warns).replace("assert,", "Concern,") });
  const { status, commands } = await playAction(folder, { "fail-on": "warning" });
  assert.equal(status, 1);
  assert.match(commands[0], /^::error title=a%3A fees/);
});

test("the matrix recipe holds with all its shards, and fails without one", async (t) => {
  const { folder, report } = project(t, { "a.squall.ts": withLimit(100n) });
  type Job = { strategy: { matrix: { shard: number[] } }; steps: { with: Record<string, unknown> }[] };
  const { jobs } = parse(built("examples/ci/github-matrix.yml").toString()) as { jobs: Record<string, Job> };
  const play = ({ steps }: Job, shard = 0) =>
    playAction(
      folder,
      Object.fromEntries(
        Object.entries(steps[steps.length - 1].with).map(([name, value]) => [
          name,
          String(value).replace("${{ matrix.shard }}", String(shard)).replace("2000", "20"),
        ]),
      ),
    );
  for (const { status, log } of await Promise.all(jobs.shard.strategy.matrix.shard.map((it) => play(jobs.shard, it))))
    assert.equal(status, 0, log);
  assert.deepEqual(
    [(await play(jobs.verdict)).status, report("artifacts/squall-report/report.json").cases_run],
    [0, 20],
  );

  rmSync(join(folder, "artifacts/squall-shard-3-4"), { recursive: true });
  const { status, commands } = await play(jobs.verdict);
  assert.equal(status, 3);
  assert.match(commands[0], /^::error .*no report from shard 3 of 4/);
});

test("the Kubernetes recipe's shards complete, and its merge gives the verdict once", async (t) => {
  const { folder, report } = project(t, { "a.squall.ts": withLimit(5n), "package.json": "{}" });
  type Spec = { completions: number; template: { spec: { containers: { command: string[] }[] } } };
  const [shards, merge] = ["shards", "merge"].map(
    (name) => (parse(built(`examples/ci/kubernetes-${name}.yml`).toString()) as { spec: Spec }).spec,
  );
  const pod = ({ template }: Spec, index = 0) =>
    shell('sh -c "$SCRIPT"', folder, {
      SCRIPT: template.spec.containers[0].command[2].replace("2000", "20"),
      JOB_COMPLETION_INDEX: String(index),
    });
  await shell('npm install --no-audit "$TARBALL"', folder, { TARBALL: join(ROOT, "build/squall-fuzz.tgz") });
  for (const { status, log } of await Promise.all(
    Array.from({ length: shards.completions }, (_, at) => pod(shards, at)),
  ))
    assert.equal(status, 0, log);
  assert.equal((await pod(merge)).status, 1);
  const { findings, merged } = report("report.json");
  assert.deepEqual([findings.length, merged?.shards.length], [1, 4]);

  await pod(shards, 0);
  assert.match((await pod(merge)).log, /no report from shards 2, 3, 4 of 4/);
});
