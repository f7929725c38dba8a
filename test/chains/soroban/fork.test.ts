import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Contract, Keypair, xdr } from "@stellar/stellar-sdk";
import { built, labSuite, project, withoutTiming } from "../../support/project.js";
import { goBetween, network } from "../../support/rpc.js";

const SUITE = (start: string) => `
import { amount, fc, suite } from "squall-fuzz";
suite("token", ({ world, handler, invariant, configure }) => {
  ${start}
  const to = fc.constantFrom(...users);
  const args = () => fc.record({ to, amount: amount(1n, 50n) });
  handler("transfer", { actors: users, args, call: (from, args) => token.transfer({ from, ...args }) });
  handler("spend", { actors: users, args, call: (from) => token.transfer_from({ spender: from, from, to: from, amount: 1n }) });
  invariant("sums", () => users.reduce((sum, id) => sum + token.balance({ id }), 0n) === token.supply());
});`;

const SERVED = SUITE(`
  configure({ ttl: { minTemporary: 99 }, limits: { writeEntries: 33 } });
  const [admin, ...users] = world.actors("admin", "alice", "bob", "carol");
  const token = world.deploy("token", "./token.wasm", { admin });
  token.mint({ to: users[1], amount: 100n });
  token.approve({ from: users[1], spender: users[1], amount: 9n });`);

async function setUp(t: TestContext) {
  const user = project(t, { "served/a.squall.ts": SERVED, "served/token.wasm": built("examples/token/token.wasm") });
  const net = await network(t, { from: join(user.folder, "served/a.squall.ts") });
  const fork = (options: object, more = "") =>
    user.write(
      "fork.squall.ts",
      SUITE(`
      world.fork(${JSON.stringify(options)});
      const users = ${JSON.stringify(["alice", "bob", "carol"].map((name) => [name, net.served.addresses[name]]))}.map(([name, at]) => world.actor(at, { name }));
      const token = world.contract("${net.served.addresses.token}", { name: "token" });
      ${more}`),
    );
  const run = (...args: string[]) =>
    user.squall("run", "fork.squall.ts", "--seed=1", "--cases=24", "--no-save", "--json=run.json", ...args);
  const forget = () => rmSync(join(user.folder, "token.fork.json"), { force: true });
  return { ...user, ...net, fork, run, forget };
}

test("a fork finds the bug of the suite that is served, on any number of workers, and again with the server stopped", async (t) => {
  const { served, fork, run, squall, report, read, forget, folder } = await setUp(t);
  const spy = await goBetween(t, served.url);
  fork({ rpc: `${spy.url}/secret-key`, headers: { "x-key": "secret-header" } });
  await squall("run", "served", "--seed=1", "--cases=24", "--no-save", "--json=own.json");
  assert.equal((await run("--workers=3")).status, 1);
  const own = report("own.json");
  const forked = report();
  const cache = read("token.fork.json");
  assert.deepEqual(
    forked.findings.map(({ violation }) => violation.source),
    ["sums"],
  );
  // Down to the instructions and the fee, which shows that the cost parameters came through.
  const essence = ({ findings }: typeof own) =>
    findings[0].log.steps.map(({ actor, handler, storage, resources }) => ({ actor, handler, storage, resources }));
  assert.deepEqual(essence(forked), essence(own));
  assert.deepEqual([forked.settings.ttl.min_temporary, forked.settings.limits.write_entries], [99, 33]);
  const [origin] = forked.setup.origins ?? [];
  assert.deepEqual(
    [origin.hash, origin.ledger, origin.notes],
    [createHash("sha256").update(cache).digest("hex"), 1000, []],
  );
  assert.equal(JSON.parse(cache).format, "squall-fork-v1");
  assert.doesNotMatch(cache + read("run.json"), /secret/);
  assert.deepEqual(
    [...new Set(spy.requests.map(({ method }) => method))],
    ["getNetwork", "getLatestLedger", "getLedgerEntries"],
  );
  assert.ok(spy.requests.every(({ headers }) => headers["x-key"] === "secret-header"));
  const batches = spy.requests.flatMap(({ params }) => (params ? [params.keys] : []));
  assert.equal(new Set(batches.flat()).size, batches.flat().length);
  assert.ok(
    batches.slice(1).some((keys) => keys.length > 1),
    "a call's unknown entries go together",
  );

  forget();
  await run("--workers=1");
  assert.deepEqual([withoutTiming(report()), read("token.fork.json")], [withoutTiming(forked), cache]);
  await served.close();
  fork({ rpc: served.url, headers: {} });
  assert.equal((await run("--workers=2")).status, 1);
  // The suite's own text has changed, and a finding has a digest of that.
  const withoutBasis = (it: typeof own) =>
    JSON.stringify(withoutTiming(it), (key, value: unknown) => (key === "found_on" ? undefined : value));
  assert.equal(withoutBasis(report()), withoutBasis(forked));
  assert.equal((await squall("replay", "run.json")).status, 1);
  assert.match((await squall("rpc", "fork.squall.ts", "--port=0")).stderr, /a suite that forks .* cannot be served/);
  assert.ok(existsSync(join(folder, "token.fork.json")));
});

