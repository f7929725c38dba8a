import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { Keypair } from "@stellar/stellar-sdk";
import { run } from "../../../dist/lib/index.js";
import { questionIn } from "../../../engine/chains/soroban/mock/custom/question.js";
import { built, project, startSquall, withoutTiming } from "../../support/project.js";
import { goBetween, network } from "../../support/rpc.js";

const SERVED = `import { suite } from "squall-fuzz";
suite("served", ({ world }) => {
  const [keeper, heir, saver] = world.actors("keeper", "heir", "saver");
  const gold = world.asset("GOLD").fund(saver, 10n ** 9n).fund([heir, keeper], 0n);
  for (const [name, is_lax] of [["strict", false], ["lax", true]]) {
    const estate = world.deploy(name, "./estate.wasm", { admin: keeper, heir, token: gold, is_lax });
    estate.initialize({ seal: 77 });
    estate.deposit({ owner: saver, amount: 5000n });
    gold.fund(estate, 10n ** 6n);
  }
  world.deploy("token", "./token.wasm", { admin: keeper }).mint({ to: saver, amount: 100n });
});`;

async function setUp(t: TestContext) {
  const source = project(t, {
    "a.squall.js": SERVED,
    "estate.wasm": built("test/contracts/estate.wasm"),
    "token.wasm": built("examples/token/token_fixed.wasm"),
  });
  const net = await network(t, { from: join(source.folder, "a.squall.js") });
  return { ...project(t), ...net, at: net.served.addresses };
}

const SEARCH = ["--seed=1", "--cases=12", "--steps=8", "--json=run.json"];

test("--fork learns who is who from what calls read, only reads, keeps no secret, and repeats offline", async (t) => {
  const { served, at, squall, report, read, folder } = await setUp(t);
  const spy = await goBetween(t, served.url);
  const onFork = ["--fork", `${spy.url}/secret-key`, "--header", "x-key: secret-header", "--contract", at.lax];
  const found = await squall("run", ...onFork, ...SEARCH, "--workers=2", "--html=run.html", "--junit=run.xml");
  assert.equal(found.status, 1, found.stderr);
  const first = report();
  const cache = read(first.file);
  assert.deepEqual(first.deployed, { contracts: [at.lax], fork: true });
  const named = first.plan?.filter((line) => /^(admin|user|token) .* at /.test(line));
  assert.deepEqual(named?.map((line) => line.replace(/^(\w+) .*"(\w+)"$/, "$1 $2")).sort(), [
    ...[`admin ${at.keeper}`, `admin ${at.heir}`].sort(),
    `token ${at.GOLD}`,
    `user ${at.saver}`,
  ]);
  // Each is only a warning, or nothing, to checks that do not know the admin's entry and the seal's.
  const messages = first.findings.map(({ violation }) => violation.message).join("\n");
  assert.match(messages, /set_motto lets anyone choose .* The contract has an admin/);
  assert.match(messages, /initialize worked a second time/);
  assert.doesNotMatch(messages, /pay_heir/);
  assert.deepEqual(
    [...new Set(spy.requests.map(({ method }) => method))],
    ["getNetwork", "getLatestLedger", "getLedgerEntries"],
  );
  assert.ok(spy.requests.every(({ headers }) => headers["x-key"] === "secret-header"));

  const asked = spy.requests.length;
  assert.equal((await startSquall(folder, ["replay"], { RPC_URL: spy.url }).finished).status, 1);
  assert.equal((await squall("replay", "run.json")).status, 1);
  await squall(...first.repeat.slice(1), "--no-replay", "--no-save", "--json=again.json");
  assert.deepEqual(withoutTiming(report("again.json")), withoutTiming(first));
  assert.equal(spy.requests.length, asked);

  rmSync(join(folder, first.file));
  await squall("run", ...onFork, ...SEARCH, "--workers=1", "--no-replay", "--no-save");
  assert.deepEqual([withoutTiming(report()), read(first.file)], [withoutTiming(first), cache]);

  rmSync(join(folder, first.file));
  const written = await squall("init", ...onFork);
  assert.equal(written.status, 0, written.stderr);
  const args = ["run", `${first.suite}.squall.ts`, ...SEARCH, "--no-replay", "--no-save"];
  await startSquall(folder, args, { RPC_URL: spy.url }).finished;
  assert.equal(
    report()
      .findings.map(({ violation }) => violation.message)
      .join("\n"),
    messages,
  );
  const files = readdirSync(folder, { withFileTypes: true }).filter((it) => it.isFile());
  const all =
    [found, written].flatMap(({ stdout, stderr }) => [stdout, stderr]).join() + files.map((it) => read(it.name)).join();
  assert.ok(!/secret-(key|header)/.test(all) && !all.includes(spy.url));
});

