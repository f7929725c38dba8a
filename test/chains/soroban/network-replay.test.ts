import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test, type TestContext } from "node:test";
import { Account, Keypair, MuxedAccount, Networks } from "@stellar/stellar-sdk";
import { explorerLink } from "../../../engine/chains/soroban/on-network/connection.js";
import { inSetUp } from "../../support/in-process.js";
import { built, labSuite, project, startSquall } from "../../support/project.js";
import { goBetween, network } from "../../support/rpc.js";
import { example } from "../../support/snapshots.js";

const repro = (folder: string, pattern: RegExp) =>
  example(`${folder}/${readdirSync(example(folder)).find((it) => pattern.test(it)) ?? ""}`);
const TOKEN = repro("token", /\.squall$/);

function lab(t: TestContext, steps: string) {
  const user = project(t, {
    "a.squall.ts": labSuite(`
      const usdc = world.asset("USDC").fund(users, 100n);
      const code = world.upload("lab.wasm");
      handler("pay", { actors: users, args: () => fc.record({ amount: fc.bigInt() }), call: (from, args) => lab.pay({ asset: usdc, from, ...args }) });
      handler("approve", { actors: users, call: (from) => usdc.approve({ from, spender: lab, amount: 1n, expiration_ledger: world.now.ledger + 50 }) });
      handler("spawn", { actors: users, call: () => world.contract(lab.spawn({ code, salt: Buffer.alloc(32) })).add({ amount: 2n }) });
      handler("usurp", { actors: users, call: () => lab.admin_add({ amount: 1n }) });
      handler("extend", { actors: users, call: () => world.extendTtl(world.entries({ contract: lab })[0], 3_000_000) });
      handler("now", { actors: users, call: () => lab.now() });
      invariant("poor", () => usdc.balance({ id: lab }) < 50n);`),
    "a.squall": `squall 1\nsuite "lab" from "./a.squall.ts"\n${steps}\n`,
  });
  return {
    ...user,
    replay: (url: string, ...args: string[]) => user.squall("replay", "a.squall", "--rpc", url, ...args),
  };
}

test("a repro is deployed and played with real transactions, and keys from the environment are never shown", async (t) => {
  const { served, server, funded } = await network(t, { passphrase: Networks.STANDALONE });
  const payer = await funded();
  const alice = Keypair.random();
  const { folder } = project(t);
  const env = { SQUALL_SECRET_KEY: payer.secret(), SQUALL_SECRET_KEY_ALICE: ` ${alice.secret()}\n` };
  // The second time, its accounts are already there.
  for (let round = 0; round < 2; round++) {
    const { status, stdout, stderr } = await startSquall(folder, ["replay", TOKEN, "--rpc", served.url], env).finished;
    assert.equal(status, 1, stdout + stderr);
    assert.match(stdout, /✓ step 2 {2}read token\.balance\(id: alice\): returned 2n/);
    assert.match(stdout, new RegExp(`alice +${alice.publicKey()}`));
    assert.doesNotMatch(stdout + stderr, /S[A-Z2-7]{55}/);
    const [, hash = ""] = /transfer_from.*\n +([0-9a-f]{64})\n/.exec(stdout) ?? [];
    assert.equal((await server.getTransaction(hash)).status, "SUCCESS");
  }
  assert.deepEqual(readdirSync(folder), ["lab.wasm"]);
  const wrong = await startSquall(folder, ["replay", TOKEN, "--rpc", served.url], { SQUALL_SECRET_KEY: "SNOTAKEY" })
    .finished;
  assert.equal(wrong.stderr, "error: SQUALL_SECRET_KEY is not a secret key, which starts with S\n");
});