test("a fork takes the network's cost parameters", async (t) => {
  const { served, fork, run, report, forget } = await setUp(t);
  const dear = await goBetween(t, served.url, async (_, __, forward) => {
    const body = await forward();
    for (const entry of body.result.entries ?? []) {
      const data = xdr.LedgerEntryData.fromXdr(entry.xdr, "base64").toJson() as any;
      for (const param of data.config_setting?.contract_cost_params_cpu_instructions ?? [])
        param.const_term = String(BigInt(param.const_term) * 3n);
      entry.xdr = xdr.LedgerEntryData.fromJson(data).toXdr("base64");
    }
    return body;
  });
  const instructions = async (rpc: string) => (
    forget(),
    fork({ rpc }),
    await run(),
    report().findings[0].log.steps[0].resources.instructions
  );
  const ratio = (await instructions(dear.url)) / (await instructions(served.url));
  assert.ok(ratio > 1.5 && ratio < 3, String(ratio));
});

test("entries from later ledgers are warned of, and a fork cannot vouch for entries that it has not seen", async (t) => {
  const { served, fork, run, report, server } = await setUp(t);
  fork({ rpc: served.url });
  await run();
  const newcomer = Keypair.random().publicKey();
  await server.fundAddress(newcomer);
  fork(
    { rpc: served.url },
    `world.asset("XLM").balance({ id: "${newcomer}" });
    invariant("all live", () => world.entries().every(({ status }) => status === "live" || world.now.ledger > 1050));`,
  );
  const { stdout } = await run();
  assert.match(
    stdout,
    /! The network moved on: \d+ entries came from later ledgers, up to 1,001\. 1 of them had changed/,
  );
  assert.equal(report().invariants.find(({ name }) => name === "all live")?.status, "inconclusive");
});

test("a fork neither holds nor accuses on entries that were never there together, and `refresh` settles it", async (t) => {
  const served = labSuite(`for (const slot of [1, 2, 3]) lab.keep({ slot, value: 5 });
    handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });`);
  const { folder, write, squall, report } = project(t, { "served.squall.ts": served });
  const net = await network(t, { from: join(folder, "served.squall.ts") });
  const { lab } = net.served.addresses;
  const run = async (condition: string, refresh = false) => {
    write(
      "fork.squall.js",
      `import { suite } from "squall-fuzz";
      suite("lab", ({ world, handler, invariant }) => {
        world.fork({ rpc: "${net.served.url}", refresh: ${refresh} });
        const lab = world.contract("${lab}", { name: "lab" });
        handler("add", { actors: world.actors("eve"), call: () => lab.add({ amount: 1n }) });
        invariant("it", () => ${condition});
      });`,
    );
    await squall("run", "fork.squall.js", "--seed=1", "--cases=2", "--no-save", "--json=run.json");
    return [report().outcome.status, ...report().doubts.map(({ message }) => message)].join(" ");
  };
  const stranger = await net.funded();
  const send = async (name: string, ...args: number[]) => {
    const operation = new Contract(lab).call(name, ...args.map((it) => xdr.ScVal.scvU32(it)));
    const transaction = await net.server.prepareTransaction(await net.draft(stranger, operation));
    assert.equal((await net.send(transaction, stranger)).status, "SUCCESS");
  };
  assert.equal(await run("lab.kept({ slot: 1 }) === 5"), "held");

  await send("keep", 7, 1);
  assert.equal(await run("lab.kept({ slot: 8 }) === undefined"), "held", "nothing that it has read has changed");

  await send("keep", 1, 6);
  await send("keep", 2, 6);
  await send("forget", 3);
  const changed = /^inconclusive .*assum.* lab .*2.* was at ledger [\d,]+ as it was when fetched, though it changed/;
  assert.match(await run("lab.kept({ slot: 1 }) < lab.kept({ slot: 2 })"), changed);
  assert.match(await run("lab.kept({ slot: 1 }) === lab.kept({ slot: 2 })"), changed);
  assert.match(await run("lab.kept({ slot: 3 }) === undefined"), /^inconclusive .*3.* may have been removed/);
  assert.equal(await run("lab.kept({ slot: 1 }) === lab.kept({ slot: 2 }) && !lab.kept({ slot: 3 })", true), "held");
});

