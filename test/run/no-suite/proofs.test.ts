// Contracts that take signatures and Merkle proofs, from their Wasm alone.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { built, project } from "../../support/project.js";

async function runOf(t: TestContext, name: string, cases: number) {
  const own = project(t, { [`${name}.wasm`]: built(`test/contracts/${name}.wasm`) });
  await own.squall("run", `${name}.wasm`, "--seed", "1", "--cases", String(cases), "--json", "run.json");
  const { handlers, findings, warnings } = own.report();
  return {
    ...own,
    idle: handlers.filter((it) => it.state_changes === 0 && !it.name.includes(".")).map((it) => it.name),
    accused: [...findings, ...warnings].map(({ violation }) => violation.subject).sort(),
  };
}

test("set-up registers keys of each curve, every function is signed for, and only the flaws are reported", async (t) => {
  const { idle, accused, squall, folder } = await runOf(t, "notary", 3);
  // That one takes no signature, and is left to chance.
  assert.deepEqual(
    idle.filter((name) => name !== "shut_down"),
    [],
  );
  assert.deepEqual(accused, ["notary.pay_again", "notary.pay_by", "notary.set_limit"]);
  const [repro] = readdirSync(folder).filter((file) => file.endsWith(".squall"));
  assert.equal((await squall("replay", repro)).status, 1);
});

test("set-up stores the root of a tree, its claims are paid, and one that pays twice is reported", async (t) => {
  const { idle, accused } = await runOf(t, "merkle_drop", 3);
  // These two pair their hashes in another way, and the contract has one root.
  assert.deepEqual(idle, ["claim_at_depth", "claim_by_index"]);
  assert.deepEqual(accused, ["merkle_drop.claim_again"]);
});