test("assets, factories, refusals, expiries and short gaps come out as in the sandbox", async (t) => {
  const { served, server } = await network(t, { tick: "100ms" });
  served.advance({ ledgers: 500_000, seconds: 0 });
  const { replay } = lab(
    t,
    "alice approve()\nalice pay(amount: 101n)\nbob usurp()\nbob spawn()\nbob extend()\nwait 30 ledgers 1s\nalice pay(amount: 1n)",
  );
  const { status, stdout, stderr } = await replay(served.url);
  assert.equal(status, 0, stdout + stderr);
  assert.match(
    stdout,
    /✓ step 1 .*contract_error, Error\(Contract, #10\)\n {4}simulated only\n✓ step 2 .*unauthorized/,
  );
  const ledgerOf = async (step: number) =>
    ((await server.getTransaction(new RegExp(`step ${step} .*\n +(\\w+)`).exec(stdout)?.[1] ?? "")) as any).ledger;
  assert.ok((await ledgerOf(5)) - (await ledgerOf(4)) >= 30);
});

test("auth below the root and a muxed address come out as in the sandbox", async (t) => {
  const { served } = await network(t);
  const bob = inSetUp(({ world }) => world.actors("bob")[0].address);
  const { squall } = project(t, {
    "tip_jar.wasm": built("test/contracts/tip_jar.wasm"),
    "a.squall.ts": labSuite(`
      const [usdc, jar] = [world.asset("USDC").fund(users, 100n), world.deploy("jar", "tip_jar.wasm")];
      const to = "${new MuxedAccount(new Account(bob, "0"), "7").accountId()}";
      handler("send", { actors: users, call: (from) => usdc.transfer({ from, to, amount: 1n }) });
      handler("tip", { actors: users, call: (tipper) => jar.tip({ token: usdc, tipper }) });
      invariant("empty", () => jar.tips() === 0 || usdc.balance({ id: users[1] }) === 0n);`),
    "a.squall": `squall 1\nsuite "lab" from "./a.squall.ts"\nalice send()\nalice tip()\n`,
  });
  const { status, stdout, stderr } = await squall("replay", "a.squall", "--rpc", served.url);
  assert.equal(status, 1, stdout + stderr);
  assert.match(stdout, /✓ step 1 {2}read USDC\.balance\(id: bob\): returned 101n/);
});

test("a server that limits its rate is asked again, and is polled once a second at most", async (t) => {
  const { served } = await network(t);
  const limited = new Set(["getLedgerEntries", "sendTransaction"]);
  const unseen = { left: 0 };
  const spy = await goBetween(t, served.url, async ({ method, params }, response, forward) => {
    if (limited.delete(method)) {
      if (method === "sendTransaction") unseen.left = 2;
      response.writeHead(429, { "retry-after": "1" }).end();
      return;
    }
    const answer = await forward();
    if (method !== "getTransaction" || unseen.left-- <= 0) return answer;
    return { ...answer, result: { ...answer.result, status: "NOT_FOUND", txHash: params.hash } };
  });
  const { replay } = lab(t, "alice pay(amount: 60n)");
  const { status, stdout, stderr } = await replay(spy.url);
  assert.deepEqual([status, limited.size], [1, 0], stdout + stderr);
  const sent = spy.requests.findIndex(({ method }) => method === "sendTransaction");
  const [refused, again, ...polls] = spy.requests.slice(sent, sent + 5);
  assert.deepEqual(again.params, refused.params);
  // Only least delays are asserted, which a busy machine cannot shorten.
  for (const gap of [again.at - refused.at, polls[1].at - polls[0].at, polls[2].at - polls[1].at]) assert.ok(gap > 900);

  const closed = await goBetween(t, served.url, (_, it) => void it.writeHead(429, { "retry-after": "3600" }).end());
  assert.match((await replay(closed.url)).stderr, /the replay stopped at .*429/);
  assert.equal(closed.requests.length, 1);
});

test("an outcome that differs makes the replay inconclusive", async (t) => {
  const { served } = await network(t);
  const { status, stdout } = await lab(t, "alice now()\nalice pay(amount: 60n)").replay(served.url);
  assert.equal(status, 3);
  assert.match(stdout, /✗ step 0 {2}lab\.now\(\): returned \d+n here, and returned 1767225600n in the sandbox/);
});

test("a finding that rests on TTLs is not confirmed by a network that has others", async (t) => {
  const { served } = await network(t);
  const file = repro("ttl-archival", /instance_alive/);
  const { status, stdout } = await project(t).squall("replay", file, "--rpc", served.url, "--advance");
  assert.equal(status, 3);
  assert.match(stdout, /inconclusive: the repro may rest on TTLs, and its settings are \{minPersistent: 518400/);
});

test("nothing is sent to the public network, or for a repro that cannot run", async (t) => {
  const { served } = await network(t);
  const spy = await goBetween(t, served.url);
  const { replay, squall } = lab(t, "wait 90d\nalice pay(amount: 60n)");
  assert.match((await replay(spy.url)).stderr, /the gap before step 0, .*90 d.*is too long to wait for/);
  const wallet = await squall("replay", repro("policy-bypass", /^rotation/), "--rpc", spy.url);
  assert.match(wallet.stderr, /needs the signature of wallet, which is a contract/);
  assert.equal(spy.requests.length, 0);

  const mainnet = await goBetween(t, served.url, () => ({
    jsonrpc: "2.0",
    id: 1,
    result: { passphrase: Networks.PUBLIC },
  }));
  const refused = await replay(mainnet.url, "--advance");
  assert.deepEqual([refused.status, mainnet.requests.map(({ method }) => method)], [2, ["getNetwork"]]);
  assert.match(refused.stderr, /serves the public network/);

  assert.equal((await replay(served.url, "--advance")).status, 1);
  assert.ok(served.now.ledger > 90 * 17_280);
  await served.close();
  assert.match(
    (await replay(served.url, "--advance")).stderr,
    /^error: the replay stopped at http:\/\/127\.0\.0\.1:\d+: /,
  );
});

test("only Testnet itself has an explorer", () => {
  assert.equal(
    explorerLink("https://rpc.example.com", Networks.TESTNET, "ab"),
    "https://stellar.expert/explorer/testnet/tx/ab",
  );
  assert.equal(explorerLink("http://127.0.0.1:8000", Networks.TESTNET, "ab"), undefined);
  assert.equal(explorerLink("https://rpc.example.com", Networks.STANDALONE, "ab"), undefined);
});
