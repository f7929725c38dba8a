import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { addressOf, advance, attempt, nameOf, type SuiteContext } from "../../../engine/index.js";
import { differential, ttlArchival } from "../../../engine/packs/index.js";
import { build, fuzz, inSetUp, laboratory, refusalOf } from "../../support/in-process.js";
import { built, project } from "../../support/project.js";
import { example, snapshotOf, tokenSnapshot, UNKNOWN } from "../../support/snapshots.js";

const HELD = 2n ** 70n + 3n;
const { made, json } = tokenSnapshot();
const saved = (t: TestContext, text: string | Uint8Array) => join(project(t, { "s.json": text }).folder, "s.json");
const isCode = ({ key }: any) => "contract_code" in key;

test("every shape of snapshot gives the same ledger, with integers past 2^53 exact", (t) => {
  const pairs = json((all) => all.map(({ key, entry, live_until }) => [key, [entry, live_until]]));
  const inParts = pairs.replace(/"i128": "(\d+)"/g, (_, digits: string) => {
    return `"i128": { "hi": ${BigInt(digits) >> 64n}, "lo": ${BigInt.asUintN(64, BigInt(digits))} }`;
  });
  const nested = `{ "generators": {}, "auth": [[]], "ledger": ${inParts}, "events": [] }`;
  const oldSetting = { entry: { data: { config_setting: { bucketlist_size_window: [1] } } }, live_until: null };
  for (const text of [
    json(),
    pairs,
    nested,
    `\ufeff${json().replaceAll("\n", "\r\n")}`,
    json((all) => [oldSetting, ...all]),
  ]) {
    inSetUp(({ world }) => {
      world.load(saved(t, text));
      assert.equal(world.contract(made.token).balance({ id: made.alice }), HELD);
      assert.deepEqual(world.now, { ledger: 6000, timestamp: 1_767_250_600n });
    });
  }
  const low = 2n ** 64n - 1n;
  inSetUp(({ world }) => {
    world.load(saved(t, inParts.replaceAll('"lo": 3 ', `"lo": ${low} `)));
    assert.equal(world.contract(made.token).supply(), 2n ** 70n + low);
  });
});

const samples = process.env.SQUALL_SAMPLE_SNAPSHOTS;
test(
  "the snapshots of soroban-sdk's own tests load",
  { skip: !samples && "SQUALL_SAMPLE_SNAPSHOTS names no folder" },
  () => {
    const numbered = (tail: string) => `C${"A".repeat(51)}${tail}`;
    for (const name of readdirSync(samples ?? "")) {
      inSetUp(({ world }) => {
        world.load(join(samples ?? "", name));
        if (name.startsWith("mainnet")) {
          const xlm = world.asset("XLM");
          assert.equal(addressOf(xlm), "CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA");
          assert.equal(xlm.balance({ id: "CCW67TSZV3SSS2HXMBQ5JFGCKJNXKZM7UQUWUZPUTHXSTZLEO7SJMI75" }), 123_456_789n);
          assert.equal(
            xlm.balance({ id: "GA5ZSEJYB37JRC5AVCIA5MOP4RHTM335X2KGX3IHOJAPP5RE34K4KZVN" }),
            212_834_013_420n,
          );
        } else {
          const token = world.contract("CBEPDNVYXQGWB5YUBXKJWYJA7OXTZW5LFLNO5JRRGE6Z6C5OSUZPCCEL");
          assert.equal(token.allowance({ from: numbered("ITA4"), spender: numbered("K3IM") }), 20n);
          assert.throws(
            () => world.contract(numbered("HK3M")),
            /lacks the code of C\w+HK3M, .*e3b0c442.*compiled into a Rust test/,
          );
        }
      });
    }
  },
);

