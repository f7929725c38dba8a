// The unmodified SDK against the RPC server.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Asset,
  Contract,
  Keypair,
  Networks,
  Operation,
  rpc,
  scValToNative,
  SorobanDataBuilder,
  TransactionBuilder,
  xdr,
} from "@stellar/stellar-sdk";
import { network } from "../../../support/rpc.js";
import { addressOf, i128, u32, withLab } from "../../../support/rpc-lab.js";

test("contract.Client deploys, simulates, signs for two, sends and restores", async (t) => {
  const { client, admin, alice, as, server, served, contractId } = await withLab(t, { timeBounds: "wall" });
  assert.equal((await (await client.add({ amount: 5n })).signAndSend()).result, 5n);
  assert.equal((await client.total()).result, 5n);
  assert.match((await client.refuse()).simulation.error, /Error\(Contract, #\d+\)/);

  const together = await client.add_together({ first: alice.publicKey(), second: admin.publicKey() });
  assert.deepEqual(together.needsNonInvokerSigningBy(), [admin.publicKey()]);
  await together.signAuthEntries({ address: admin.publicKey(), signAuthEntry: as(admin).signAuthEntry });
  await together.simulate();
  assert.equal((await together.signAndSend()).result, 6n);

  await (await client.keep({ slot: 1, value: 7 })).signAndSend();
  const instance = new Contract(contractId).getFootprint();
  served.advance(2_100_000);
  assert.equal((await server.getLedgerEntry(instance)).liveUntilLedgerSeq, 0);
  const sent = await (await client.kept({ slot: 1 }, { restore: true })).signAndSend({ force: true });
  assert.equal(sent.result, 7);
  assert.equal((await server.getLedgerEntry(instance)).liveUntilLedgerSeq, served.now.ledger + 2_073_599);
});

test("an archived entry stops a call that does not restore it, until a restore, and can then be extended", async (t) => {
  const { prepared, send, alice, served, server, draft, edited } = await withLab(t);
  await send(await prepared("keep", u32(1), u32(7)), alice);
  const stale = await prepared("kept", u32(1));
  const keys = (stale.toEnvelope() as any).v1.tx.ext.sorobanData.resources.footprint.readOnly as xdr.LedgerKey[];
  served.advance(2_100_000);
  assert.equal((await send(stale, alice)).code, "tx_failed invoke_host_function entry_archived");

  const over = async (operation: xdr.Operation, data: SorobanDataBuilder) =>
    server.prepareTransaction(await draft(alice, operation, { sorobanData: data.build() }));
  const restore = () => over(Operation.restoreFootprint({}), new SorobanDataBuilder().setReadWrite(keys));
  const short = edited(await restore(), (data) => (data.resources.disk_read_bytes = 10));
  assert.equal((await send(short, alice)).code, "tx_failed restore_footprint resource_limit_exceeded");
  assert.equal((await send(await restore(), alice)).code, "tx_success restore_footprint success");
  assert.equal(scValToNative((await send(await prepared("kept", u32(1)), alice)).found.returnValue), 7);

  const extension = () =>
    over(Operation.extendFootprintTtl({ extendTo: 3_000_000 }), new SorobanDataBuilder().setReadOnly(keys));
  const tooFar = edited(
    await extension(),
    (_, tx) => (tx.operations[0].body.extend_footprint_ttl.extend_to = 3_110_400),
  );
  assert.deepEqual(Object.values(await send(tooFar, alice)).slice(0, 2), [
    "ERROR",
    "tx_failed extend_footprint_ttl malformed",
  ]);
  const [was, is] = (await send(await extension(), alice)).found.resultMetaXdr.v4.operations[0].changes;
  assert.deepEqual(
    [was.type, is.updated.data.ttl.liveUntilLedgerSeq],
    ["ledgerEntryState", served.now.ledger + 3_000_000],
  );
  const { entries } = await server.getLedgerEntries(...keys);
  assert.deepEqual(
    entries.map((it) => it.liveUntilLedgerSeq),
    keys.map(() => served.now.ledger + 3_000_000),
  );
});

test("a fee bump pays for a transaction that is not its own", async (t) => {
  const { prepared, send, alice, admin, balance, networkPassphrase, server } = await withLab(t);
  const bump = async (signer: Keypair) => {
    const inner = await prepared("add", i128(1n));
    inner.sign(signer);
    return TransactionBuilder.buildFeeBumpTransaction(admin, "200", inner, networkPassphrase);
  };
  assert.equal((await send(await bump(alice), alice)).code, "tx_bad_auth");
  assert.equal((await send(await bump(admin), admin)).code, "tx_fee_bump_inner_failed tx_bad_auth");
  const before = [await balance(alice), await balance(admin)];
  const outer = await bump(alice);
  const { code, fee, found } = await send(outer, admin);
  assert.match(code, /^tx_fee_bump_inner_success tx_success/);
  assert.deepEqual([await balance(alice), await balance(admin), found.feeBump], [before[0], before[1] - fee, true]);
  assert.equal(
    (await server.getTransaction(Buffer.from(outer.innerTransaction.hash()).toString("hex"))).status,
    "SUCCESS",
  );
});

test("accounts, trustlines and payments follow the network's rules, and other operations are refused by name", async (t) => {
  const { draft, send, funded, server, networkPassphrase } = await network(t);
  const issuer = await funded();
  const alice = await funded();
  const poor = Keypair.random();
  const asset = new Asset("USD", issuer.publicKey());
  const pay = (to: Keypair, amount: string, what = asset) =>
    Operation.payment({ destination: to.publicKey(), asset: what, amount });
  const create = (startingBalance: string) =>
    Operation.createAccount({ destination: poor.publicKey(), startingBalance });
  const trust = (limit?: string, line = asset) => Operation.changeTrust({ asset: line, limit });
  const script: [Keypair, xdr.Operation | xdr.Operation[], string][] = [
    [alice, pay(poor, "1", Asset.native()), "no_destination"],
    [alice, create("0.9"), "low_reserve"],
    [alice, create("9999.5"), "underfunded"],
    [alice, create("1.1"), "success"],
    [alice, create("2"), "already_exist"],
    [poor, trust(), "low_reserve"],
    [issuer, pay(alice, "1"), "no_trust"],
    [issuer, trust(), "malformed"],
    [alice, trust("1", new Asset("X", Keypair.random().publicKey())), "no_issuer"],
    [alice, trust("10"), "success"],
    [issuer, [pay(alice, "6"), pay(alice, "6")], "line_full"],
    [issuer, pay(alice, "10"), "success"],
    [alice, trust("0"), "invalid_limit"],
    [alice, pay(issuer, "11"), "underfunded"],
    [poor, pay(issuer, "1"), "src_no_trust"],
    [alice, pay(issuer, "3"), "success"],
  ];
  for (const [source, operations, code] of script)
    assert.equal((await send(await draft(source, operations), source)).code.split(" ").at(-1), code);
  await send(
    await server.prepareTransaction(await draft(alice, Operation.createStellarAssetContract({ asset }))),
    alice,
  );
  const read = await server.simulateTransaction(
    await draft(alice, new Contract(asset.contractId(networkPassphrase)).call("balance", addressOf(alice))),
  );
  assert.equal(scValToNative((read as any).result.retval), 70_000_000n);
  assert.equal(
    (await send(await draft(poor, pay(alice, "0.01", Asset.native()), { fee: "2000000" }), poor)).code,
    "tx_insufficient_balance",
  );
  assert.equal((await send(await draft(alice, [pay(issuer, "7"), trust("0")]), alice)).status, "SUCCESS");
  assert.equal((await server.getAccountEntry(alice.publicKey())).numSubEntries, 0);
  await assert.rejects(send(await draft(alice, Operation.manageData({ name: "a", value: "b" })), alice), {
    code: -32602,
    message: /the operation manageData/,
  });
});

test("events are filtered and paged, and those of a failed call are not there", async (t) => {
  const { server, funded, draft, send, networkPassphrase, served } = await network(t);
  const alice = await funded();
  const bob = await funded();
  const xlm = Asset.native().contractId(Networks.TESTNET);
  const startLedger = served.now.ledger;
  const transfer = async (from: Keypair, to: Keypair, amount: bigint) =>
    server.prepareTransaction(
      await draft(alice, new Contract(xlm).call("transfer", addressOf(from), addressOf(to), i128(amount))),
    );
  for (const amount of [1n, 2n, 3n]) await send(await transfer(alice, bob, amount), alice);
  assert.equal((await send(await transfer(bob, alice, 4n), alice)).status, "FAILED");
  const purse = Asset.native().contractId(Networks.FUTURENET);
  await server.fundAddress(purse);
  assert.equal(
    (await server.getAssetBalance(purse, Asset.native(), networkPassphrase)).balanceEntry?.amount,
    "100000000000",
  );

  const amounts = ({ events }: rpc.Api.GetEventsResponse) => events.map(({ value }) => scValToNative(value));
  const word = xdr.ScVal.scvSymbol("transfer").toXdr("base64");
  const from = addressOf(alice).toXdr("base64");
  const filtered = async (filter: object) => amounts(await server.getEvents({ startLedger, filters: [filter] }));
  assert.deepEqual(await filtered({ contractIds: [xlm], type: "contract" }), [1n, 2n, 3n, 100_000_000_000n]);
  assert.deepEqual(await filtered({ topics: [[word, from, "*", "*"]] }), [1n, 2n, 3n]);
  assert.deepEqual(await filtered({ topics: [["*", from, "**"]] }), [1n, 2n, 3n]);
  for (const none of [{ topics: [[word, from]] }, { contractIds: [purse] }, { type: "system" }])
    assert.deepEqual(await filtered(none), []);
  assert.deepEqual(amounts(await server.getEvents({ startLedger, endLedger: startLedger + 3, filters: [] })), [1n, 2n]);

  const first = await server.getEvents({ startLedger, filters: [], limit: 3 });
  const second = await server.getEvents({ cursor: first.cursor, filters: [], limit: 3 });
  assert.deepEqual([amounts(first).length, amounts(second)], [3, [100_000_000_000n]]);
  assert.equal((await server.getTransaction(first.events[0].txHash)).status, "SUCCESS");
  served.advance(15_000);
  await send(await transfer(alice, bob, 5n), alice);
  // One request looks through 10,000 ledgers.
  const third = await server.getEvents({ cursor: second.cursor, filters: [] });
  assert.deepEqual(
    [amounts(third), amounts(await server.getEvents({ cursor: third.cursor, filters: [] }))],
    [[], [5n]],
  );
  served.advance(120_960);
  await assert.rejects(server.getEvents({ startLedger, filters: [] }), {
    code: -32600,
    message: /must be within the ledger range: \d+ - \d+/,
  });
  assert.equal((await server.getTransaction(first.events[0].txHash)).status, "NOT_FOUND");
});