test("a sound contract holds on a fork, and a cache that the network has left behind is neither judged nor lost", async (t) => {
  const { served, at, squall, report, read, server } = await setUp(t);
  const onFork = ["run", "--fork", served.url, "--contract", at.strict, ...SEARCH];
  const { status, stdout } = await squall(...onFork);
  assert.deepEqual([status, report().warnings], [0, []], stdout);
  const { file } = report();
  const cache = read(file);

  const alice = Object.entries(report().addresses).find(([, name]) => name === "alice")?.[0];
  await server.fundAddress(alice as string);
  assert.match((await squall(...onFork)).stderr, /have since changed\. .*add --refresh/);
  assert.equal(read(file), cache);
  assert.equal((await squall(...onFork, "--refresh")).status, 0);
  assert.equal(report().setup.origins?.[0]?.ledger, 1001);
});

test("with no suite, entries that change while the fork reads make the run inconclusive", async (t) => {
  const { served, at, squall, report } = await setUp(t);
  const moving = await goBetween(t, served.url, async ({ params }, _, forward) => {
    const body = await forward();
    if (!params) return body;
    body.result.latestLedger++;
    for (const entry of body.result.entries)
      if (Buffer.from(entry.key, "base64").includes("Count")) entry.lastModifiedLedgerSeq = body.result.latestLedger;
    return body;
  });
  assert.equal((await squall("run", "--fork", moving.url, "--contract", at.strict, ...SEARCH)).status, 3);
  assert.match(report().doubts[0]?.message ?? "", /Count.* changed in ledger 1,001.*--refresh/);
});

