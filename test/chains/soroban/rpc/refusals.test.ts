// What the RPC server checks of a transaction before it applies it.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Account,
  Asset,
  authorizeEntry,
  Keypair,
  Memo,
  Networks,
  Operation,
  Transaction,
  TransactionBuilder,
} from "@stellar/stellar-sdk";
import { network } from "../../../support/rpc.js";
import { i128, u32, withLab } from "../../../support/rpc-lab.js";

test("signatures, sequence numbers and bounds are checked, and a refused transaction costs nothing", async (t) => {
  const { draft, send, funded, served, server, networkPassphrase } = await network(t);
  const alice = await funded();
  const bob = await funded();
  const pay = (more = {}) =>
    Operation.payment({ destination: bob.publicKey(), asset: Asset.native(), amount: "1", ...more });
  const before = await server.getAccountEntry(alice.publicKey());
  const time = Number(served.now.timestamp);
  const { ledger } = served.now;
  const from = (sequence: bigint) =>
    new TransactionBuilder(new Account(alice.publicKey(), String(sequence)), { fee: "100", networkPassphrase })
      .addOperation(pay())
      .setTimeout(0)
      .build();
  const stranger = Keypair.random();
  const refusals: [string, Transaction, ...Keypair[]][] = [
    ["tx_bad_auth", await draft(alice, pay())],
    ["tx_bad_auth", await draft(alice, pay()), bob],
    ["tx_bad_auth", await draft(alice, pay(), { networkPassphrase: Networks.FUTURENET }), alice],
    ["tx_bad_auth_extra", await draft(alice, pay()), alice, bob],
    ["tx_failed op_bad_auth", await draft(alice, pay({ source: bob.publicKey() })), alice],
    ["tx_bad_auth", await draft(alice, pay(), { extraSigners: [bob.publicKey()] }), alice],
    ["tx_bad_seq", from(before.seqNum - 1n), alice],
    ["tx_bad_seq", from(before.seqNum + 1n), alice],
    ["tx_no_account", await draft(stranger, pay()), stranger],
    ["tx_too_late", await draft(alice, pay(), { timebounds: { minTime: 0, maxTime: time - 1 } }), alice],
    ["tx_too_early", await draft(alice, pay(), { timebounds: { minTime: time + 1000, maxTime: 0 } }), alice],
    ["tx_too_late", await draft(alice, pay(), { ledgerbounds: { minLedger: 0, maxLedger: ledger + 1 } }), alice],
    ["tx_too_early", await draft(alice, pay(), { ledgerbounds: { minLedger: ledger + 2, maxLedger: 0 } }), alice],
    ["tx_insufficient_fee", await draft(alice, pay(), { fee: "99" }), alice],
    ["tx_missing_operation", await draft(alice, []), alice],
  ];
  for (const [code, transaction, ...keys] of refusals) {
    const { status, code: given } = await send(transaction, ...keys);
    assert.deepEqual([status, given], ["ERROR", code]);
  }
  assert.deepEqual(await server.getAccountEntry(alice.publicKey()), before);
  assert.equal(served.now.ledger, ledger);

  const good = await draft(alice, pay(), {
    fee: "5000",
    ledgerbounds: { minLedger: ledger + 1, maxLedger: ledger + 2 },
  });
  assert.deepEqual(Object.values(await send(good, alice)).slice(0, 3), ["SUCCESS", "tx_success payment success", 100n]);
  assert.equal((await server.sendTransaction(good)).status, "DUPLICATE");
  assert.equal(
    (await send(await draft(alice, pay(), { minAccountSequenceLedgerGap: 2 }), alice)).code,
    "tx_bad_min_seq_age_or_gap",
  );
  served.advance(1);
  assert.equal((await send(await draft(alice, pay(), { minAccountSequenceLedgerGap: 2 }), alice)).status, "SUCCESS");
  assert.equal((await server.getAccountEntry(alice.publicKey())).balance, before.balance - 20_000_200n);
});

test("footprints, resources, fees and authorisation entries are checked", async (t) => {
  const { prepared, send, alice, admin, edited, balance, draft, call, server, served, networkPassphrase } =
    await withLab(t);
  const keep = () => prepared("keep", u32(1), u32(7));
  const fixedFee = async () => {
    const { found } = await send(await prepared("keep", u32(2), u32(7)), alice);
    return found.resultMetaXdr.v4.sorobanMeta.ext.v1.totalNonRefundableResourceFeeCharged as bigint;
  };
  const least = await fixedFee();
  const faults: [string, string, (data: any, tx: any) => unknown][] = [
    ["FAILED", "trapped", (data) => (data.resources.footprint.read_write = [])],
    ["FAILED", "resource_limit_exceeded", (data) => (data.resources.instructions = 1000)],
    ["FAILED", "resource_limit_exceeded", (data) => (data.resources.write_bytes = 4)],
    ["FAILED", "insufficient_refundable_fee", (data) => (data.resource_fee = String(least))],
    ["ERROR", "tx_soroban_invalid", (data) => (data.resource_fee = String(least - 1n))],
    ["ERROR", "tx_soroban_invalid", (data) => (data.resources.instructions = 400_000_001)],
    [
      "ERROR",
      "tx_soroban_invalid",
      ({ resources: { footprint } }) => footprint.read_only.push(footprint.read_write[0]),
    ],
    ["ERROR", "tx_insufficient_fee", (data, tx) => (tx.fee = Number(data.resource_fee) + 99)],
    ["ERROR", "tx_malformed", (_, tx) => (tx.ext = "v0")],
    ["ERROR", "tx_malformed", (_, tx) => (tx.memo = Memo.text("x").toXdrObject().toJson())],
  ];
  for (const [expected, code, edit] of faults) {
    const before = await balance(alice);
    const result = await send(edited(await keep(), edit), alice);
    assert.deepEqual([result.status, result.code.split(" ").at(-1)], [expected, code]);
    assert.equal(before - (await balance(alice)), expected === "FAILED" ? result.fee : 0n);
  }
  const before = await balance(alice);
  const transaction = await keep();
  const { fee } = await send(transaction, alice);
  assert.ok(fee > least && fee < BigInt(transaction.fee), "what was not used is refunded");
  assert.equal(before - (await balance(alice)), fee);

  const unsigned = await prepared("admin_add", i128(1n));
  assert.equal((await send(unsigned, alice)).code, "tx_failed invoke_host_function trapped");
  const [{ func, auth }] = unsigned.operations as any;
  const signed = [await authorizeEntry(auth[0], admin, served.now.ledger + 9, networkPassphrase)];
  const once = await server.prepareTransaction(
    await draft(alice, Operation.invokeHostFunction({ func, auth: signed })),
  );
  const again = edited(once, (_, tx) => (tx.seq_num = String(BigInt(tx.seq_num) + 1n)));
  assert.deepEqual([(await send(once, alice)).status, (await send(again, alice)).status], ["SUCCESS", "FAILED"]);
  assert.equal((await send(await draft(alice, [call("total"), call("total")]), alice)).code, "tx_malformed");
});
