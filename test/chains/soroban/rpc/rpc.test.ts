// The unmodified SDK against the RPC server.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test, type TestContext } from "node:test";
import {
  Account,
  Address,
  Asset,
  authorizeEntry,
  contract,
  Contract,
  Keypair,
  Memo,
  nativeToScVal,
  Networks,
  Operation,
  rpc,
  scValToNative,
  SorobanDataBuilder,
  Transaction,
  TransactionBuilder,
  xdr,
} from "@stellar/stellar-sdk";
import { built, labSuite, project } from "../../../support/project.js";
import { network } from "../../../support/rpc.js";
import { tokenSnapshot, UNKNOWN } from "../../../support/snapshots.js";

const u32 = (value: number) => xdr.ScVal.scvU32(value);
const i128 = (value: bigint) => nativeToScVal(value, { type: "i128" });
const addressOf = (key: Keypair) => new Address(key.publicKey()).toScVal();
const actor = (name: string) =>
  Keypair.fromRawEd25519Seed(createHash("sha256").update(`squall actor ${name}`).digest());

async function withLab(t: TestContext, options = {}) {
  const net = await network(t, options);
  const { server, served, networkPassphrase, funded, draft, send } = net;
  const admin = await funded();
  const alice = await funded();
  const upload = await server.prepareTransaction(
    await draft(admin, Operation.uploadContractWasm({ wasm: built("test/contracts/lab.wasm") })),
  );
  const wasmHash = Buffer.from(scValToNative((await send(upload, admin)).found.returnValue));
  const as = (key: Keypair) => ({
    rpcUrl: served.url,
    allowHttp: true,
    networkPassphrase,
    publicKey: key.publicKey(),
    ...contract.basicNodeSigner(key, networkPassphrase),
  });
  const deployment = await contract.Client.deploy({ admin: admin.publicKey() }, { ...as(admin), wasmHash });
  const { contractId } = (await deployment.signAndSend()).result.options;
  const client = (await contract.Client.from({ ...as(alice), contractId })) as any;
  const call = (name: string, ...args: xdr.ScVal[]) => new Contract(contractId).call(name, ...args);
  const prepared = async (name: string, ...args: xdr.ScVal[]) =>
    server.prepareTransaction(await draft(alice, call(name, ...args)));
  const balance = async (key: Keypair) => (await server.getAccountEntry(key.publicKey())).balance;
  /** The same transaction with other resources. */
  const edited = (transaction: Transaction, edit: (data: any, tx: any) => unknown) => {
    const json = transaction.toEnvelope().toJson() as any;
    edit(json.tx.tx.ext.v1, json.tx.tx);
    return new Transaction(xdr.TransactionEnvelope.fromJson(json), networkPassphrase);
  };
  return { ...net, admin, alice, client, contractId, as, call, prepared, balance, edited };
}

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

test("it begins from a suite's set-up, any step of a repro, or a snapshot", async (t) => {
  const { made, json } = tokenSnapshot();
  const network_id = createHash("sha256").update(Networks.PUBLIC).digest("hex");
  const { folder, start, squall } = project(t, {
    "a.squall.ts": labSuite(`
      lab.add({ amount: 10n });
      world.multisig("board", { signers: world.actors("one", "two", "three"), threshold: 2 });
      handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
      invariant("small", () => lab.total() < 12n);`),
    "a.squall":
      'squall 1\nsuite "lab" from "./a.squall.ts"\nalice add()\nwait 1d\nbob add()\nalice add()\nfound violation small\n',
    "s.json": json((all) => all.map((it) => ({ ...it, live_until: UNKNOWN })), { network_id }),
  });
  const read = async (options: object, address: string, name: string) => {
    const { served, server, draft } = await network(t, options);
    const simulation = await server.simulateTransaction(
      await draft(Keypair.random(), new Contract(served.addresses[address] ?? address).call(name)),
    );
    return [scValToNative((simulation as any).result.retval), served.now.ledger, served.passphrase];
  };
  const total = async (file: string, step?: unknown) =>
    (await read({ from: `${folder}/${file}`, step }, "lab", "total")).slice(0, 2);
  assert.deepEqual(await total("a.squall.ts"), [10n, 1000]);
  assert.deepEqual(await total("a.squall", "start"), [10n, 1000]);
  assert.deepEqual(await total("a.squall", 0), [11n, 1000]);
  assert.deepEqual(await total("a.squall", 1), [12n, 18_280]);
  assert.deepEqual(await total("a.squall"), [13n, 18_280]);
  // Nothing that is signed for it may be valid on the public network.
  assert.deepEqual(await read({ from: `${folder}/s.json` }, made.token, "supply"), [
    2n ** 70n + 3n,
    6000,
    Networks.TESTNET,
  ]);

  const { served, draft, send } = await network(t, { from: `${folder}/a.squall.ts` });
  const spend = () =>
    draft(
      Keypair.fromPublicKey(served.addresses.board),
      Operation.payment({ destination: served.addresses.bob, asset: Asset.native(), amount: "1" }),
    );
  assert.equal((await send(await spend(), actor("one"), actor("one"))).code, "tx_bad_auth");
  assert.equal((await send(await spend(), actor("one"), actor("three"))).status, "SUCCESS");

  const command = start("rpc", "a.squall", "--step=0", "--port=0", "--keys");
  await command.printed("Listening on http://127.0.0.1:");
  process.kill(command.pid, "SIGINT");
  const { status, stdout } = await command.finished;
  assert.equal(status, 0);
  assert.match(stdout, new RegExp(`alice +${actor("alice").publicKey()} +${actor("alice").secret()}`));
  const refusals: [string[], RegExp][] = [
    [["a.squall", "--step=3"], /has no step 3\. It has 3/],
    [["a.squall.ts", "--step=0"], /--step needs a \.squall file/],
    [["nothing.json"], /nothing\.json does not exist/],
    [[`--port=${new URL(served.url).port}`], /port \d+ of 127\.0\.0\.1 cannot be used: address already in use/],
  ];
  for (const [args, message] of refusals) assert.match((await squall("rpc", ...args)).stderr, message);
});