test("the library compares new code with a fork's, and refuses what does not go with a fork", async (t) => {
  const { served, at, write, folder } = await setUp(t);
  write("v2.wasm", built("examples/token/token.wasm"));
  const home = process.cwd();
  process.chdir(folder);
  try {
    const options = { fork: served.url, contracts: [at.token], seed: 1, cases: 32 };
    const [compared] = await run([], { ...options, upgrade: "v2.wasm", only: "same_after_upgrade" });
    assert.match(compared.findings[0]?.violation.message ?? "", /transfer_from/);
    const stranger = `C${"A".repeat(51)}HK3M`;
    const refusals: [string[], object, RegExp][] = [
      [[], { contracts: [] }, /--fork needs --contract/],
      [[], { contracts: [stranger] }, /there is no contract CAAA\w+ on the fork, which is of "Test SDF/],
      [["v2.wasm"], {}, /takes no files/],
      [[], { snapshot: "state.json" }, /either --fork or --snapshot/],
      [[], { fork: "none.json" }, /--fork has no URL, and none\.json does not exist/],
      [[], { fork: compared.file, refresh: true }, /need --fork with a URL/],
      [[], { fork: "127.0.0.1:1/secret.json" }, /^(?!.*secret).*expected an http/s],
      [[], { headers: { "x-key": "secret\n" } }, /^(?!.*secret).*one line of ASCII/s],
    ];
    for (const [paths, more, message] of refusals) await assert.rejects(run(paths, { ...options, ...more }), message);
  } finally {
    process.chdir(home);
  }
});

test("in a suite, the checks neither hold nor accuse for want of an entry that the fork has not listed", async (t) => {
  const { served, at, write, squall, report, read } = await setUp(t);
  const verdicts = async (entries: string[]) => {
    write(
      "a.squall.js",
      `import { suite } from "squall-fuzz";
      import { authChecks, valueChecks } from "squall-fuzz/packs";
      suite("a", (context) => {
        const { world, handler } = context;
        world.fork({ rpc: "${served.url}", entries: ${JSON.stringify(entries)} });
        const estate = world.contract("${at.lax}", { name: "estate" });
        const actors = world.actors("eve");
        handler("initialize", { actors, call: () => estate.initialize({ seal: 1 }) });
        handler("pay", { actors, call: () => estate.pay_heir({ memo: true }) });
        const checked = { contracts: estate, actors, tokens: [world.asset("${at.GOLD}")] };
        authChecks(context, checked);
        valueChecks(context, checked);
      });`,
    );
    const { stderr } = await squall("run", "a.squall.js", ...SEARCH, "--steps=1", "--no-save");
    const statusOf = (name: string) => report().invariants.find((it) => it.name === name)?.status ?? stderr;
    return [statusOf("initializes_once"), statusOf("no_free_payout")];
  };
  assert.deepEqual(await verdicts([]), ["violated", "inconclusive"]);
  const keys: string[] = JSON.parse(read("a.fork.json")).entries.map(({ key }: any) => key);
  assert.deepEqual(await verdicts(keys.filter((key) => Buffer.from(key, "base64").includes("Heir"))), [
    "violated",
    "held",
  ]);
  assert.match((await verdicts(["AAAA"]))[0], /entries.*expected an entry's id/);
});

test("mocks work on a fork, and their questions are never put to the server", async (t) => {
  const { served, at, write, squall, report, server } = await setUp(t);
  const spy = await goBetween(t, served.url);
  const suite = (more: string) => `import { suite } from "squall-fuzz";
    import { mockHandlers } from "squall-fuzz/packs";
    suite("a", (context) => {
      const { world, handler, invariant } = context;
      world.fork({ rpc: "${spy.url}" });
      const gold = world.asset("${at.GOLD}");
      const estate = world.contract("${at.strict}", { name: "estate" });
      const actors = world.actors("eve");
      ${more}
      const oracle = world.mockOracle("oracle", { assets: [gold] });
      const coin = world.mockToken("coin");
      coin.mint({ to: actors[0], amount: 5n });
      // It reads the network's entries both before and after it is asked.
      const agent = world.mock("agent", {
        collect: { args: {}, run(_, self) {
          estate.pay_heir({ memo: true });
          self.storage.set("calls", (self.storage.get("calls") ?? 0) + 1);
        } },
      });
      mockHandlers(context, { mocks: [oracle], actors });
      handler("collect", { actors, call: () => agent.collect() });
      invariant("the heir has little", () => gold.balance({ id: "${at.heir}" }) < 2n);
      invariant("the mock token keeps its books", () => coin.balance({ id: actors[0] }) === 5n);
    });`;
  const violated = async (more = "") => {
    write("a.squall.js", suite(more));
    const { status, stderr } = await squall("run", "a.squall.js", ...SEARCH, "--no-save");
    assert.equal(status, 1, stderr);
    return report().findings.map(({ violation, log }) => [violation.source, log.steps.length]);
  };
  assert.deepEqual(await violated(), [["the heir has little", 2]]);
  // Once the network has moved on, each call is also run on an empty ledger, to list what it reads.
  const newcomer = Keypair.random().publicKey();
  await server.fundAddress(newcomer);
  assert.deepEqual(await violated(`world.actor("${newcomer}");`), [["the heir has little", 2]]);
  const keys = spy.requests.flatMap(({ params }) => params?.keys ?? []);
  assert.deepEqual(
    keys.filter((key) => questionIn(Buffer.from(key, "base64"))),
    [],
  );
});
