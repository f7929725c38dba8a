import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built, project, ROOT, startSquall, withoutTiming } from "../../../support/project.js";

const [, SAMPLE = ""] = /```ts\n([^]*?)```/.exec(built("docs/guides/mocks.md").toString()) ?? [];
const LENDER = { "lender.wasm": built("test/contracts/lender.wasm") };
/** Only the mock in TypeScript is lent to, by a function that never looks. */
const FLAWED = SAMPLE.replace("lender.exact", "lender.trusting")
  .replace("constantFrom(borrower, miser)", "constantFrom(miser)")
  .replace("amount + fee -", "amount -");

test("the suite in docs/guides/mocks.md holds", async (t) => {
  const { squall } = project(t, { ...LENDER, "a.squall.ts": SAMPLE });
  const { status, stdout, stderr } = await squall("run", "--seed", "1", "--cases", "20");
  assert.equal(status, 0, stdout + stderr);
});

test("a finding that needs a mock is the same on any workers and sandbox, and goes where TypeScript can", async (t) => {
  const { folder, squall, report } = project(t, { ...LENDER, "a.squall.ts": FLAWED });
  const search = ["run", "--seed", "1", "--cases", "8", "--no-save", "--json"];
  assert.equal((await squall(...search, "run.json", "--workers", "2")).status, 1);
  await startSquall(folder, [...search, "portable.json", "--workers", "1"], { SQUALL_SANDBOX: "portable" }).finished;
  assert.deepEqual(withoutTiming(report("portable.json")), withoutTiming(report()));
  assert.deepEqual(
    report().findings[0]?.log.steps.map(({ handler }) => handler),
    ["borrow", "borrow", "borrow"],
  );

  const exportTo = (out: string) => squall("export", "--from", "run.json", "--out", out);
  for (const out of ["bug.rs", "bug.sh"])
    assert.match((await exportTo(out)).stderr, /runs the mock "miser" in TypeScript, which .* cannot/);
  assert.match((await squall("rpc", "a.squall.ts", "--port", "0")).stderr, /the mock miser .* cannot be served/);

  await exportTo("bug.test.mts");
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/squall-fuzz"), "junction");
  const loader = import.meta.resolve("tsx");
  const ran = spawnSync(process.execPath, ["--import", loader, "bug.test.mts"], { cwd: folder, encoding: "utf8" });
  assert.equal(ran.status, 1, ran.stdout + ran.stderr);
  assert.ok(ran.stdout.includes(report().findings[0].violation.message), ran.stdout);
});
