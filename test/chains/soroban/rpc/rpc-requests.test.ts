// The RPC server's limits and errors, as Stellar RPC's reference gives them.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { test } from "node:test";
import { Asset, Contract, Keypair, Networks, Operation, xdr } from "@stellar/stellar-sdk";
import { fc } from "../../../../engine/index.js";
import { network, post } from "../../../support/rpc.js";

const XLM = new Contract(Asset.native().contractId(Networks.TESTNET));
const KEY = XLM.getFootprint().toXdr("base64");
const times = <T>(count: number, item: T) => Array.from({ length: count }, () => item);

test("the methods that describe the network answer in the SDK's shapes, and time can be advanced", async (t) => {
  const { server, ask, served } = await network(t);
  assert.deepEqual(await server.getNetwork(), {
    friendbotUrl: `${served.url}/friendbot`,
    passphrase: Networks.TESTNET,
    protocolVersion: (await server.getVersionInfo()).protocolVersion,
  });
  const start = await server.getLatestLedger();
  assert.ok(Math.abs(Number(start.closeTime) - Date.now() / 1000) < 600);
  await ask("advanceTime", { ledgers: 10 });
  await ask("advanceTime", { seconds: 11 });
  const later = await server.getLatestLedger();
  assert.deepEqual(
    [later.sequence, later.headerXdr.ledgerSeq, Number(later.closeTime) - Number(start.closeTime)],
    [1013, 1013, 61],
  );
  const { status, latestLedger, oldestLedger, ledgerRetentionWindow } = await server.getHealth();
  assert.deepEqual([status, latestLedger, oldestLedger, ledgerRetentionWindow], ["healthy", 1013, 1000, 120_960]);
  assert.equal((await server.getFeeStats()).sorobanInclusionFee.p99, "100");
  const { entries } = (await ask("getLedgerEntries", { keys: times(200, KEY), xdrFormat: "json" })).result;
  assert.equal(entries[199].dataJson.contract_data.val.contract_instance.executable, "stellar_asset");
});

test("a request past a limit, or malformed, gets the reference's error", async (t) => {
  const { ask, draft } = await network(t);
  const ttlKey = xdr.LedgerKey.fromJson({ ttl: { key_hash: "00".repeat(32) } }).toXdr("base64");
  const events = (more: object) => ["getEvents", { startLedger: 1000, ...more }] as const;
  const faults: [string, unknown, number, RegExp][] = [
    ["getLedgerEntries", { keys: times(201, KEY) }, -32602, /key count \(201\) exceeds maximum supported \(200\)/],
    ["getLedgerEntries", { keys: [KEY, "AAAA"] }, -32602, /cannot unmarshal key value AAAA at index 1/],
    ["getLedgerEntries", { keys: [ttlKey] }, -32602, /ttl entries cannot be queried directly/],
    ["getLedgerEntries", [[KEY]], -32602, /expected an object/],
    ["getLedgerEntries", { keys: [], xdrFormat: "hex" }, -32602, /xdrFormat/],
    ["sendTransaction", { transaction: "AAAA" }, -32602, /^invalid_xdr$/],
    ["getTransaction", { hash: "ab" }, -32602, /unexpected hash length \(2\)/],
    ["getTransaction", { hash: "z".repeat(64) }, -32602, /incorrect hash/],
    ["getEvents", {}, -32602, /startLedger must be positive/],
    [...events({ startLedger: 1001 }), -32600, /within the ledger range: 1000 - 1000/],
    [...events({ pagination: { limit: 10_001 } }), -32602, /limit must not exceed 10000/],
    [...events({ pagination: { cursor: "0000004294967296000-0000000000" } }), -32602, /cannot both be set/],
    [...events({ filters: times(6, {}) }), -32602, /maximum 5 filters/],
    [...events({ filters: [{ contractIds: times(6, XLM.contractId()) }] }), -32602, /maximum 5 contract IDs/],
    [...events({ filters: [{ topics: times(6, ["*"]) }] }), -32602, /maximum 5 topics/],
    [...events({ filters: [{ topics: [times(5, "*")] }] }), -32602, /more than 4 segments/],
    [...events({ filters: [{ topics: [["**", "*"]] }] }), -32602, /only allowed as the last/],
    [...events({ filters: [{ type: "diagnostic" }] }), -32602, /'system' or 'contract'/],
    ["advanceTime", { ledgers: 4_294_967_295 }, -32602, /past the last ledger/],
    ["getLedgers", {}, -32601, /has no getLedgers/],
    ["constructor", {}, -32601, /has no constructor/],
  ];
  for (const [method, params, code, message] of faults) {
    const { error, id, jsonrpc } = await ask(method, params);
    assert.deepEqual([jsonrpc, id, error?.code], ["2.0", 1, code], String(message));
    assert.match(error.message, message);
  }
  const simulated = async (operation: xdr.Operation, more = {}) =>
    (await ask("simulateTransaction", { transaction: (await draft(Keypair.random(), operation)).toXdr(), ...more }))
      .result;
  assert.deepEqual((await ask("simulateTransaction", { transaction: "x" })).result, {
    error: "Could not unmarshal transaction",
    latestLedger: 1000,
  });
  assert.match(
    (await simulated(Operation.bumpSequence({ bumpTo: "1" }))).error,
    /unsupported operation type: bumpSequence/,
  );
  assert.match(
    (await simulated(XLM.call("decimals"), { authMode: "mock" })).error,
    /must be one of enforce,record,record_allow_nonroot/,
  );
  assert.equal(
    (await simulated(Operation.extendFootprintTtl({ extendTo: 9 }), { authMode: "record_allow_nonroot" })).error,
    "cannot set authMode with non-InvokeHostFunction operations",
  );
  assert.deepEqual((await simulated(XLM.call("decimals"), { xdrFormat: "json" })).results, [
    { returnValueJson: { u32: 7 }, authJson: [] },
  ]);
});