test("against a server that fails, it backs off and then says so, and takes no entry for missing", async (t) => {
  const { served, fork, run, read, forget, report } = await setUp(t);
  const isBalance = ({ params }: any) =>
    params?.keys.some((key: string) => Buffer.from(key, "base64").includes("Balance"));
  const failures: [(response: any, forward: () => Promise<any>) => unknown, RegExp][] = [
    [(response) => void response.writeHead(429).end(), /HTTP 429/],
    [(response) => void response.writeHead(503).end("<html>"), /HTTP 503/],
    [() => undefined, /did not answer within 2 s/],
    [(response) => void response.destroy(), /the connection failed/],
    [
      (response) =>
        void response.writeHead(200, { "content-length": 99 }).write('{"result":', () => response.destroy()),
      /the connection failed/,
    ],
    [
      () => ({ jsonrpc: "2.0", id: 1, error: { code: -32603, message: "database is locked" } }),
      /error -32603, "database is locked"/,
    ],
    [() => ({ jsonrpc: "2.0", id: 1, result: { latestLedger: 1000 } }), /no valid result\.entries/],
    [
      () => ({ jsonrpc: "2.0", id: 1, result: { latestLedger: 999, entries: [] } }),
      /at ledger 999, before the fork's 1000/,
    ],
  ];
  for (const [fail, message] of failures) {
    forget();
    const { url, requests } = await goBetween(t, served.url, (request, response, forward) =>
      isBalance(request) ? fail(response, forward) : forward(),
    );
    // A suite that swallows everything must not get past it either.
    fork({ rpc: `${url}/secret-key`, retries: 2, timeout: "2s" }, "try { token.balance({ id: users[0] }); } catch {}");
    const { status, stderr } = await run("--timeout=1s", "--workers=2");
    assert.equal(status, 2);
    assert.match(stderr, /^error: world\.fork: getLedgerEntries failed at http:\/\/127\.0\.0\.1:\d+ after 3 tries: /);
    assert.match(stderr, message);
    const [first, second, third, ...more] = requests.filter(isBalance).map(({ at }) => at);
    assert.ok(second - first >= 200 && third - second >= 400 && more.length === 0);
    const kept = JSON.parse(read("token.fork.json")).entries.map(({ key }: any) => key);
    assert.ok(kept.length > 0 && !isBalance({ params: { keys: kept } }));
  }
  forget();
  let turn = 0;
  const flaky = await goBetween(t, served.url, (_, response, forward) =>
    ++turn % 5 === 1 ? void response.writeHead(429, { "retry-after": "0.1" }).end() : forward(),
  );
  fork({ rpc: flaky.url });
  assert.equal((await run()).status, 1);
  assert.equal(report().findings[0].violation.source, "sums");
});

test("a cache that is damaged, lacks an entry or is of another network is named", async (t) => {
  const { served, fork, run, read, write } = await setUp(t);
  fork({});
  assert.match((await run()).stderr, /has no `rpc`, and token\.fork\.json does not exist/);
  fork({ rpc: served.url });
  await run();
  const cache = read("token.fork.json");
  const short = JSON.stringify({ ...JSON.parse(cache), entries: JSON.parse(cache).entries.slice(1) });
  const other = await network(t, { passphrase: "Another" });
  const reset = await network(t);
  const faults: [string, object, RegExp][] = [
    [
      short,
      { rpc: reset.served.url },
      /has the instance entry of C\w+ and http.* does not, so it serves another ledger/,
    ],
    [cache.slice(0, 500), {}, /token\.fork\.json is not valid JSON.*To fork afresh, delete it/s],
    [cache.replace("fork-v1", "fork-v2"), {}, /squall-fork-v2/],
    [cache.replace(/"entry":"AAAA/, '"entry":"'), {}, /token\.fork\.json.*entries/s],
    [short, {}, /token\.fork\.json lacks the code entry 0x\w{64}/],
    [short, { rpc: other.served.url }, /is of "Test SDF Network ; September 2015", and http.* serves "Another"/],
  ];
  for (const [text, options, message] of faults) {
    write("token.fork.json", text);
    fork(options);
    assert.match((await run()).stderr, message);
    assert.equal(read("token.fork.json"), text);
  }
});

test("code of a later protocol than the forked network's is refused", async (t) => {
  const { served, fork, run, write } = await setUp(t);
  const older = await goBetween(t, served.url, async ({ method }, _, forward) => {
    const answer = await forward();
    return method === "getLatestLedger" ? { ...answer, result: { ...answer.result, protocolVersion: 27 } } : answer;
  });
  write("v2.wasm", built("examples/token/token_fixed.wasm"));
  fork({ rpc: older.url }, `world.upgrade(token, "./v2.wasm");`);
  const { status, stderr } = await run();
  assert.equal(status, 2);
  assert.match(stderr, /v2\.wasm is built for protocol 28, and the network of token\.fork\.json is at protocol 27/);
});
