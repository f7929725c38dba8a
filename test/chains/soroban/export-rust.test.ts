import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { exportFinding, run } from "../../../engine/index.js";
import { exporterFor } from "../../../engine/run/export.js";
import { replayToExport } from "../../../engine/run/repro/replay.js";
import { exampleFindings } from "../../support/exports.js";
import { HOSTILE_SUITE } from "../../support/hostile.js";
import { built, project, ROOT } from "../../support/project.js";

/** What to change in a test so that it runs against the corrected version. */
const FIXES: Record<string, [RegExp, string]> = {
  token: [/token\.wasm"/, 'token_fixed.wasm"'],
  "short-window": [/1728_u32/, "17_280_u32"],
  ...Object.fromEntries(
    ["stream", "keep-alive", "restore-cost"].map((suite) => [suite, [/stream\.wasm"/, 'stream_fixed.wasm"']]),
  ),
};

/** All that the examples do not do. */
const SUITES = `import { suite, fc, anyValue, attempt, encode, functionsOf } from "squall-fuzz";
const once = { cases: 1, steps: 1 };

suite("types", ({ world, handler, invariant, configure }) => {
  configure(once);
  const [alice] = world.actors("alice");
  const types = world.deploy("types", "./types.wasm");
  const echoes = functionsOf(types).filter(({ name, inputs }) => name.startsWith("echo_") && inputs[0].type !== "Val");
  const values = echoes.flatMap(({ name, inputs: [{ type }] }) => fc.sample(anyValue(types, type, [alice, types]), { seed: 1, numRuns: 3 }).map((value) => ({ name, type, value })));
  handler("echo", { actors: alice, call: () => values.forEach(({ name, type, value }) => [types[name]({ value }), types.echo_val({ value: encode(types, type, value) })]) });
  invariant("never", ({ step }) => !step || attempt(() => types.open()).ok || types.halve({ value: 4 }) === 0);
});

for (const auth of ["strict", "real"]) suite("lab " + auth, ({ world, handler, invariant, configure }) => {
  configure({ ...once, auth });
  const [admin, alice, bob] = world.actors("admin", "alice", "bob");
  const board = world.multisig("board", { signers: [alice, bob], threshold: 2 });
  const lab = world.deploy("lab", "./lab.wasm", { admin });
  const relay = world.deploy("relay", "./relay.wasm");
  const [xlm, gold] = [world.asset("XLM").fund(alice, 5n), world.asset("GOLDBAR", { clawback: true, admin }).fund(alice, 9n)];
  world.advance(3);
  handler("all", {
    actors: alice,
    signers: () => [board],
    call() {
      lab.add_together({ first: alice, second: board });
      for (const asset of [xlm, gold]) lab.pay({ asset, from: alice, amount: 2n });
      relay.survive({ target: lab, function: "admin_add", args: [encode(lab, "i128", 1n)] });
      attempt(() => lab.admin_add({ amount: 1n }));
      attempt(() => [lab.add({ amount: 100n }), lab.refuse()]);
      attempt(() => lab.refuse());
      world.contract(lab.spawn({ code: world.wasmHash(lab), salt: Buffer.alloc(32, 7) })).add({ amount: 4n });
      lab.lend({ slot: 1, value: 2 });
      world.extendTtl(world.entries().find(({ kind }) => kind === "temporary"), 50_000);
    },
  });
  invariant("never", ({ step, before }) => {
    if (!step) return true;
    const reads = [before(() => lab.total()), lab.total(), gold.balance({ id: lab }), world.entries().map(({ liveUntil }) => liveUntil)];
    world.probe({ signers: [] }, () => lab.add({ amount: 50n }));
    return world.probe({ signers: [admin], after: 40_000 }, () => [lab.admin_add({ amount: 1n }), lab.lent({ slot: 1 })]) === reads;
  });
});

suite("a spec with a name twice", ({ world, handler, invariant, configure }) => {
  configure(once);
  const [alice, bob] = world.actors("alice", "bob");
  const token = world.deploy("token", "./oz_token.wasm");
  token.mint({ to: alice, amount: 5n });
  handler("pay", { actors: alice, call: () => [token.transfer({ from: alice, to: bob, amount: 1n }), attempt(() => token.transfer({ from: alice, to: bob, amount: 9n }))] });
  invariant("never", () => token.balance({ account: bob }) === 0n);
});

suite("shipped mocks", ({ world, handler, invariant, configure }) => {
  configure(once);
  const [alice] = world.actors("alice");
  const token = world.mockToken("TOKEN");
  const lender = world.deploy("lender", "./lender.wasm", { token });
  const oracle = world.mockOracle("oracle", { assets: [token] });
  const receiver = world.mockBorrower("borrower", { lender, callback: "on_loan", arity: 3, tokens: [token] });
  token.fund(alice, 500n);
  handler("all", { actors: alice, call: (from) => [oracle.move_unlisted({ to_bps: 5 }), lender.buy({ from, oracle, amount: 500n }), receiver.set_mode({ mode: "Keep" }), lender.by_transfer({ receiver, amount: 200n })] });
  invariant("never", () => token.balance({ id: lender }) === 0n);
});

suite("a stand-in", ({ world, handler, invariant, configure }) => {
  configure(once);
  const [alice] = world.actors("alice");
  const oracle = world.standIn("oracle", { lastprice: { arity: 0, returns: { price: 5n, timestamp: "now" } } });
  const relay = world.deploy("relay", "./relay.wasm");
  handler("ask", { actors: alice, call: () => relay.survive({ target: oracle, function: "lastprice", args: [] }) });
  invariant("never", ({ step }) => !step);
});

suite("faults", ({ world, handler, configure }) => {
  configure({ cases: 4 });
  const [admin] = world.actors("admin");
  const lab = world.deploy("lab", "./lab.wasm", { admin });
  handler("trap", { actors: admin, call: () => lab.admin_trap() });
  handler("too many", { actors: admin, call: () => lab.keep_many({ count: 201 }) });
});
`;

/** Each is broken by adding 5 and not by adding 1. A test of the same steps with another amount stands for a fix. */
const CONDITIONS = `import { suite, addressOf, assert, sum } from "squall-fuzz";
const EMPTY = Buffer.alloc(0);
const TEXT = '"); panic!("{} + \\\\ \\n // */';

suite("conditions", ({ world, handler, invariant, configure }) => {
  configure({ cases: 1, steps: 1 });
  const [admin] = world.actors("admin");
  const lab = world.deploy("lab", "./lab.wasm", { admin });
  const types = world.deploy("types", "./types.wasm");
  const most = world.ghost(2n);
  const start = lab.total();
  handler("add", { actors: admin, call: () => lab.add({ amount: 5n }) });
  invariant("parts", ({ before }) => {
    const order = types.echo_struct({ value: { owner: admin, amount: 2n, memo: TEXT, side: 1 } });
    assert(order.owner === addressOf(admin) && order.memo === TEXT && types.echo_bool({ value: true }));
    assert(types.echo_union({ value: { tag: "Point" } }).tag === "Point" && lab.kept({ slot: 0 }) === undefined);
    assert(types.echo_bytes({ value: EMPTY }).length === 0);
    const wide = types.echo_i256({ value: -1n }) + types.echo_u256({ value: 1n }) + types.echo_timepoint({ value: 0n });
    const few = sum(types.echo_vec({ value: [1, 9] }).filter((it) => it < 5), BigInt);
    return lab.total() * 2n - before(() => lab.total()) <= start + order.amount + few + wide;
  });
  invariant("ghost", () => lab.total() < most.value);
  invariant("probe", () => world.probe({ signers: [] }, () => lab.add({ amount: 1n })) < 3n);
  invariant("blind", ({ step }) => !step || step.outcome.value < 2n);
});

suite("asserting", ({ world, handler, configure }) => {
  configure({ cases: 1, steps: 1 });
  const [admin] = world.actors("admin");
  const lab = world.deploy("lab", "./lab.wasm", { admin });
  handler("handler", { actors: admin, call: () => assert(lab.add({ amount: 5n }) < 2n) });
});
`;

/** Repros of test/formats/no-suite, one for each kind of thing that an exploit demands. */
const CHECKED = {
  custody: "custody.settings_need_an_admin.3d9a3130",
  airdrop: "airdrop.no_free_payout.317a3f1d",
  vesting: "vesting.reads_and_exits_work.887dd897",
  payroll: "payroll.books_add_up.d68b0a01",
};

const THE_BUG = /^Suite "/m;
const UNDECIDED = /^Undecided: .*\n.*Run `squall export REPRO.squall --out \w+\.rs`/m;
const EXPECTING_THE_BUG = { expectBug: true };

function edited(text: string, pattern: RegExp, replacement: string): string {
  assert.match(text, pattern);
  return text.replace(pattern, replacement);
}

test("an exported Rust test fails for its bug and passes on the fix, or the reverse if that is asked for", async (t) => {
  const files = [
    "exported/Cargo.toml",
    "exported/Cargo.lock",
    "contracts/types.wasm",
    "contracts/relay.wasm",
    "contracts/lender.wasm",
  ];
  const { folder, write } = project(
    t,
    Object.fromEntries(files.map((file) => [file.replace(/.*\//, ""), built(`test/${file}`)])),
  );
  /** By module, what it must say as it fails, if it must fail. */
  const expected = new Map<string, RegExp | undefined>();
  const add = (name: string, text: string, failure?: RegExp) => {
    write(`${name}.rs`, text);
    expected.set(name, failure);
  };
  const out = join(folder, "a.rs");

  for (const { report, finding, name } of await exampleFindings()) {
    const { text } = exportFinding(report, finding, out);
    assert.match(text, /Client::new[^]*The bug shows /);
    add(`bug_${name}`, text, THE_BUG);
    // Those fixes only change a TTL, and the test lacks the check that says how long is enough.
    const onTheFix = /^(stream|keep-alive)$/.test(report.suite) ? UNDECIDED : undefined;
    if (report.suite in FIXES) add(`fixed_${name}`, text.replace(...FIXES[report.suite]), onTheFix);
    if (/^(token|counter)$/.test(report.suite)) assert.match(text, /let holds = /);
    // Mocking would skip the policy.
    if (report.settings.auth === "real") assert.doesNotMatch(text.slice(text.indexOf("// Step 0")), /mock_all_auths/);
    if (report.suite !== "token" || expected.has("expected_bug")) continue;
    // Every value that the invariant reads is another, and it is still broken.
    add("wrong_fix", edited(text, /(?<=try_mint\(&alice, &)1/, "7"), THE_BUG);
    // The last release's report has no condition.
    const bare = exportFinding(report, { ...finding, condition: undefined }, out).text;
    add("no_condition", bare, THE_BUG);
    add(
      "no_condition_fixed",
      edited(bare, ...FIXES.token),
      /^Undecided: with the bug .* gives 2n, and now that is 1\./m,
    );
    assert.match(text, /token\.balance\(id: alice\) = 2n/, "the message is not laid out as code");
    const expecting = exportFinding(report, finding, out, EXPECTING_THE_BUG).text;
    add("expected_bug", expecting);
    add("expected_bug_fixed", expecting.replace(...FIXES.token), /^assertion `left == right` failed|^HostError/m);
  }

  for (const name of ["ferry", "ferry_fill_lapsed"]) write(`${name}.wasm`, built(`examples/intents/wasm/${name}.wasm`));
  const [bridge] = await run(join(folder, "ferry_fill_lapsed.wasm"), { pack: "intents", cases: 1, workers: 1 });
  const lapsed = exportFinding(bridge, bridge.findings[0], out).text;
  add("bug_bridge", lapsed, THE_BUG);
  add("fixed_bridge", lapsed.replace('ferry_fill_lapsed.wasm"', 'ferry.wasm"'));

  const repros = Object.entries(CHECKED).flatMap(([name, file]) =>
    ["bug", "fixed"].map((version) => {
      write(`${version}/${name}.wasm`, built(`bench/bugs/wasm/${name}${version === "fixed" ? "_fixed" : ""}.wasm`));
      write(`${version}/${name}.squall`, built(`test/formats/no-suite/${file}.squall`));
      return join(folder, `${version}/${name}.squall`);
    }),
  );
  const replays = await replayToExport(
    repros.filter((file) => /bug.\w+\.squall$|airdrop/.test(file)),
    {},
  );
  for (const { report = assert.fail(), findings, fixed = [] } of replays) {
    const { suite } = report;
    if (findings.length === 0) {
      // The steps still work after this fix, so only an exploit that the check suspects can tell it from the bug.
      const { text } = exporterFor(out)(report, fixed[0], "fix");
      add(`guard_${suite}`, text);
      add(`guard_${suite}_undone`, text.replace('"fixed/', '"bug/'), /^claim pays again and again/m);
      continue;
    }
    const { text } = exportFinding(report, findings[0], out);
    add(`check_${suite}`, text, THE_BUG);
    add(`check_${suite}_fixed`, text.replace('"bug/', '"fixed/'));
    if (suite !== "airdrop") continue;
    // A call that is refused only because it no longer fits is no fix.
    const misfit = text.replace(
      /airdrop\.try_allocate\(.*\)\)\?/,
      "soroban_sdk::token::TokenClient::new(&env, &airdrop_id).try_decimals())?",
    );
    add("out_of_date", misfit, /^The test is out of date, since step 0 no longer fits/m);
  }

  write("oz_token.wasm", built("bench/contracts/oz_token.wasm"));
  write("more.squall.ts", SUITES);
  write("hostile.squall.ts", HOSTILE_SUITE);
  const reports = await run(
    ["more", "hostile"].map((name) => join(folder, `${name}.squall.ts`)),
    { seed: 1, workers: 1 },
  );
  // As if a contract had uploaded the code, so that there is no file to take types from.
  const untyped = structuredClone(reports.find(({ suite }) => suite === "lab strict") ?? assert.fail());
  for (const call of untyped.findings[0].log.steps[0].calls) call.wasm = "00";
  const others = [...reports, untyped].flatMap((report) => report.findings.map((finding) => ({ report, finding })));
  assert.equal(others.length, 10);
  for (const [index, { report, finding }] of others.entries()) {
    const isExact = /^(types|lab real|shipped mocks)$/.test(report.suite);
    const { text } = exportFinding(report, finding, out, { expectBug: isExact });
    add(`other_${index}`, text, isExact ? undefined : THE_BUG);
  }

  write("conditions.squall.ts", CONDITIONS);
  const judged = await run(join(folder, "conditions.squall.ts"), { seed: 1, workers: 1 });
  const own = judged.flatMap((report) => report.findings.map((finding) => ({ report, finding })));
  assert.equal(own.length, 5);
  for (const { report, finding } of own) {
    const name = finding.violation.source;
    const { text } = exportFinding(report, finding, out);
    const adding = (amount: string): string => edited(text, /(?<=try_add\(&)5/, amount);
    add(`own_${name}`, text, THE_BUG);
    add(`own_${name}_fixed`, adding("1"), name === "parts" ? undefined : UNDECIDED);
    if (name !== "parts") continue;
    add("own_wrong_fix", adding("6"), THE_BUG);
    // As if the fix had changed what set-up read, which is a constant in the condition.
    const otherStart = edited(adding("1"), /(?<=same_value\(lab\.total\(\), )0/, "3");
    add("own_other_start", otherStart, /^Undecided: .*set-up's lab\.total/m);
    add("own_overflow", adding("i128::MAX"), /^Undecided: the condition overflows/m);
  }

  const modules = [...expected.keys()].map((name) => `mod ${name};\n`).join("");
  write("lib.rs", `#![no_std]\n#![cfg(test)]\n#![deny(warnings)]\n${modules}`);
  const env = { ...process.env, CARGO_TARGET_DIR: `${ROOT}test/exported/target`, RUST_BACKTRACE: "0" };
  const { stdout, stderr } = spawnSync("cargo", ["test", "--locked", "--lib"], {
    cwd: folder,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const outcomes = Object.fromEntries(
    [...stdout.matchAll(/^test (\w+)::\w+ \.\.\. (\w+)$/gm)].map(([, name, outcome]) => [name, outcome]),
  );
  const wanted = Object.fromEntries([...expected].map(([name, failure]) => [name, failure ? "FAILED" : "ok"]));
  assert.deepEqual(outcomes, wanted, stderr + stdout);
  // Each must fail on what it asserts, and not in its set-up.
  for (const output of stdout.split(/^---- /m).slice(1)) {
    const name = output.slice(0, output.indexOf(":"));
    assert.match(output, expected.get(name) ?? assert.fail(name));
  }
});
