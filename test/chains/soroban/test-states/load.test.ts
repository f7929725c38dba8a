// `world.load` of a Rust test's snapshot.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { fc, liveArguments, type SuiteContext } from "../../../../engine/index.js";
import type { LoadedTest } from "../../../../engine/chains/soroban/test-states/loaded-test.js";
import { build, inSetUp } from "../../../support/in-process.js";
import { built, project, ROOT } from "../../../support/project.js";
import {
  address,
  CARD,
  cardTest,
  CREDIT,
  FRIEND,
  generated,
  HOLDER,
  OWNER,
  struct,
  symbol,
  type TestRecord,
  testSnapshot,
  TOKEN,
  variant,
} from "../../../support/test-snapshots.js";

const CARD_WASM = join(ROOT, "bench/bugs/wasm/prepaid_card_fixed.wasm");
const JAR_WASM = join(ROOT, "test/contracts/tip_jar.wasm");

function loading(t: TestContext, text: string, wasm: object = { card: CARD_WASM, jar: JAR_WASM }) {
  const file = join(
    project(t, { "test_snapshots/tests/pays.1.json": text }).folder,
    "test_snapshots/tests/pays.1.json",
  );
  const load = ({ world }: SuiteContext) => world.load(file, { wasm: wasm as never });
  return {
    with: <T>(body: (loaded: LoadedTest, context: SuiteContext) => T) => inSetUp((it) => body(load(it), it)),
    origin: () => build(load).provenance.setup.origins?.[0],
  };
}

const jar = (...instance: [unknown, unknown][]): TestRecord => ({
  contracts: [{ address: CARD, instance, entries: [[variant("IsOpen"), "void"]] }],
});

for (const sdk of [22, 27] as const) {
  test(`a contract that was compiled into a test of SDK ${sdk} gets its Wasm, its name and its users`, (t) => {
    const seen = loading(t, testSnapshot(cardTest(), sdk)).with(({ contracts, tokens, users, admins }) => {
      const [alice] = users;
      contracts.card.cash_out({ holder: alice, value: 1n });
      return {
        contracts: Object.keys(contracts),
        users: users.slice(0, 2).map((it) => [it.name, it.address]),
        admins: admins.length,
        credit: contracts.card.credit({ holder: alice }),
        balance: tokens.token.balance({ id: alice }),
      };
    });
    const users = [
      ["alice", HOLDER],
      ["bob", FRIEND],
    ];
    assert.deepEqual(seen, { contracts: ["card"], users, admins: 0, credit: CREDIT - 1n, balance: 71n });
  });
}

test("a file with a byte-order mark and CRLF gives the same state", (t) => {
  const text = testSnapshot(cardTest(), 22);
  assert.equal(loading(t, `\uFEFF${text.replaceAll("\n", "\r\n")}`).origin()?.hash, loading(t, text).origin()?.hash);
});

test("whom the settings name is an admin, and a signer's empty instance is no contract", (t) => {
  const record = jar([variant("Owner"), address(OWNER)], [variant("Tips"), { u32: 2 }]);
  const signed = { contracts: [...record.contracts, { address: OWNER }], calls: [[OWNER, TOKEN, "mint", []]] };
  const seen = loading(t, testSnapshot(signed as TestRecord)).with(({ contracts, admins }, { world }) => [
    contracts.jar.tips(),
    admins.map((it) => [it.name, it.address]),
    world.wasmHash(OWNER),
  ]);
  assert.deepEqual(seen, [2, [["admin", OWNER]], undefined]);
});

test("an asset's issuer is no user, however much it did", (t) => {
  const issuer = "GAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAEGWF";
  const metadata = struct({ decimal: { u32: 7 }, name: { string: `aaa:${issuer}` }, symbol: { string: "aaa" } });
  const record = cardTest();
  record.contracts.push({
    address: generated(7),
    wasm: Buffer.from("asset"),
    instance: [[symbol("METADATA"), metadata]],
  });
  record.calls?.push([issuer, CARD, "top_up", [address(issuer), 1n]]);
  const file = JSON.parse(testSnapshot(record));
  const entries = file.ledger.ledger_entries;
  entries.pop();
  entries.at(-2).entry.data.contract_data.val.contract_instance.executable = "stellar_asset";
  const users = loading(t, JSON.stringify(file)).with((loaded) => loaded.users.map((it) => it.address));
  assert.deepEqual([users.includes(HOLDER), users.includes(issuer)], [true, false]);
});

test("the test's TTLs and its time of 0 give way to a network's, and what had lapsed stays gone", (t) => {
  const record = cardTest();
  const temporary = (liveUntil: number) => ({ durability: "temporary", liveUntil });
  record.contracts[0].entries?.push([address(OWNER), 1n, temporary(99)], [address(CARD), 1n, temporary(115)]);
  const seen = loading(t, testSnapshot({ ...record, ledger: 100 })).with((_, { world }) => {
    const entries = world.entries({ contract: CARD });
    const { minPersistent, minTemporary } = world.settings.ttl;
    const left = (kind: string) => entries.filter((it) => it.kind === kind).map((it) => it.liveUntil - 99);
    assert.deepEqual([left("temporary"), left("instance")], [[minTemporary], [minPersistent]]);
    return [world.settings.ttl.name, world.now.timestamp];
  });
  assert.deepEqual(seen, ["mainnet", 5n]);
});

