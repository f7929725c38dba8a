// The embedded ledger through algod's interface, with the SDK's own client.
import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import algosdk from "algosdk";
import { Key, Ledger, serveAlgod, TESTNET } from "../../../engine/chains/algorand/index.js";

async function served(t: TestContext) {
  const key = new Key();
  const ledger = new Ledger(TESTNET.genesis, 5n);
  ledger.state.accounts.set(key.address, { microAlgos: 10_000_000n, holdings: new Map() });
  const server = await serveAlgod(ledger, 0);
  t.after(() => server.close());
  const client = new algosdk.Algodv2("", server.url);
  const suggestedParams = await client.getTransactionParams().do();
  const common = { sender: key.address, suggestedParams };
  const paying = (more = {}) =>
    algosdk.makePaymentTxnWithSuggestedParamsFromObject({ ...common, receiver: key.address, amount: 0, ...more });
  const send = (...signed: Uint8Array[]) => client.sendRawTransaction(signed).do();
  return { key, ledger, server, client, common, paying, send };
}

test("a group is confirmed in a round of its own, and a refused one changes nothing", async (t) => {
  const { key, client, server, paying, send } = await served(t);
  const receiver = new Key().address;
  const group = algosdk.assignGroupID([
    paying({ receiver, amount: 100_000 }),
    paying({ receiver, amount: 10_000_000 }),
  ]);
  await assert.rejects(send(...group.map((it) => key.sign(it))), /status 400.*overspend/);
  assert.equal((await client.accountInformation(receiver).do()).amount, 0n);
  const { txid } = await send(key.sign(paying({ receiver, amount: 100_000 })));
  assert.equal((await algosdk.waitForConfirmation(client, txid, 1)).confirmedRound, 6n);
  assert.equal((await client.accountInformation(key.address).do()).amount, 9_899_000n);
  await assert.rejects(client.pendingTransactionInformation(group[0].txID()).do(), /status 404/);
  assert.equal((await client.statusAfterBlock(6).do()).lastRound, 7n);
  assert.deepEqual(server.gaps, []);
});

test("a lease lasts until its transaction's last round", async (t) => {
  const { key, ledger, common, paying, send } = await served(t);
  const leasing = (lastValid: number) =>
    key.sign(paying({ lease: new Uint8Array(32).fill(1), suggestedParams: { ...common.suggestedParams, lastValid } }));
  await send(leasing(7));
  await assert.rejects(send(leasing(20)), /overlapping lease/);
  ledger.closeRound();
  await send(leasing(20));
});

test("what it does not model is an error of its own kind, and is remembered", async (t) => {
  const { key, server, client, common, paying, send } = await served(t);
  const program = new algosdk.LogicSigAccount(new Uint8Array([6, 129, 1]));
  const withNewField = algosdk.msgpackRawDecode(key.sign(paying())) as { txn: Record<string, unknown> };
  withNewField.txn.xyz = 1;
  const unmodelled: [Uint8Array, string][] = [
    [key.sign(algosdk.makeApplicationNoOpTxnFromObject({ ...common, appIndex: 7 })), "applications"],
    [algosdk.signLogicSigTransactionObject(paying({ sender: program.address() }), program).blob, "logic signatures"],
    [algosdk.msgpackRawEncode(withNewField), 'the field "xyz" in a pay transaction'],
  ];
  for (const [signed, what] of unmodelled) {
    await assert.rejects(send(signed), /status 501/);
    assert.equal(server.gaps.at(-1), `the embedded ledger does not model ${what}`);
  }
  await assert.rejects(client.simulateRawTransactions(unmodelled[0][0]).do(), /status 501/);
  const whole = key.sign(paying());
  for (const broken of [paying().toByte(), whole.subarray(0, 40), Buffer.concat([whole, whole.subarray(0, 9)])])
    await assert.rejects(send(broken), /status 400/);
  assert.equal(server.gaps.length, 4);
});

test("a key is read as people paste it, and a wrong one gives nothing", () => {
  const { address, mnemonic, secret } = new Key();
  const numbered = mnemonic.split(" ").map((word, at) => `${at + 1}. ${word}`);
  for (const text of [mnemonic, `"${mnemonic.toUpperCase()}"\r\n`, numbered.join("\n"), secret, ` '${secret}'\n`])
    assert.equal(Key.read(text)?.address, address);
  const mismatched = Buffer.concat([Buffer.alloc(32, 1), Buffer.from(secret, "base64").subarray(32)]).toString(
    "base64",
  );
  for (const text of ["", mnemonic.replace(/ \w+$/, ""), secret.slice(4), mismatched, address])
    assert.equal(Key.read(text), undefined);
});
