import assert from "node:assert/strict";
import { test } from "node:test";
import { CAP, counterSuite, INCREMENT, NOT_NEGATIVE, withExamples } from "../support/small-suites.js";

const WARNS =
  'invariant("odd", () => { if (counter.count() === 1) throw new Concern("one", "it is 1", { warning: true }); return true; });';
const LATER = 'invariant("higher cap", () => counter.count() <= 12);';

test("--bail passes a warning, shrinks the first finding, and holds nothing", async (t) => {
  const { squall, report } = withExamples(t, {
    "a.squall.ts": counterSuite(INCREMENT + CAP + LATER + NOT_NEGATIVE + WARNS, "a").replace("assert,", "Concern,"),
    "b.squall.ts": counterSuite(INCREMENT + NOT_NEGATIVE, "b"),
  });
  const flags = ["--bail", "--seed", "1", "--cases", "1000000", "--json", "run.json"];
  const { status, stdout } = await squall("run", ...flags, "--workers", "2");
  assert.equal(status, 1);
  assert.match(stdout, /--bail stopped the run at its first finding, and 1 suite did not run: b/);
  const { findings, warnings, invariants } = report();
  assert.deepEqual(
    findings.map(({ violation, log, shrinking }) => [violation.source, log.steps.length, shrinking.complete]),
    [["cap", 11, true]],
  );
  assert.equal(warnings.length, 1);
  assert.deepEqual(
    invariants.map((it) => it.status),
    ["violated", "inconclusive", "inconclusive", "inconclusive"],
  );

  // The saved file is now the first finding.
  assert.equal((await squall("run", ...flags)).status, 1);
  assert.equal(report().cases_run, 0);
  assert.equal((await squall("run", "b.squall.ts", "--bail", "--cases", "8")).status, 0);
});