test("a match that is in doubt says so, and one that is not says nothing", (t) => {
  const notesOn = (record: TestRecord) =>
    loading(t, testSnapshot(record))
      .origin()
      ?.notes.filter((it) => it.includes("taken for"));
  assert.deepEqual(notesOn(jar([variant("Owner"), address(OWNER)], [variant("Tips"), { u32: 2 }])), []);
  assert.match(notesOn(jar())?.join() ?? "", /taken for jar, though it stores too little to be sure/);
});

test("a snapshot of another version of the contract is refused with what changed", (t) => {
  const refused = (record: TestRecord, reason: RegExp) =>
    assert.throws(loading(t, testSnapshot(record)).origin, reason);
  const settings: [unknown, unknown][] = [
    [variant("Owner"), address(OWNER)],
    [variant("Tips"), { u32: 2 }],
  ];
  refused(
    jar([variant("Gratuities"), { u32: 1 }], ...settings),
    /another version of jar: it stores the key Gratuities/,
  );
  refused(
    { ...jar(...settings), calls: [[OWNER, CARD, "close", []]] },
    /another version of jar: it calls close, which is gone/,
  );
  refused(
    { contracts: [{ address: CARD, instance: [[symbol("unheard_of"), 1n]] }] },
    /has no contract that runs the code under test/,
  );
});

test("another build of a contract with the same functions is replaced by today's", (t) => {
  const record = cardTest();
  record.contracts[0].wasm = built("bench/bugs/wasm/prepaid_card.wasm");
  loading(t, testSnapshot(record)).with(({ contracts: { card }, users: [payer, payee] }) =>
    assert.throws(() => card.pay({ payer, payee, value: -1n }), /trapped/),
  );
});

test("a price feed that the test imported becomes the mock, at the same address and prices", (t) => {
  const feed = generated(7);
  const asset = variant("Stellar", address(TOKEN));
  const terms = { assets: { vec: [asset] }, base: variant("Other", symbol("USD")), price: 1n };
  const instance = [
    [symbol("terms"), struct({ ...terms, decimals: { u32: 14 }, resolution: { u32: 60 } })],
    [asset, 123n],
  ];
  const record = cardTest();
  record.contracts.push({ address: feed, wasm: built("dist/native/mock_oracle.wasm"), instance } as never);
  const seen = loading(t, testSnapshot(record)).with(({ oracles: { oracle } }, { world }) => [
    world.address("oracle"),
    oracle.decimals(),
    oracle.resolution(),
    oracle.lastprice({ asset: { tag: "Stellar", values: [TOKEN] } })?.price,
  ]);
  assert.deepEqual(seen, [feed, 14, 300, 123n]);
});

test("a stand-in can take the place of a mock that was compiled in", (t) => {
  const mock = generated(7);
  const record = cardTest();
  record.contracts.push({ address: mock, instance: [[symbol("answer"), { u32: 1 }]] });
  loading(t, testSnapshot(record)).with((_, { world }) => {
    assert.throws(() => world.contract(mock), /put one of Squall's `at` its address/);
    world.standIn("teller", { tell: { arity: 0, returns: 7n } }, { at: mock });
    assert.equal(world.address("teller"), mock);
    assert.ok(world.wasmHash(mock));
    assert.throws(() => world.mockOracle("feed", { at: generated(8) }), /there is no Wasm contract at/);
  });
});

test("the test's calls seed the arguments that steps draw", (t) => {
  const drawsOf = (record: TestRecord) =>
    loading(t, testSnapshot(record)).with(({ contracts: { card }, users }, { world }) => {
      const live = liveArguments(world, { actors: users });
      return fc
        .sample(live(card, "top_up", users[0]), { seed: 1, numRuns: 60 })
        .map((it) => (it as { value: bigint }).value);
    });
  const peculiar = 987_654_321_987n;
  const { contracts } = cardTest();
  assert.ok(drawsOf({ contracts, calls: [[HOLDER, CARD, "top_up", [address(HOLDER), peculiar]]] }).includes(peculiar));
  assert.ok(!drawsOf({ contracts, calls: [[HOLDER, CARD, "top_up", [address(HOLDER), 1n]]] }).includes(peculiar));
});

test("a network's snapshot is not taken for a test's, since it may lack archived entries", (t) => {
  const text = testSnapshot(cardTest()).replaceAll('"live_until": 4095', '"live_until": 4294967295');
  assert.throws(loading(t, text).origin, /is of a network, and not a test's own/);
});
