// What `stellar snapshot create` leaves out of its files: archived entries, TTLs, the time, code and accounts.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { addressOf, advance, type SuiteContext } from "../../../engine/index.js";
import { build, fuzz, inSetUp } from "../../support/in-process.js";
import { built, project } from "../../support/project.js";
import { example, snapshotOf, tokenSnapshot, UNKNOWN } from "../../support/snapshots.js";

const saved = (t: TestContext, text: string) => join(project(t, { "s.json": text }).folder, "s.json");
const isData = ({ key }: any) => "contract_data" in key;
const isCode = ({ key }: any) => "contract_code" in key;
const keyHas = (text: string) => (it: any) => JSON.stringify(it.key).includes(text);

/** As stellar-cli writes it, without the entries that `isLeftOut`. */
const byCli =
  (isLeftOut: (entry: any) => boolean = () => false) =>
  (all: any[]) =>
    all.filter((it) => !isLeftOut(it)).map((it) => ({ ...it, live_until: UNKNOWN }));

const lab = snapshotOf(({ world }) => {
  const [admin, holder] = world.actors("its admin", "holder");
  const contract = world.deploy("its lab", "lab.wasm", { admin });
  contract.keep({ slot: 111, value: 1 });
  contract.keep({ slot: 222, value: 2 });
  contract.lend({ slot: 333, value: 3 });
  const jar = addressOf(world.deploy("its jar", "tip_jar.wasm"));
  return {
    jar,
    lab: addressOf(contract),
    holder: holder.address,
    usdc: addressOf(world.asset("USDC").fund(holder, 50n)),
  };
});

type Declare = (context: SuiteContext, lab: any, actors: any) => unknown;

const onLab = (file: string, declare: Declare) =>
  fuzz(
    (context) => {
      const { world, configure, handler } = context;
      world.load(file);
      configure({ advance: advance.fixed(1), steps: 4 });
      const contract = world.contract(lab.made.lab, { name: "lab" });
      const actors = world.actors("alice");
      handler("add", { actors, call: () => contract.add({ amount: 1n }) });
      declare(context, contract, actors);
    },
    { cases: 4 },
  );

test("a violation is certain unless it rests on an entry that may be archived, or may have expired", (t) => {
  const file = saved(t, lab.json(byCli(keyHas('"u32":111'))));
  const archived = /lab .*111.* does not exist, though the snapshot would also lack it if it were archived/;
  const rows: [string, RegExp | "violated" | "held", Declare][] = [
    ["a read at the start", archived, ({ invariant }, it) => invariant("x", () => it.kept({ slot: 111 }) === 1)],
    [
      "a read that only a later check makes",
      archived,
      ({ invariant }, it) => invariant("x", () => it.total() < 2n || it.kept({ slot: 111 }) === 1),
    ],
    [
      "a step's outcome",
      archived,
      ({ handler }, it, actors) =>
        handler("x", { actors, expect: "refused", call: () => it.extend({ slot: 111, ledgers: 5 }) }),
    ],
    [
      "what an earlier step read",
      archived,
      ({ world, handler, invariant }, it, actors) => {
        const seen = world.ghost<unknown>(1);
        handler("look", { actors, call: () => (seen.value = it.kept({ slot: 111 })) });
        invariant("x", () => seen.value === 1);
      },
    ],
    [
      "what a call of set-up read",
      /jar .*IsOpen.* does not exist/,
      ({ world, invariant }, it) => {
        const jar = world.contract(lab.made.jar, { name: "jar" });
        jar.initialize({ admin: it });
        invariant("x", () => !jar.balance({ tipper: it })[0]);
      },
    ],
    [
      "a temporary entry",
      /lab temporary .*333.* has not expired, though the snapshot does not know its TTL/,
      ({ invariant }, it) => invariant("x", () => it.lent({ slot: 333 }) === undefined),
    ],
    ["an entry that is there", "violated", ({ invariant }, it) => invariant("x", () => it.kept({ slot: 222 }) === 1)],
    ["an absent temporary entry", "violated", ({ invariant }, it) => invariant("x", () => it.lent({ slot: 4 }) === 1)],
    [
      "an absent entry under which the invariant had held",
      "violated",
      ({ invariant }, it) => invariant("x", () => it.kept({ slot: 111 }) === undefined && it.total() < 2n),
    ],
    [
      "an entry that a step overwrote unseen",
      "violated",
      ({ handler, invariant }, it, actors) => {
        handler("keep", { actors, call: () => it.keep({ slot: 111, value: 9 }) });
        invariant("x", () => it.kept({ slot: 111 }) !== 9);
      },
    ],
    [
      "an entry that a step removed",
      "violated",
      ({ handler, invariant }, it, actors) => {
        handler("forget", { actors, call: () => it.forget({ slot: 222 }) });
        invariant("x", () => it.kept({ slot: 222 }) === 2);
      },
    ],
    ["no violation", "held", ({ invariant }, it) => invariant("x", () => it.kept({ slot: 222 }) === 2)],
  ];
  for (const [name, expected, declare] of rows) {
    const { status, findings, warnings, doubts, invariants } = onLab(file, declare);
    if (typeof expected === "string") assert.deepEqual([status, warnings], [expected, []], name);
    else {
      assert.deepEqual([status, findings], ["inconclusive", []], name);
      assert.ok(
        invariants.every((it) => it.status === "inconclusive"),
        name,
      );
      assert.match(doubts[0]?.message ?? "", expected, name);
      assert.match(warnings[0]?.assumes?.[0] ?? "", expected, name);
    }
  }
  // A file that knows its TTLs is a whole ledger.
  const whole = saved(
    t,
    lab.json((all) => all.filter((it) => !keyHas('"u32":111')(it))),
  );
  assert.equal(onLab(whole, rows[0][2]).status, "violated");
});

