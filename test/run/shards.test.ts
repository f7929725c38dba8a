import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { merge, type Report, run } from "../../engine/index.js";
import { labSuite, project, withoutTiming } from "../support/project.js";

const ADD = `handler("add", { actors: users, args: () => fc.record({ amount: amount(1n, 90n) }), call: (_, args) => lab.add(args) });`;
const BUGGY = labSuite(`${ADD}
  invariant("small", () => lab.total() < 300n);
  invariant("positive", () => lab.total() >= 0n);`);
const QUIET = labSuite(`${ADD}
  invariant("positive", () => lab.total() >= 0n);`);

const runShards = ({ squall }: ReturnType<typeof project>, of: number, ...flags: string[]) =>
  Promise.all(
    Array.from({ length: of }, (_, at) =>
      squall(
        ...["run", "--shard", `${at + 1}/${of}`, "--json", `shards/${at + 1}.json`],
        ...["--seed", "1", "--cases", "25", "--workers", "1", "--no-save", ...flags],
      ),
    ),
  );

test("three processes merge into one report, with each finding once and every case counted", async (t) => {
  const folder = project(t, { "a.squall.ts": BUGGY });
  const ran = await runShards(folder, 3);
  assert.deepEqual(
    ran.map(({ status }) => status),
    [1, 1, 1],
  );
  const { status, stdout } = await folder.squall("merge", "shards", "--json", "run.json", "--html", "run.html");
  const merged = folder.report();
  const shards = [1, 2, 3].map((index) => folder.report(`shards/${index}.json`));
  const sum = (read: (report: Report) => number) => shards.reduce((total, it) => total + read(it), 0);
  assert.equal(status, 1);
  assert.match(stdout, /3 shards/);
  assert.deepEqual(
    merged.findings.map(({ violation }) => violation.source),
    ["small"],
  );
  assert.equal(new Set(shards.map(({ seed }) => seed)).size, 3);
  assert.deepEqual(
    [merged.cases_run, merged.steps_run, merged.handlers[0].calls],
    [25, sum((it) => it.steps_run), sum((it) => it.handlers[0].calls)],
  );
  const [reached, ...byShards] = [merged, ...shards].map(({ coverage }) => coverage?.[0].reached ?? NaN);
  assert.ok(reached >= Math.max(...byShards));
  assert.match(folder.read("run.html"), /small/);

  await folder.squall(...merged.repeat.slice(1), "--no-save", "--json", "again.json");
  assert.deepEqual(folder.report("again.json").findings[0].log, merged.findings[0].log);
});

test("a missing shard is named, and is never a pass", async (t) => {
  const folder = project(t, { "a.squall.ts": QUIET });
  await runShards(folder, 3);
  assert.equal((await folder.squall("merge", "shards")).status, 0);

  rmSync(join(folder.folder, "shards/2.json"));
  const { status, stdout } = await folder.squall("merge", "shards", "--json", "run.json");
  assert.equal(status, 3);
  assert.match(stdout, /there is no report from shard 2 of 3/);
  assert.equal(folder.report().invariants[0].status, "inconclusive");

  folder.write("shards/2.json", folder.read("shards/1.json"));
  const twice = await folder.squall("merge", "shards");
  assert.deepEqual([twice.status, /are both shard 1 of suite "lab"/.test(twice.stderr)], [2, true]);
  assert.match((await folder.squall("merge", "run.json")).stderr, /run.json is not a shard's report/);
});

test("shards that stopped before their last suite do not merge into a pass", async (t) => {
  const folder = project(t, { "a.squall.ts": QUIET, "b.squall.ts": labSuite(`throw new Error("broken");`, "b") });
  assert.equal((await runShards(folder, 1))[0].status, 2);
  assert.notEqual((await folder.squall("merge", "shards")).status, 0);
});

test("the merged corpus has every shard's sequences, and a run begins from it", async (t) => {
  const folder = project(t, { "a.squall.ts": QUIET });
  await runShards(folder, 2);
  await folder.squall("merge", "shards", "--corpus", "corpus");
  const [file] = readdirSync(join(folder.folder, "corpus"));
  const spelled = (sequences: readonly unknown[]) => new Set(sequences.map((it) => JSON.stringify(it)));
  const stored = JSON.parse(readFileSync(join(folder.folder, "corpus", file), "utf8")) as { sequences: unknown[] };
  assert.ok(stored.sequences.length > 0);
  assert.deepEqual(
    spelled(stored.sequences),
    spelled([1, 2].flatMap((index) => folder.report(`shards/${index}.json`).shard?.corpus ?? assert.fail("no corpus"))),
  );
  await folder.squall("run", "--cases", "5", "--corpus", "corpus", "--json", "run.json");
  assert.equal(folder.report().guidance?.corpus?.file, `corpus/${file}`);
});

test("one shard of one, merged, is the plain run", async (t) => {
  const { folder } = project(t, { "a.squall.ts": BUGGY });
  const options = { seed: 2, cases: 30, workers: 1 };
  const [[plain], shard] = await Promise.all([run(folder, options), run(folder, { ...options, shard: "1/1" })]);
  const comparable = (report: Report) =>
    JSON.parse(
      JSON.stringify(withoutTiming(report), (key, it) => (["shard", "merged"].includes(key) ? undefined : it)),
    );
  assert.deepEqual(comparable(merge(shard)[0]), comparable(plain));
});

test("shards of different runs are refused", async (t) => {
  const { folder } = project(t, { "a.squall.ts": QUIET });
  const shard = async (shard: string, more = {}) => (await run(folder, { cases: 4, workers: 1, shard, ...more }))[0];
  const [first, ofThree, mocked] = await Promise.all([shard("1/2"), shard("2/3"), shard("2/2", { auth: "mock" })]);
  assert.throws(() => merge([first, ofThree]), /they differ in the number of shards/);
  assert.throws(() => merge([first, mocked]), /they differ in their settings/);
  for (const text of ["0/2", "3/2", "1", "1/0"]) await assert.rejects(shard(text), /expected K\/N/);
});