test("what is not a request is refused, without waiting for an oversized body", async (t) => {
  const {
    served: { url },
    funded,
  } = await network(t);
  const health = { jsonrpc: "2.0", id: "a", method: "getHealth", params: null };
  const codeOf = async (body: string) => (await post(url, body)).body.error?.code;
  const bodies = [
    "{",
    "",
    "null",
    "[]",
    '{"method":"getHealth","id":1}',
    "[".repeat(200_000),
    JSON.stringify(times(101, health)),
  ];
  assert.deepEqual(await Promise.all(bodies.map(codeOf)), [-32700, -32700, -32600, -32600, -32600, -32700, -32600]);
  assert.equal(
    await codeOf(JSON.stringify(health).replace("null", `{"a":${"[".repeat(99_999)}${"]".repeat(99_999)}}`)),
    -32602,
  );
  const batch = (await post(url, JSON.stringify([health, 5, { ...health, id: undefined }]))).body;
  assert.deepEqual(
    batch.map((it: any) => it.result?.status ?? it.error.code),
    ["healthy", -32600],
  );
  assert.equal((await fetch(url)).status, 405);

  const socket = connect(Number(new URL(url).port), "127.0.0.1");
  socket.write(`POST / HTTP/1.1\r\nHost: x\r\nContent-Length: ${(512 << 10) + 1}\r\n\r\n{`);
  assert.match(String(await once(socket, "data")), /^HTTP\/1\.1 413/);
  socket.destroy();

  const from = (origin: string) => post(url, JSON.stringify(health), { origin });
  assert.equal(
    (await from("http://localhost:5173")).headers.get("access-control-allow-origin"),
    "http://localhost:5173",
  );
  assert.equal((await from("http://localhost.example.com")).status, 403);
  const fund = async (address: string) => (await post(`${url}/friendbot?addr=${address}`, "")).body.detail;
  assert.match(await fund("nobody"), /must be an address/);
  assert.match(await fund((await funded()).publicKey()), /createAccountAlreadyExist/);
});

test("a signed transaction with any byte changed is never applied, and never breaks the server", async (t) => {
  const { ask, draft, funded, server, served } = await network(t);
  const alice = await funded();
  const transaction = await server.prepareTransaction(await draft(alice, XLM.call("decimals")));
  transaction.sign(alice);
  const bytes = Buffer.from(transaction.toXdr(), "base64");
  const { ledger } = served.now;
  const seen = new Set();
  const survives = fc.asyncProperty(fc.nat(bytes.length - 1), fc.integer({ min: 1, max: 255 }), async (at, mask) => {
    const params = {
      transaction: Buffer.from(bytes.map((byte, index) => (index === at ? byte ^ mask : byte))).toString("base64"),
    };
    const { result, error } = await ask("sendTransaction", params);
    seen.add(result?.status ?? error.code);
    assert.equal((await ask("simulateTransaction", params)).error, undefined);
  });
  await fc.assert(survives, { seed: 1, numRuns: 300 });
  assert.deepEqual([[...seen].sort(), served.now.ledger], [[-32602, "ERROR"], ledger]);
});