test("a file that is cut short, foreign or wrong in one entry is refused with the place", (t) => {
  const wrong = (edit: (all: any[]) => unknown) => json((all) => (edit(all), all));
  const faults: [string | Uint8Array, RegExp][] = [
    [json().slice(0, 900), /s\.json is cut short: .* at line \d+ column \d+/],
    ["", /s\.json is cut short/],
    ['{ "name": "x" }', /is not a ledger snapshot: it has no ledger_entries/],
    ['{ "ledger": 5 }', /is not a ledger snapshot: .* at line 1/],
    ["[1, 2]", /is not a ledger snapshot/],
    [json().replace('"timestamp"', '"time"'), /it has no timestamp/],
    [Buffer.from(`\ufeff${json()}`, "utf16le"), /is not UTF-8/],
    [wrong((all) => (all[1].entry.data.account.balance = "x")), /ledger_entries\[1\], on line \d+: /],
    [
      wrong((all) => (all[2].entry.data = { wallet: {} })),
      /ledger_entries\[2\], on line \d+: unknown variant `wallet`$/,
    ],
    [
      wrong((all) => (all.find(isCode).entry.data.contract_code.code += "00")),
      /\], on line \d+: its code does not have the hash/,
    ],
    [wrong((all) => all.push({ ...all.at(-1), live_until: 7 })), /an earlier entry has the same key/],
    [json(undefined, { sequence_number: UNKNOWN }), /s\.json is at ledger 4294967295/],
    [json(undefined, { max_entry_ttl: 5 }), /the network settings in .*s\.json.*minimum is above the maximum/],
  ];
  for (const [text, message] of faults) assert.throws(() => build(({ world }) => world.load(saved(t, text))), message);
  assert.throws(() => build(({ world }) => world.load("nothing.json")), /nothing\.json cannot be read: no such file/);
  assert.throws(
    () =>
      build(({ world }) => {
        world.asset("A");
        world.load(saved(t, json()));
      }),
    /must come before any contract/,
  );
});

test("a contract whose code is absent is named, and is never a finding or a refusal", (t) => {
  const file = saved(
    t,
    json((all) => all.filter((it) => !isCode(it))),
  );
  const message = new RegExp(`the snapshot lacks the code of ${made.token}, the contract_code entry [0-9a-f]{64}`);
  assert.throws(() => build(({ world }) => (world.load(file), world.contract(made.token))), message);
  const throughAnother = ({ world, handler, configure }: SuiteContext) => {
    configure({ panics: "reject" });
    world.load(file);
    const { lab, alice } = laboratory(world);
    handler("pay", { actors: alice, call: (from) => lab.pay({ asset: made.token, from, amount: 1n }) });
  };
  assert.throws(() => fuzz(throughAnother), message);
  inSetUp(({ world }) => {
    world.load(file);
    world.upload(example("token/token.wasm"));
    assert.equal(world.contract(made.token).supply(), HELD);
    assert.throws(() => world.contract(world.address("nobody")), /there is no contract at nobody in .*s\.json/);
  });
});

test("any address can act, with strict auth, and none can under real auth", (t) => {
  const file = saved(
    t,
    json((all) => all.filter(({ key }) => key.account?.account_id !== made.bob)),
  );
  const body = ({ world, handler, invariant }: SuiteContext) => {
    world.load(file);
    const token = world.contract(made.token);
    const alice = world.actor(made.alice, { name: "alice" });
    const bob = world.actor(made.bob);
    const purse = world.actor(world.address("purse"));
    token.transfer({ from: alice, to: purse, amount: 100n });
    handler("spend", {
      actors: [alice, purse],
      expect: "success",
      call: (from) => token.transfer({ from, to: bob, amount: 1n }),
    });
    handler("approve", {
      actors: bob,
      expect: "success",
      call: (from) => token.approve({ from, spender: alice, amount: 1n }),
    });
    handler("steal", { actors: bob, expect: "refused", call: (to) => token.transfer({ from: alice, to, amount: 1n }) });
    invariant("supply", () => token.supply() === HELD);
  };
  assert.equal(fuzz(body).status, "held");
  assert.throws(() => fuzz(body, { auth: "real" }), /must sign, and Squall has no key for it/);
  assert.throws(() => build(({ world }) => world.actors(made.alice)), /use world\.actor/);
});

