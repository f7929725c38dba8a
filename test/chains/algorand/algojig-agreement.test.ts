// The embedded ledger beside go-algorand's own evaluator.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { encodeMsgpack, type SignedTransaction } from "algosdk";
import type { Ledger } from "../../../engine/chains/algorand/index.js";
import { Rejection } from "../../../engine/chains/algorand/ledger/refusals.js";
import { ROOT } from "../../support/project.js";
import { ADDRESSES, Dice, randomGroup, randomLedger } from "./random-groups.js";

const ALGOJIG = join(ROOT, "build", "algojig");
const LEDGERS = Number(process.env.SQUALL_ALGOJIG_LEDGERS ?? 40);
const GROUPS_EACH = 8;
const skip = !existsSync(ALGOJIG) && !process.env.SQUALL_REQUIRE_ALGOJIG && "algojig is not in build/algojig";

/** Each must be met, so that agreement says something of it. */
const REFUSALS = [
  /overspend/,
  /below min/,
  /must optin/,
  /underflow/,
  /cannot close: /,
  /should have been authorized/,
  /signature didn't pass|has no sig/,
  /multisig/,
  /txn dead/,
  /in fees/,
  /incomplete group/,
  /already in ledger/,
  /overlapping lease/,
  /does not exist/,
];

const accountsOf = ({ state }: Ledger, addresses: string[]) =>
  Object.fromEntries(
    addresses.map((address) => {
      const { microAlgos, signer, holdings } = state.account(address);
      const held = Object.fromEntries([...holdings].map(([id, amount]) => [String(id), Number(amount)]));
      return [address, { microAlgos: Number(microAlgos), holdings: held, ...(signer && { signer }) }];
    }),
  );

function refusalOf(ledger: Ledger, group: SignedTransaction[]) {
  try {
    ledger.submit(group);
    return undefined;
  } catch (thrown) {
    if (thrown instanceof Rejection) return thrown.message;
    throw thrown;
  }
}

test("it accepts and refuses the same random groups, and leaves the same accounts", { skip }, async (t) => {
  const env = { ...process.env, PYTHONPATH: ALGOJIG };
  const python = spawn("python3", [join(ROOT, "test/chains/algorand/judge_blocks.py")], {
    env,
    stdio: ["pipe", "pipe", "inherit"],
  });
  t.after(() => python.stdin.end());
  const verdicts = createInterface(python.stdout)[Symbol.asyncIterator]();
  const refusals: string[] = [];
  let accepted = 0;
  for (let seed = 0; seed < LEDGERS; seed++) {
    const dice = new Dice(seed);
    const ledger = randomLedger(dice);
    const assets = Object.fromEntries(
      [...ledger.state.assets].map(([id, it]) => [String(id), { ...it, total: Number(it?.total) }]),
    );
    const start = { accounts: accountsOf(ledger, [...ledger.state.accounts.keys()]), assets };
    // algojig keeps no history, so each group is judged in one block with those that were accepted before it.
    const block: SignedTransaction[][] = [];
    for (let step = 0; step < GROUPS_EACH; step++) {
      const group = block.length > 1 && dice.oneIn(12) ? block[0] : randomGroup(dice, ledger);
      const refusal = refusalOf(ledger, group);
      const signed = Buffer.concat([...block, group].flat().map(encodeMsgpack)).toString("base64");
      python.stdin.write(`${JSON.stringify({ ...start, signed })}\n`);
      const theirs = JSON.parse((await verdicts.next()).value as string);
      const where = `seed ${seed}, group ${step}: ours ${refusal ?? "accepted"}, theirs ${theirs.refusal ?? "accepted"}`;
      assert.equal(refusal === undefined, theirs.refusal === undefined, where);
      if (refusal !== undefined) refusals.push(refusal);
      else {
        const left = ADDRESSES.map((address) => [address, theirs.accounts[address] ?? { microAlgos: 0, holdings: {} }]);
        assert.deepEqual(accountsOf(ledger, ADDRESSES), Object.fromEntries(left), where);
        block.push(group);
        accepted++;
      }
    }
  }
  t.diagnostic(`${accepted} accepted, ${refusals.length} refused`);
  assert.ok(accepted > LEDGERS * 2, `only ${accepted} were accepted`);
  const unmet = REFUSALS.filter((kind) => !refusals.some((it) => kind.test(it)));
  assert.deepEqual(unmet, []);
});