test("a refusal for want of a trustline is uncertain for a real holder, and certain for a new actor", (t) => {
  const file = saved(t, lab.json(byCli((it) => !isData(it) && !isCode(it))));
  const paying = (payerOf: (world: SuiteContext["world"]) => any) =>
    onLab(file, ({ world, handler }, it) => {
      const asset = world.asset(lab.made.usdc);
      handler("pay", {
        actors: payerOf(world),
        expect: "success",
        call: (from) => it.pay({ asset, from, amount: 1n }),
      });
    });
  const real = paying((world) => world.actor(lab.made.holder, { name: "holder" }));
  assert.equal(real.status, "inconclusive");
  assert.match(real.doubts[0]?.message ?? "", /holder has no (account|trustline), though the snapshot may have left/);
  assert.equal(paying((world) => world.actors("bob")).status, "violated");
});

test("an initialiser whose flag is archived is not accused, by a run, a repro or a check", async (t) => {
  const { made, json } = snapshotOf(({ world }) => {
    const jar = world.deploy("jar", "tip_jar.wasm");
    jar.initialize({ admin: world.actors("its admin")[0] });
    return addressOf(jar);
  });
  const { squall, report } = project(t, {
    "s.json": json(byCli(keyHas("IsOpen"))),
    "jar.squall.ts": `import { attempt, suite } from "squall-fuzz";
      suite("jar", ({ world, handler, check }) => {
        world.load("s.json");
        const jar = world.contract("${made}");
        handler("usurp", { actors: world.actors("eve"), expect: "refused", call: (admin) => jar.initialize({ admin }) });
        const reopen = () => attempt(() => jar.initialize({ admin: jar })).ok;
        check("closed", { run: () => !world.probe({ signers: "everyone" }, reopen) });
      });`,
    "later/jar.squall": `squall 1\nsuite "jar" from "../jar.squall.ts"\neve usurp()\nfound violation usurp\n`,
  });
  const bare = await squall(
    "run",
    "--snapshot=s.json",
    "--contract",
    made,
    "--seed=1",
    "--cases=16",
    "--only=initializes_once",
    "--json=run.json",
  );
  assert.equal(bare.status, 3, bare.stdout + bare.stderr);
  assert.match(bare.stdout, /"initializes_once" was violated, but only assuming that .*IsOpen.* does not exist/);
  assert.deepEqual(report().findings, []);

  const written = await squall("run", "jar.squall.ts", "--cases=2", "--no-replay", "--json=run.json");
  assert.equal(written.status, 3, written.stdout + written.stderr);
  assert.deepEqual(
    report().warnings.map(({ violation }) => violation.source),
    ["closed", "usurp"],
  );
  const replayed = await squall("replay", "later/jar.squall");
  assert.equal(replayed.status, 3);
  assert.match(replayed.stdout + replayed.stderr, /only assuming that/);
});