test("a snapshot brings its network, TTLs and limits, unless the suite gives its own", (t) => {
  const setting = {
    entry: { last_modified_ledger_seq: 0, data: { config_setting: { contract_max_size_bytes: 777 } }, ext: "v0" },
  };
  const network_id = "7ac33997544e3175d266bd022439b22cdb16508c01163f26e5cb2a3e1045a979";
  const file = saved(
    t,
    json((all) => [...all, setting], { network_id, min_temp_entry_ttl: 16 }),
  );
  inSetUp(({ world, configure }) => {
    const [carol] = world.actors("carol");
    world.load(file);
    assert.deepEqual(
      [world.settings.ttl.name, world.settings.ttl.minTemporary, world.settings.limits.codeBytes],
      ["snapshot", 16, 777],
    );
    configure({ ttl: { max: 3_000_000 }, limits: { writeEntries: 9 } });
    assert.deepEqual(
      [world.settings.ttl.minTemporary, world.settings.limits.codeBytes, world.settings.limits.writeEntries],
      [16, 777, 9],
    );
    const xlm = world.asset("XLM").fund(carol, 1n);
    assert.equal(addressOf(xlm), "CAS3J7GYLGXMF6TDJBBYYSE3HQ6BBSMLNUQ34T6TZMYMW2EVH34XOWMA");
  });
});

test("an asset of a snapshot can fund new actors", (t) => {
  const issued = snapshotOf(({ world }) => addressOf(world.asset("USDC")));
  inSetUp(({ world }) => {
    world.load(
      saved(
        t,
        issued.json((all) => all.filter(({ key }) => !key.account)),
      ),
    );
    const [carol] = world.actors("carol");
    const usdc = world.asset(issued.made).fund(carol, 9n);
    assert.deepEqual([nameOf(usdc), usdc.balance({ id: carol })], ["USDC", 9n]);
    assert.equal(refusalOf(() => usdc.burn({ from: carol, amount: 10n })).name, "BalanceError");
  });
});

test("where TTLs are not known, a check on them is inconclusive, and other checks still decide", (t) => {
  const blind = json((all) => all.map((it) => ({ ...it, live_until: UNKNOWN })));
  const body = (text: string) => (context: SuiteContext) => {
    const { world, handler, invariant, configure } = context;
    world.load(saved(t, text));
    configure({ advance: advance.fixed(1) });
    const token = world.contract(made.token);
    const alice = world.actor(made.alice);
    handler("burn", { actors: alice, call: (from) => token.burn({ from, amount: 1n }) });
    invariant("live", () => world.entries().every(({ status }) => status === "live"));
    invariant("short", () => world.entries().every(({ liveUntil }) => liveUntil < 10_000_000));
    invariant("supply", () => token.supply() <= HELD);
  };
  const statuses = (text: string) => fuzz(body(text)).invariants.map(({ status }) => status);
  assert.deepEqual(statuses(json()), ["held", "held", "held"]);
  assert.deepEqual(statuses(blind), ["inconclusive", "inconclusive", "held"]);
  const { status, doubts } = fuzz(body(blind));
  assert.equal(status, "inconclusive");
  assert.match(doubts[0]?.message ?? "", /"live" cannot be decided: the snapshot does not know the TTL of/);

  const withPack = (keepAlive: boolean) =>
    fuzz((context) => {
      const { world, handler } = context;
      world.load(saved(t, blind));
      const token = world.contract(made.token);
      const alice = world.actor(made.alice);
      const [to] = world.actors("carol");
      handler("pay", { actors: alice, call: (from) => token.transfer({ from, to, amount: 1n }) });
      ttlArchival(context, { keepAlive: () => keepAlive, invariants: ["no_mid_lifecycle_expiry", "instance_alive"] });
    }).invariants.map(({ status }) => status);
  // Carol's balance is a new entry, whose TTL is known.
  assert.deepEqual(withPack(true), ["violated", "inconclusive"]);
  assert.deepEqual(withPack(false), ["inconclusive", "inconclusive"]);
});

test("an unknown TTL that set-up, a handler or an upgrade's comparison needs makes the run inconclusive", (t) => {
  const file = saved(
    t,
    json((all) => all.map((it) => ({ ...it, live_until: UNKNOWN }))),
  );
  const statusWith = (where: string) =>
    fuzz((context) => {
      const { world, handler, invariant } = context;
      world.load(file);
      const token = world.contract(made.token);
      const alice = world.actor(made.alice);
      const last = world.ghost(1);
      const note = (here: string) => here === where && (last.value = world.entries({ contract: token })[0].liveUntil);
      note("set-up");
      handler("burn", { actors: alice, call: (from) => [note("handler"), token.burn({ from, amount: 1n })] });
      invariant("alive", () => last.value > 0);
      if (where === "upgrade") differential(context, { contract: token, wasm: example("token/token_fixed.wasm") });
    }).status;
  assert.deepEqual(["nowhere", "set-up", "handler", "upgrade"].map(statusWith), [
    "held",
    "inconclusive",
    "inconclusive",
    "inconclusive",
  ]);
});

