// `--algod`, with the embedded ledger in another process as the node.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { test, type TestContext } from "node:test";
import {
  Address,
  Algodv2,
  decodeMsgpack,
  encodeMsgpack,
  generateAccount,
  modelsv2,
  secretKeyToMnemonic,
} from "algosdk";
import { Key, MAINNET, TESTNET } from "../../../engine/chains/algorand/index.js";
import { homeMadeOnAlgorand, idsThat, said } from "../../support/facilitators.js";
import { project, ROOT, startSquall } from "../../support/project.js";
import { replyWith, serving, sparePort } from "../../support/servers.js";

const funded = new Key();
/** What the docs say that a whole run needs. */
const FUNDS = 125_000_000n;
const TOKEN = "token-of-the-node";
const LOCALNET = { id: "dockernet-v1", hash: Buffer.alloc(32, 7).toString("base64") };
const BETANET = { id: "betanet-v1.0", hash: "mFgazF+2uRS1tMiL9dsj01hJGySEmPN28B/TjjvpVW0=" };

async function node(t: TestContext, { id, hash } = LOCALNET, funds = FUNDS) {
  const port = await sparePort();
  const args = [
    "--import",
    "tsx",
    "test/support/algod-process.ts",
    String(port),
    id,
    hash,
    funded.address,
    String(funds),
  ];
  const child = spawn(process.execPath, args, { cwd: ROOT, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => child.stdin.end());
  await once(child.stdout, "data");
  const url = `http://127.0.0.1:${port}`;
  return { url, port, accountOf: (address: string) => new Algodv2("", url).accountInformation(address).do() };
}

async function tested(t: TestContext, algod: string, args: string[], key = funded.mnemonic) {
  const { folder, read, report } = project(t);
  const flags = [
    "--chain",
    "algorand",
    "--algod",
    algod,
    "--late-wait",
    "1ms",
    "--json",
    "run.json",
    "--html",
    "run.html",
  ];
  const env = { SQUALL_ALGOD_KEY: key, SQUALL_ALGOD_TOKEN: TOKEN };
  const { status, stdout, stderr } = await startSquall(folder, ["x402", "test", ...args, ...flags], env).finished;
  const everything = stdout + stderr + read("run.json") + read("run.html");
  for (const secret of [key, funded.secret, funded.mnemonic, TOKEN])
    assert.ok(!everything.includes(secret), "a secret shows");
  return { status, stderr, report: report() };
}

test("a sound facilitator holds on a node that asks for its token and confirms late, and the funds come back", async (t) => {
  const { url, accountOf } = await node(t);
  const asked = new Set<string>();
  /** As on a network, a transaction is first seen in the pool. */
  const guarded = async (incoming: IncomingMessage, response: ServerResponse) => {
    if (incoming.headers["x-algo-api-token"] !== TOKEN)
      return replyWith(response, { message: "Invalid API Token" }, 401);
    const path = String(incoming.url);
    const body = incoming.method === "POST" ? Buffer.concat(await incoming.toArray()) : undefined;
    const reply = await fetch(url + path.replace(/after\/\d+/, "after/0"), { method: incoming.method, body });
    let bytes: Uint8Array = new Uint8Array(await reply.arrayBuffer());
    if (reply.ok && path.includes("/pending/") && !asked.has(path)) {
      asked.add(path);
      const { txn } = decodeMsgpack(bytes, modelsv2.PendingTransactionResponse);
      bytes = encodeMsgpack(new modelsv2.PendingTransactionResponse({ txn, poolError: "" }));
    }
    return response.writeHead(reply.status).end(bytes);
  };
  const leaky = 'echo "key: [$SQUALL_ALGOD_KEY] $SQUALL_ALGOD_TOKEN $SQUALL_FACILITATOR_MNEMONIC"';
  const command = `${leaky} && cd "${ROOT}examples/x402-algorand" && node --import tsx start-home-made.ts`;
  const { status, stderr, report } = await tested(t, await serving(t, guarded), ["--command", command]);
  assert.deepEqual([said(report), status, idsThat("held", report).length], ["", 0, 19]);
  assert.doesNotMatch(stderr, /clean-up failed/);
  assert.match(JSON.stringify(report), /key: \[\] \[removed\] \[removed\]"/);
  assert.match(JSON.stringify(report), /"https:\/\/lora\.algokit\.io\/localnet\/transaction\/[A-Z2-7]{52}"/);
  const { amount, assets = [] } = await accountOf(funded.address);
  assert.deepEqual(assets, []);
  assert.ok(FUNDS - amount < 3_500_000n, `it cost ${FUNDS - amount} microAlgos`);
});

test("an account that a check empties or takes over is given back", async (t) => {
  const { url, port, accountOf } = await node(t, TESTNET.genesis);
  const account = generateAccount();
  const faulty = await homeMadeOnAlgorand(t, port, "unchecked_fee_payer", account);
  const { status, report } = await tested(t, url, [faulty, "--only", "A1,A7"], `"${funded.secret}"\r\n`);
  assert.deepEqual([status, report.findings.length, report.doubts], [1, 8, []]);
  assert.match(report.invariants[1].why_skipped ?? "", /no account of its own can be made to hold the asset/);
  const { amount, authAddr } = await accountOf(account.addr.toString());
  assert.equal(authAddr, undefined);
  assert.ok(amount > 3_000_000n, `it has ${amount} microAlgos`);
});

test("a node that is down, slow, on another network or no algod gets a clear error, and so does a wrong key", async (t) => {
  const [local, mainnet, betanet, poor] = await Promise.all([
    node(t),
    node(t, MAINNET.genesis),
    node(t, BETANET),
    node(t, LOCALNET, 900_000n),
  ]);
  const account = generateAccount();
  const facilitator = await homeMadeOnAlgorand(t, local.port, undefined, account);
  const ownKey = await homeMadeOnAlgorand(t, local.port, undefined, {
    addr: Address.fromString(funded.address),
    sk: Buffer.from(funded.secret, "base64"),
  });
  const redirecting = await serving(t, (_, it) => it.writeHead(307, { location: local.url }).end());
  const cases: [algod: string, RegExp, key?: string, facilitator?: string][] = [
    [
      `http://127.0.0.1:${await sparePort()}/hunter22`,
      /the node at http:\S+\/\.\.\. cannot be reached: connection refused/,
    ],
    [await serving(t, () => undefined), /the node at http:\S+ gave no reply within 2s/],
    [mainnet.url, /is on MainNet, where the checks would spend real funds/],
    [betanet.url, /is on BetaNet \(algorand:mFgazF-2\S+\), and \/supported lists the exact scheme on algorand:SGO1/],
    [await serving(t, (_, it) => it.end("<html>")), /does not answer as an algod does/],
    [await serving(t, (_, it) => replyWith(it, {})), /does not answer as an algod does|so it is no algod/],
    [await serving(t, (_, it) => replyWith(it, { message: `not ${TOKEN}` }, 401)), /does not take the token/],
    [await serving(t, (_, it) => replyWith(it, { message: `not ${TOKEN}` }, 503)), /HTTP 503, not \[removed\]/],
    [redirecting, /answered HTTP 307/],
    [poor.url, /the funded account \w+ holds too little/],
    [local.url, /neither an account's 25 words nor its 64 bytes/, funded.mnemonic.replace(/\w+$/, "squall")],
    [local.url, /has no funds on dockernet-v1/, secretKeyToMnemonic(generateAccount().sk)],
    [local.url, /the facilitator's own key/, undefined, ownKey],
  ];
  for (const [algod, message, key, url = facilitator] of cases) {
    const { status, report } = await tested(t, algod, [url, "--only", "U2", "--timeout", "2s"], key);
    assert.deepEqual([status, idsThat("inconclusive", report)], [3, ["U2"]], String(message));
    assert.match(said(report), message);
    assert.doesNotMatch(JSON.stringify(report), /hunter22/);
  }
  assert.equal((await mainnet.accountOf(funded.address)).amount, FUNDS);
});
