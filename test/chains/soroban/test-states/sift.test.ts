// Choosing among a workspace's snapshots.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { siftTests } from "../../../../engine/chains/soroban/test-states/sift.js";
import { SorobanTestLedger } from "../../../../engine/chains/soroban/scratch/test-ledger.js";
import { learnFromTest, scout } from "../../../../engine/infer/set-up/index.js";
import { project, ROOT } from "../../../support/project.js";
import { address, CARD, cardTest, HOLDER, OWNER, testSnapshot, variant } from "../../../support/test-snapshots.js";

const FILES = [
  { name: "card", path: join(ROOT, "bench/bugs/wasm/prepaid_card_fixed.wasm") },
  { name: "jar", path: join(ROOT, "test/contracts/tip_jar.wasm") },
];

function sifted(t: TestContext, files: Record<string, string>) {
  const { folder: root } = project(t, files);
  const members = FILES.map(({ name, path }) => ({ name, folder: join(root, name), code: path }));
  return siftTests({ workspace: { root, members, choice: { paths: [], packages: [] } } }, FILES);
}

const tests = ({ states }: ReturnType<typeof sifted>) => states.map(({ state }) => state.test);
const whole = testSnapshot(cardTest());

test("the fullest snapshot comes first, and of those that offer the same only one", (t) => {
  const result = sifted(t, {
    "card/test_snapshots/tests/deploys.1.json": testSnapshot({ ...cardTest(), calls: [] }),
    "card/test_snapshots/tests/pays.1.json": whole,
    "card/test_snapshots/tests/pays.2.json": whole,
    "card/test_snapshots/tests/sums.1.json": testSnapshot({ contracts: [] }),
  });
  assert.deepEqual(tests(result), ["card::tests::pays", "card::tests::deploys"]);
  assert.deepEqual([result.found, result.relevant, result.skipped, result.captureOff], [4, 3, [], []]);
});

test("a damaged snapshot is skipped with its reason, and the rest are used", (t) => {
  const result = sifted(t, {
    "card/test_snapshots/a.1.json": whole.slice(0, 900),
    "card/test_snapshots/b.1.json": "{}",
    "card/test_snapshots/c.1.json": whole.replace('"persistent"', '"for ever"'),
    "card/test_snapshots/d.1.json": whole.replace('"args"', '"arguments"'),
    "card/test_snapshots/e.1.json": whole,
  });
  const reasons = Object.fromEntries(result.skipped.map(({ file, reason }) => [file.at(-8), reason]));
  assert.deepEqual(tests(result), ["card::e"]);
  assert.match(reasons.a, /^is damaged: .*JSON/);
  assert.match(reasons.b, /^is not a ledger snapshot: it has no sequence_number/);
  assert.match(reasons.c, /^has a fault in ledger_entries\[0\], on line \d+/);
  assert.match(reasons.d, /^is damaged/);
});

test("a contract is taken only for code that the test's crate can have compiled in", (t) => {
  const files = { "jar/test_snapshots/pays.1.json": whole };
  assert.deepEqual(tests(sifted(t, files)), []);
  const manifest = '[dev-dependencies]\nprepaid = { package = "card", path = "../card" }\n';
  assert.deepEqual(tests(sifted(t, { ...files, "jar/Cargo.toml": manifest })), ["jar::pays"]);
});

test("a snapshot of the crate's own contract from before most of its names changed is not passed over in silence", (t) => {
  const { skipped } = sifted(t, {
    "card/test_snapshots/a.1.json": whole.replace('"top_up"', '"load"').replace('"pay"', '"send"'),
  });
  assert.deepEqual(
    skipped.map(({ reason }) => reason),
    ["is from another version of card: it calls load, which is gone"],
  );
});

test("the line that turns capture off is named, unless it is a comment", (t) => {
  const source =
    "// capture_snapshot_at_drop: false\nlet config = EnvTestConfig {\n  capture_snapshot_at_drop: false,\n};\n";
  const { captureOff } = sifted(t, {
    "jar/src/test.rs": source,
    "card/src/test.rs": source.replaceAll("false", "true"),
  });
  assert.equal(captureOff.length, 1);
  assert.match(captureOff[0], /jar.src.test\.rs:3$/);
});

function ledgerOf(t: TestContext, crate: string, text: string) {
  const [{ state }] = sifted(t, { [`${crate}/test_snapshots/a.1.json`]: text }).states;
  return new SorobanTestLedger(FILES, state);
}

test("a state whose contract the test never initialised is none to begin from", (t) => {
  const instance = [[variant("Owner"), address(OWNER)] as [unknown, unknown]];
  const jar = (entries: [unknown, unknown][]) => testSnapshot({ contracts: [{ address: CARD, instance, entries }] });
  assert.throws(() => scout(ledgerOf(t, "jar", jar([]))), /leaves jar open to initialize/);
  assert.ok(scout(ledgerOf(t, "jar", jar([[variant("IsOpen"), "void"]]))).length > 0);
});

test("a contract that stores nothing is taken for its crate's, unless that has a constructor", (t) => {
  const blank = testSnapshot({ contracts: [{ address: CARD }] });
  const result = sifted(t, { "card/test_snapshots/a.1.json": blank, "jar/test_snapshots/b.1.json": blank });
  assert.deepEqual(tests(result), ["jar::b"]);
  assert.equal(result.skipped[0].reason, "has no card whose constructor has run");
});

test("a plan goes on from the state, with the test's people as its actors", (t) => {
  const plan = learnFromTest(ledgerOf(t, "card", whole));
  assert.equal(plan.actors.find(({ name }) => name === "alice")?.address, HOLDER);
  assert.deepEqual(plan.shut, []);
  assert.ok(plan.actions.every(({ kind }) => kind !== "deploy"));
});
