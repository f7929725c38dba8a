// What a run says that it left untried, and what is left of it when it is killed.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { type Progress, type Report, run } from "../../engine/index.js";
import { growthText } from "../../engine/wording/gaps.js";
import { lineOf, pairFiles, pairSuite } from "../mutation/support.js";
import { project } from "../support/project.js";

test("the summary names the writers that no handler calls, and the guards that never refused", async (t) => {
  const suite = pairSuite().replace(/ {2}handler\("deposit".*\n/, "");
  const { squall, report } = project(t, { ...pairFiles(), "pair.squall.ts": suite });
  const { stdout } = await squall("run", "--seed", "1", "--json", "run.json");
  // Set-up calls `deposit`, and that is no handler.
  assert.match(stdout, /writing functions that no handler calls: deposit\n/);
  assert.match(stdout, new RegExp(`Expired in swap at \\S*lib.rs:${lineOf("> deadline")}\\b`));
  const idle = report()
    .coverage?.[0].idle_guards?.filter(({ location }) => location)
    .map(({ error, functions }) => `${functions.join()} ${error}`);
  assert.deepEqual(idle?.sort(), ["swap Expired", "swap NotPositive", "withdraw NotPositive", "withdraw TooFewShares"]);
});

test("progress has coverage, and the summary says whether it was still growing", async (t) => {
  const { folder } = project(t, pairFiles());
  const seen: Progress[] = [];
  const [report] = await run(folder, { seed: 1, cases: 200, onEvent: (it) => it.type === "progress" && seen.push(it) });
  assert.equal(seen.at(-1)?.coverage?.reached, report.coverage?.[0].reached);
  assert.ok(Number(seen[0].coverage?.reached) < Number(seen.at(-1)?.coverage?.reached));
  assert.match(String(growthText(report)), /had stopped finding new ground/);
  const last = Number(report.guidance?.last_growth?.case);
  const [shorter] = await run(folder, { seed: 1, cases: last + 1, workers: 2 });
  assert.match(String(growthText(shorter)), new RegExp(`still finding new ground, last in case ${last} of`));
});

test("a run that is killed has kept its finding, its report and its corpus, from which the next goes on", async (t) => {
  const { start, squall, folder, read, report } = project(
    t,
    pairFiles('invariant("tiny", () => pair.supply() < 1_000_010n);'),
  );
  const running = start("run", "--time", "1h", "--corpus", "corpus", "--json", "run.json");
  const isKept = () =>
    existsSync(join(folder, "run.json")) && (JSON.parse(read("run.json")) as Report).findings.length > 0;
  while (!isKept()) await Promise.race([running.finished.then(({ stderr }) => assert.fail(stderr)), sleep(100)]);
  process.kill(-running.pid, "SIGKILL");
  await running.finished;

  const { outcome, doubts, cases_run } = report();
  assert.deepEqual([outcome.status, doubts[0].kind, cases_run > 0], ["violated", "interrupted", true]);
  assert.equal(readdirSync(folder).filter((name) => name.endsWith(".squall")).length, 1);
  await squall("run", "--cases", "1", "--corpus", "corpus", "--json", "next.json");
  assert.ok(Number(report("next.json").guidance?.corpus?.sequences) > 3);
});
