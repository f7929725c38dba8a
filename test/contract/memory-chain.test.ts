// The search, the shrinker and repros on a chain that is not Soroban.
import assert from "node:assert/strict";
import { test } from "node:test";
import { buildSuite } from "../../engine/contract/build-suite.js";
import { collectSuites } from "../../engine/contract/declare-suite.js";
import { amount, fc } from "../../engine/core/index.js";
import { parseRepro } from "../../engine/repro/parse.js";
import { playRepro } from "../../engine/repro/play.js";
import { printRepro } from "../../engine/repro/print.js";
import { type MemoryContext, suite, tokenCode, vaultCode, type VaultFlaw } from "../support/memory-chain/index.js";
import { searchInProcess } from "../support/search.js";

function declareVault({ world, handler, invariant }: MemoryContext, flaw?: VaultFlaw) {
  const users = world.actors("alice", "bob");
  const token = world.deploy("token", tokenCode());
  const vault = world.deploy("vault", vaultCode(flaw), { token });
  token.mint({ to: vault, value: 1000n });
  for (const user of users) {
    token.mint({ to: user, value: 10_000n });
    token.approve({ spender: vault, value: 10n ** 9n }, user);
  }
  const args = () => fc.record({ amount: amount(1n, 5000n) });
  handler("deposit", { actors: users, args, call: (_, drawn) => vault.deposit(drawn) });
  handler("withdraw", { actors: users, args, call: (_, drawn) => vault.withdraw(drawn) });
  invariant("reserveIsKept", () => token.balanceOf({ account: vault }) === vault.totalDeposits() + 1000n);
}

async function vaultSuite(flaw?: VaultFlaw) {
  const [definition] = await collectSuites(() => suite("vault", (context) => declareVault(context, flaw)));
  return buildSuite(definition, ".", { cases: 30 }, () => undefined);
}

test("a suite finds a bug and shrinks it, and its repro replays until the bug is fixed", async () => {
  const flawed = await vaultSuite("bonus");
  const { findings } = searchInProcess(flawed.suite);
  assert.equal(findings.length, 1);
  assert.match(findings[0].log.steps[0].actor.address ?? "", /^0x[\da-f]{40}$/);

  const settings = flawed.provenance.settings as never;
  const text = printRepro({ suite: "vault", settings }, findings[0], "./vault.squall.ts");
  assert.deepEqual(text.split("\n"), [
    "squall 1",
    'suite "vault" from "./vault.squall.ts"',
    "",
    "alice deposit(amount: 101n)",
    "alice withdraw(amount: 101n)",
    "found violation reserveIsKept",
    "",
  ]);
  const repro = parseRepro(text);
  assert.deepEqual(repro.problems, []);
  const violationsOn = async (flaw?: VaultFlaw) => {
    const played = playRepro((await vaultSuite(flaw)).suite, repro);
    assert.deepEqual(played.problems, []);
    return played.findings.map(({ violation }) => violation.source);
  };
  assert.deepEqual(await violationsOn("bonus"), ["reserveIsKept"]);
  assert.deepEqual(await violationsOn(), []);
});

test("the corrected contract holds, and a chain with no tracer is not guided", async () => {
  const { status, traces, coverage } = searchInProcess((await vaultSuite()).suite);
  assert.deepEqual({ status, traces, coverage }, { status: "held", traces: 0, coverage: [] });
});