test("the time 0 is refused where code reads the time, and a test's snapshot may have it", (t) => {
  const timeless = { timestamp: 0 };
  const load = (text: string, ...wasm: string[]) =>
    build(({ world }) => (world.load(saved(t, text)), wasm.map((file) => world.upload(file))));
  assert.throws(
    () => load(lab.json(byCli(), timeless)),
    /has the time 0, and its code \w+ reads the time. Set its "timestamp"/,
  );
  assert.throws(() => load(lab.json(byCli(isCode), timeless), "lab.wasm"), /has the time 0, and .*lab\.wasm reads/);
  assert.equal(load(lab.json(undefined, timeless)).chain.now.timestamp, 0n);
  assert.equal(load(tokenSnapshot().json(byCli(), timeless)).chain.now.timestamp, 0n);
});

test("Wasm files beside --snapshot supply the code that it lacks, to a run, its repros and init", async (t) => {
  const { made, json } = tokenSnapshot();
  const { squall, report, read, folder } = project(t, {
    "s.json": json(byCli((it) => !isData(it))),
    "code.wasm": built("examples/token/token.wasm"),
    "other.wasm": built("examples/token/token_fixed.wasm"),
  });
  const flags = ["--snapshot", "s.json", "--contract", made.token];
  const search = ["--seed=1", "--cases=32"];
  const lacking = await squall("run", ...flags);
  assert.equal(lacking.status, 2);
  assert.match(lacking.stderr, /stellar contract fetch --wasm-hash \w{64} --out-file code\.wasm.* beside --snapshot/);
  const stranger = await squall("run", "other.wasm", ...flags);
  assert.match(stranger.stderr, /other\.wasm has the hash \w{64}, which no contract in s\.json runs.*--upgrade/);

  const found = await squall("run", ...flags, "code.wasm", ...search, "--json=run.json");
  assert.equal(found.status, 1, found.stdout + found.stderr);
  assert.match(report().findings[0]?.violation.message ?? "", /transfer_from/);
  assert.deepEqual(report().repeat.slice(2, 4), ["code.wasm", "--snapshot"]);
  const [repro] = readdirSync(folder).filter((name) => name.endsWith(".squall"));
  assert.equal((await squall("replay", repro)).status, 1);

  assert.equal((await squall("init", "code.wasm", ...flags)).status, 0);
  const suite = `${report().suite}.squall.ts`;
  assert.match(read(suite), /world\.load\("\.\/s\.json"\);\n +world\.upload\("\.\/code\.wasm"\);/);
  assert.equal((await squall("run", suite, ...search, "--no-replay", "--no-save")).status, 1);
});

test("supplied code has no more of a TTL than the snapshot's other entries, and new code has its own", (t) => {
  const known = inSetUp(({ world }) => {
    world.load(saved(t, lab.json(byCli(isCode))));
    const hashes = [world.upload("lab.wasm"), world.upload("coin.wasm")];
    return hashes.map(
      (hash) => world.entries().find(({ kind, key }) => kind === "code" && hash.equals(key as Buffer))?.isTtlKnown,
    );
  });
  assert.deepEqual(known, [false, true]);
});

test("code of a later protocol than the snapshot's network is refused, unless the network runs it", (t) => {
  const { made, json } = tokenSnapshot();
  const fixed = example("token/token_fixed.wasm");
  const on = (head: object, act: (world: SuiteContext["world"]) => unknown) =>
    build(
      ({ world }) => (
        world.load(
          saved(
            t,
            json((all) => all.filter((it) => !isCode(it)), head),
          ),
        ),
        act(world)
      ),
    );
  const refusal = /is built for protocol 28, and the network of .*s\.json is at protocol 27 and would refuse it/;
  const older = { protocol_version: 27 };
  assert.throws(() => on(older, (world) => world.upgrade(made.token, fixed)), refusal);
  assert.throws(() => on(older, (world) => world.upload(fixed)), refusal);
  assert.throws(() => on(older, (world) => world.deploy("jar", "tip_jar.wasm")), refusal);
  const uploads = (head: object, wasm: string) => on(head, (world) => world.upload(wasm)).provenance.wasm.length;
  assert.equal(uploads({ protocol_version: 28 }, fixed), 1);
  assert.equal(uploads(older, example("token/token.wasm")), 1);
  assert.equal(uploads({ ...older, network_id: "0".repeat(64) }, fixed), 1);
});

