// A Wasm file alone, through the command.
import assert from "node:assert/strict";
import { readdirSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";
import type { Report } from "../../engine/index.js";
import { everyFinding } from "../../engine/wording/every-finding.js";
import { built, labSuite, project, withoutTiming } from "../support/project.js";

const withWasm = (t: TestContext, ...paths: string[]) =>
  project(t, Object.fromEntries(paths.map((path) => [`${basename(path)}.wasm`, built(`${path}.wasm`)])));

const bounded = (cases: number) => ["--seed", "1", "--cases", String(cases), "--json", "run.json"];
const working = ({ handlers }: Report) => handlers.filter((it) => it.state_changes > 0).map(({ name }) => name);
const story = ({ findings: [{ log }] }: Report) =>
  log.steps
    .map(({ handler }) => handler)
    .sort()
    .join(" ");

test("a bug is found, saved, replayed and exported with no suite, and the same on any number of workers", async (t) => {
  const { squall, report, folder } = withWasm(t, "examples/token/token", "examples/token/token_fixed");
  const first = await squall("run", "token.wasm", ...bounded(60), "--workers", "1");
  const found = report();
  assert.deepEqual([first.status, story(found)], [1, "approve transfer_from"], first.stdout + first.stderr);
  await squall("run", "token.wasm", ...bounded(60), "--workers", "2", "--no-save", "--no-replay");
  assert.deepEqual(withoutTiming(report()), withoutTiming(found));

  const saved = readdirSync(folder).filter((file) => file.endsWith(".squall"));
  assert.equal(saved.length, everyFinding(found.findings).length);
  assert.equal((await squall("replay", saved[0])).status, 1);
  assert.equal((await squall("export", "--from", "run.json", "--out", "bug.rs")).status, 0);
  assert.equal((await squall("run", "token_fixed.wasm", ...bounded(24))).status, 0);
});

test("init writes the very suite that the bare Wasm runs", async (t) => {
  const { squall, report } = withWasm(t, "test/contracts/bank");
  const counts = () => report().handlers.map(({ name, outcomes }) => [name, outcomes]);
  const bare = await squall("run", "bank.wasm", ...bounded(40));
  assert.deepEqual([report().findings, report().warnings], [[], []], bare.stdout);
  const expected = counts();
  await squall("init", "bank.wasm");
  await squall("run", "bank.squall.ts", ...bounded(40));
  assert.deepEqual(counts(), expected);
});

test("init marks nothing optional, so its suite does not hold once a function never succeeds", async (t) => {
  const { squall, read, write } = withWasm(t, "examples/token/token_fixed");
  await squall("init", "token_fixed.wasm");
  const source = read("token_fixed.squall.ts");
  assert.match(source, /\/\/ invariant\("never negative", \(\) => tokenFixed\.supply\(\) >= 0n\);/);
  assert.doesNotMatch(source, /optional/);
  write(
    "token_fixed.squall.ts",
    source
      .replace(/("mint", \{ by: )admin/, "$1everyone[0]")
      .replaceAll('"mint", actor: admin', '"mint", actor: alice'),
  );
  const { status, stdout } = await squall("run", ...bounded(8));
  assert.match(`${status} ${stdout}`, /^3 [^]*handler "mint" never succeeded/);
});

test("a Wasm in Cargo's build folder has its repros kept outside it, and fixes nothing when its source is newer", async (t) => {
  const wasm = "target/wasm32v1-none/release/my_token.wasm";
  const { squall, folder, write } = project(t, {
    "Cargo.toml": '[package]\nname = "my-token"\n',
    "src/lib.rs": "",
    [wasm]: built("examples/token/token.wasm"),
  });
  const first = await squall("run", wasm, ...bounded(60));
  assert.match(first.stderr, /^Saved my_token\.\S+\.squall$/m);
  assert.doesNotMatch(first.stdout, /older/);
  write(wasm, built("examples/token/token_fixed.wasm"));
  utimesSync(join(folder, wasm), 0, 0);
  for (const { status, stdout, stderr } of [
    await squall("replay", "--no-build"),
    await squall("run", wasm, "--no-build", ...bounded(8)),
  ]) {
    assert.equal(status, 3);
    assert.match(stdout, /stale +my_token\./);
    assert.match(stdout + stderr, /my_token\.wasm is older than src\/lib\.rs/);
  }
});

test("Comet is initialised, and reaches swaps, joins and exits", async (t) => {
  const { squall, report } = withWasm(t, "bench/published/comet");
  const { status, stdout } = await squall("run", "comet.wasm", ...bounded(40));
  assert.notEqual(status, 1, stdout);
  for (const name of ["swap_exact_amount_in", "swap_exact_amount_out", "join_pool", "exit_pool"])
    assert.ok(working(report()).includes(name), `${name} never succeeded\n${stdout}`);
});

test("a market that a factory makes is opened, borrowed from and seized in, from a folder of Wasm", async (t) => {
  const files = ["founder", "pawnshop", "coin"].map((it) => [`market/${it}.wasm`, built(`test/contracts/${it}.wasm`)]);
  const { squall, report } = project(t, Object.fromEntries(files));
  const { stdout } = await squall("run", "market", ...bounded(16), "--no-save");
  for (const name of ["open", "list_asset", "act", "seize", "founder.found", "feed.move_price"])
    assert.ok(working(report()).includes(name), `${name} never took effect\n${stdout}`);
});

test("a run is inconclusive while a function has not taken effect, a spent initialiser aside", async (t) => {
  const { squall, report } = withWasm(
    t,
    "examples/policy-bypass/account",
    "test/contracts/toll",
    "test/contracts/bank",
  );
  const idle = await squall("run", "account.wasm", ...bounded(8));
  assert.equal(idle.status, 3, idle.stdout + idle.stderr);
  const { status, stdout } = await squall("run", "toll.wasm", ...bounded(8));
  assert.equal(status, 3);
  assert.match(stdout, /handler "post" never succeeded in \d+ calls: WrongPassword \(toll\)/);
  assert.match(stdout, /only \d+ of 5 functions were exercised, so the run says nothing of .*post/);
  await squall("run", "bank.wasm", ...bounded(8));
  assert.ok(!report().doubts.some(({ message }) => message.includes("initialize")));
});

test("every Wasm that is given is judged, in either order", async (t) => {
  const { squall, report } = withWasm(
    t,
    "bench/bugs/wasm/points_token",
    "bench/bugs/wasm/points_token_fixed",
    "examples/token/token_fixed",
    "examples/counter/counter",
  );
  for (const files of [
    ["points_token_fixed.wasm", "points_token.wasm"],
    ["points_token.wasm", "points_token_fixed.wasm"],
  ]) {
    assert.equal((await squall("run", ...files, ...bounded(40), "--no-save")).status, 1);
    assert.deepEqual(
      [...new Set(report().findings.map(({ violation }) => violation.subject))],
      ["points_token.transfer"],
    );
  }
  assert.equal((await squall("run", "counter.wasm", "token_fixed.wasm", ...bounded(60))).status, 0);
});

test("a non-fungible token is held to its standard", async (t) => {
  const { squall, report } = withWasm(t, "test/contracts/collectible");
  await squall("run", "collectible.wasm", ...bounded(24));
  const balances = report().invariants.find(({ name }) => name === "token_balances");
  assert.deepEqual([report().findings, (balances?.checks ?? 0) > 0], [[], true]);
});

test("a stuck set-up is told of by its call and argument, and goes through once that is supplied", async (t) => {
  const { squall, read, write, report } = withWasm(t, "test/contracts/picky", "examples/token/token");
  const stuck = /set-up is stuck: picky\.__constructor trapped .* probably `terms\.code` \(u32\).*\. Supply a value/;
  const bare = await squall("run", "picky.wasm");
  assert.equal(bare.status, 3);
  assert.match(bare.stdout, stuck);
  await squall("run", "picky.wasm", "token.wasm", ...bounded(8), "--no-save");
  assert.ok(working(report()).includes("token.mint"));

  assert.match((await squall("init", "picky.wasm")).stdout, stuck);
  const source = read("picky.squall.ts");
  assert.doesNotMatch(source, /one that worked/);
  assert.match(source, /rounds: 977\b/);
  assert.match((await squall("run")).stdout, /^! picky\.squall\.ts:\d+: set-up is stuck/m);
  write("picky.squall.ts", source.replace(/code: \d+/, "code: 48_271"));
  assert.equal((await squall("run", ...bounded(8))).status, 0);
});

test("each code hash gets its own blank code, and a payout that paid nothing is not taken for a view", async (t) => {
  const { squall, read, report } = withWasm(t, "test/contracts/nursery");
  await squall("init", "nursery.wasm");
  assert.match(read("nursery.squall.ts"), /first_code: world\.uploadBlank\(\{ start: 0, .*grow: 0.*\}\)/);
  assert.match(read("nursery.squall.ts"), /second_code: world\.uploadBlank\(\{ start: 2\b/);
  const { stdout } = await squall("run", "nursery.wasm", ...bounded(8));
  assert.deepEqual(
    working(report()).filter((name) => !name.includes(".")),
    ["adopt"],
  );
  assert.match(stdout, /handler "skim" never changed the state, though it succeeded/);
  assert.match(stdout, /only 2 of 4 functions were exercised, so the run says nothing of skim, visit\./);
});

test("a factory is given blank code to deploy", async (t) => {
  const { squall, report } = withWasm(t, "bench/published/pool_factory");
  await squall("run", "pool_factory.wasm", ...bounded(8));
  assert.deepEqual([report().outcome.status, working(report())], ["held", ["deploy", "USDC.transfer"]]);
});

test("an address that works only as a token is given tokens", async (t) => {
  const { squall, read } = withWasm(t, "bench/bugs/wasm/swap_pair_fixed");
  await squall("init", "swap_pair_fixed.wasm");
  assert.match(
    read("swap_pair_fixed.squall.ts"),
    /by: "trader",\s+given: \{ sell: oneOf\(tokens\), buy: oneOf\(tokens\)/,
  );
});

test("a finding that rests on a stand-in is refused as a script, with the reason", async (t) => {
  const body = `world.standIn("oracle", {}); handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    invariant("none", () => lab.total() === 0n);`;
  const { squall } = project(t, { "a.squall.ts": labSuite(body) });
  const { status, stderr } = await squall("export", "a.squall.ts", "--cases", "1", "--out", "a.sh");
  assert.deepEqual(
    [status, /has a mock or a stand-in, which stellar-cli cannot deploy/.test(stderr)],
    [2, true],
    stderr,
  );
});

test("a function whose argument is a Val is called, and none is a fault of Squall's own handler", async (t) => {
  const { squall, report } = withWasm(t, "test/contracts/relay");
  await squall("run", "relay.wasm", ...bounded(8));
  assert.deepEqual([report().findings, working(report())], [[], ["survive", "USDC.transfer"]]);
});