test("world.upgrade swaps the code and keeps the state", (t) => {
  inSetUp(({ world }) => {
    world.load(saved(t, json()));
    const selfSpend = (token: any) => {
      token.approve({ from: made.alice, spender: made.alice, amount: 1n });
      token.transfer_from({ spender: made.alice, from: made.alice, to: made.alice, amount: 1n });
      return token.balance({ id: made.alice });
    };
    assert.equal(selfSpend(world.contract(made.token)), HELD + 1n);
    assert.equal(selfSpend(world.upgrade(made.token, example("token/token_fixed.wasm"))), HELD + 1n);
    assert.ok(attempt(() => world.upgrade(made.token, "lab.wasm").now()).ok);
    assert.throws(() => world.upgrade(world.asset("A"), "lab.wasm"), /there is no Wasm contract at A/);
    assert.throws(() => world.upgrade(made.token, new Uint8Array(32)), /a hash that world\.upload gave/);
  });
});

test("--snapshot and --contract need no suite, and the finding replays, repeats and is written out", async (t) => {
  const fixed = tokenSnapshot("token/token_fixed.wasm");
  const { squall, report, folder, read } = project(t, {
    "state.json": json(),
    "fixed.json": fixed.json(),
    "v2.wasm": built("examples/token/token.wasm"),
  });
  const found = await squall(
    "run",
    "--snapshot",
    "state.json",
    "--contract",
    made.token,
    "--seed=1",
    "--cases=32",
    "--json=run.json",
  );
  assert.equal(found.status, 1, found.stderr);
  assert.match(found.stdout, /Began from state\.json at ledger 6,000: \d+ entries/);
  const first = report();
  assert.match(first.findings[0]?.violation.message ?? "", /transfer_from/);
  assert.match(first.setup.origins?.[0]?.hash ?? "", /^[0-9a-f]{64}$/);
  assert.ok(first.coverage?.[0]?.reached);
  assert.equal((await squall("replay")).status, 1);
  await squall(...first.repeat.slice(1), "--no-replay", "--no-save", "--workers=1", "--json=again.json");
  assert.deepEqual(report("again.json").findings, first.findings);
  assert.match(
    (await squall("export", "--from=run.json", "--out=a.rs")).stderr,
    /begins from a snapshot, which a Rust test cannot/,
  );

  const onFixed = ["--snapshot", "fixed.json", "--contract", made.token];
  assert.equal((await squall("run", ...onFixed, "--seed=1", "--cases=96")).status, 0);
  await squall("run", ...onFixed, "--upgrade=v2.wasm", "--seed=1", "--cases=32", "--json=run.json");
  assert.deepEqual(
    report().findings.map(({ violation }) => violation.source),
    ["same_after_upgrade"],
  );
  assert.equal((await squall("replay", "run.json")).status, 1);

  assert.equal((await squall("init", "--snapshot", "state.json", "--contract", made.token)).status, 0);
  const suite = `${first.suite}.squall.ts`;
  assert.match(read(suite), /world\.load\("\.\/state\.json"\)/);
  assert.equal((await squall("run", suite, "--seed=1", "--cases=32", "--no-save")).status, 1);
  assert.ok(existsSync(join(folder, `${first.suite}.contract.d.ts`)));

  const stranger = `C${"A".repeat(51)}HK3M`;
  const refusals: [string[], RegExp][] = [
    [["--snapshot=state.json"], /needs --contract/],
    [["--contract", made.token], /need --snapshot/],
    [["--snapshot=state.json", "--contract", made.alice], /expected a contract's address/],
    [
      ["--snapshot=state.json", "--contract", stranger],
      new RegExp(`state.json has no contract ${stranger}. It has ${made.token}`),
    ],
    [["state.json"], /For a snapshot, use --snapshot/],
  ];
  for (const [args, message] of refusals) assert.match((await squall("run", ...args)).stderr, message);
});