test("nothing holds once a call has read an entry that may be archived, or may have expired", (t) => {
  const file = saved(t, lab.json(byCli(keyHas('"u32":111'))));
  const archived = /nothing can hold.* assum.* lab .*111.* does not exist, though .* if it were archived/;
  // Each holds on the file, and is violated by the whole ledger.
  const rows: Record<string, Declare> = {
    "an invariant": ({ invariant }, it) => invariant("x", () => it.kept({ slot: 111 }) === undefined),
    "a later check": ({ invariant }, it) => invariant("x", () => it.total() < 2n || !it.kept({ slot: 111 })),
    "a `when`": ({ handler, invariant }, it, actors) => {
      const when = () => it.kept({ slot: 111 }) === 1;
      handler("big", { actors, when, optional: true, call: () => it.add({ amount: 50n }) });
      invariant("x", () => it.total() < 50n);
    },
  };
  const whole = saved(t, lab.json());
  for (const [name, declare] of Object.entries(rows)) {
    assert.equal(onLab(whole, declare).status, "violated", name);
    const { status, doubts, invariants } = onLab(file, declare);
    assert.deepEqual([status, invariants.map((it) => it.status), doubts.length], ["inconclusive", ["inconclusive"], 1]);
    assert.match(doubts[0]?.message ?? "", archived, name);
  }
  const lent = onLab(file, ({ invariant }, it) => invariant("x", () => it.lent({ slot: 333 }) === 3));
  assert.match(lent.doubts[0]?.message ?? "", /nothing can hold.*333.* has not expired/);
  const overwritten = onLab(file, ({ handler, invariant }, it, actors) => {
    handler("keep", { actors, call: () => it.keep({ slot: 111, value: 9 }) });
    invariant("x", () => it.total() >= 0n);
  });
  assert.equal(overwritten.status, "held");
});

test("neither a check nor a repro passes on an entry that may be archived", async (t) => {
  const { squall, report } = project(t, {
    "s.json": lab.json(byCli(keyHas('"u32":111'))),
    "lab.squall.ts": `import { fc, suite } from "squall-fuzz";
      suite("lab", ({ world, handler, invariant, check }) => {
        world.load("s.json");
        const lab = world.contract("${lab.made.lab}", { name: "lab" });
        const args = () => fc.record({ slot: fc.nat(99) });
        handler("look", { actors: world.actors("eve"), args, call: (_, args) => (lab.kept(args), lab.add({ amount: 1n })) });
        invariant("any", () => lab.total() >= 0n);
        check("empty", { run: () => lab.kept({ slot: 111 }) === undefined });
      });`,
    "sure.squall": 'squall 1\nsuite "lab" from "./lab.squall.ts"\neve look(slot: 222)\n',
    "unsure.squall": 'squall 1\nsuite "lab" from "./lab.squall.ts"\neve look(slot: 111)\n',
  });
  const doubtsOn = async (workers: number) => {
    await squall(
      "run",
      "lab.squall.ts",
      "--seed=1",
      "--cases=24",
      `--workers=${workers}`,
      "--no-replay",
      "--json=run.json",
    );
    return report().doubts;
  };
  const doubts = await doubtsOn(1);
  assert.deepEqual(
    doubts.map(({ kind }) => kind),
    ["check_undecided", "state_unknown"],
  );
  assert.deepEqual(await doubtsOn(2), doubts);
  const { stdout, stderr } = await squall("replay");
  assert.match(stdout, /passed +sure\.squall[^]*stale +unsure\.squall/);
  assert.match(stdout + stderr, /111.* if it were archived/);
});

test("a holder with no balance is a fair test where Squall chose it, and a guess where the suite did", async (t) => {
  const { made, json } = tokenSnapshot("token/token_fixed.wasm");
  const { squall } = project(t, {
    "s.json": json(byCli()),
    "token.squall.js": `import { suite } from "squall-fuzz";
      suite("token", ({ world, handler, invariant }) => {
        world.load("s.json");
        const token = world.contract("${made.token}");
        handler("burn", { actors: world.actor("${made.alice}"), call: (from) => token.burn({ from, amount: 1n }) });
        invariant("the admin holds none", () => token.balance({ id: "${made.admin}" }) === 0n);
      });`,
  });
  const bare = await squall("run", "--snapshot=s.json", "--contract", made.token, "--seed=1", "--cases=24");
  assert.equal(bare.status, 0, bare.stdout + bare.stderr);
  assert.match((await squall("run", "token.squall.js", "--cases=1")).stdout, /nothing can hold.*Balance/);
});
