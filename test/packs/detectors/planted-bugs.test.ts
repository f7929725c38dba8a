// The quick part of `npm run bench:bugs`.
import assert from "node:assert/strict";
import { relative } from "node:path";
import { test } from "node:test";
import { BUGS } from "../../../bench/bugs/catalogue.js";
import { replay, run } from "../../../engine/index.js";
import { built, project, ROOT } from "../../support/project.js";

/** Each with cases to spare. */
const QUICK = { points_token: 50, bullion_desk: 60, invoice_book: 120, savings_account: 300, job_escrow: 400 };

const proofOf = (name: string) => built(`bench/bugs/proofs/${name}.squall`).toString();

test("each proof shows its bug, and none shows one in the corrected version", async (t) => {
  const { folder, write } = project(t);
  const suites = BUGS.flatMap(({ name }) => [name, `${name}_fixed`]).sort();
  for (const suite of suites) {
    const name = suite.replace(/_fixed$/, "");
    const path = relative(folder, `${ROOT}bench/bugs/suites/${name}.squall.ts`);
    const text = proofOf(name).replace(/^suite .*/m, `suite "${suite}" from ${JSON.stringify(path)}`);
    write(`${suite}.squall`, text.replace(/^expect violation.*/m, ""));
  }
  assert.deepEqual(
    (await replay(folder)).map(({ report, status }) => `${report?.suite} ${status}`),
    suites.map((suite) => `${suite} ${suite.endsWith("_fixed") ? "passed" : "violated"}`),
  );
});

for (const [name, cases] of Object.entries(QUICK)) {
  test(`the bug in ${name} is found and shrunk, and its corrected version holds`, async () => {
    const [bug, fixed] = await run(`${ROOT}bench/bugs/suites/${name}.squall.ts`, { seed: 1, cases, workers: 2 });
    assert.equal(bug.findings[0].log.steps.length, proofOf(name).match(/^\w+ \w+\(/gm)?.length);
    assert.equal(fixed.outcome.status, "held");
  });
}
