import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { exportFinding, run } from "../../../engine/index.js";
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

test("every exported Rust test passes under cargo test, and notices when the bug is fixed", async (t) => {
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
  const expected: Record<string, string> = {};
  const add = (name: string, text: string, outcome: string) => {
    write(`${name}.rs`, text);
    expected[name] = outcome;
  };
  const out = join(folder, "a.rs");
  for (const { report, finding, name } of await exampleFindings()) {
    const { text } = exportFinding(report, finding, out);
    assert.match(text, /::Client::new[^]*THIS IS THE VIOLATING STEP/);
    add(`bug_${name}`, text, "ok");
    if (report.suite in FIXES) add(`fixed_${name}`, text.replace(...FIXES[report.suite]), "FAILED");
    // Mocking would skip the policy.
    if (report.settings.auth === "real") assert.doesNotMatch(text.slice(text.indexOf("// Step 0")), /mock_all_auths/);
  }
  for (const name of ["ferry", "ferry_fill_lapsed"]) write(`${name}.wasm`, built(`examples/intents/wasm/${name}.wasm`));
  const [bridge] = await run(join(folder, "ferry_fill_lapsed.wasm"), { pack: "intents", cases: 1, workers: 1 });
  const lapsed = exportFinding(bridge, bridge.findings[0], out).text;
  add("bug_bridge", lapsed, "ok");
  add("fixed_bridge", lapsed.replace('ferry_fill_lapsed.wasm"', 'ferry.wasm"'), "FAILED");
  write("oz_token.wasm", built("bench/contracts/oz_token.wasm"));
  write("more.squall.ts", SUITES);
  write("hostile.squall.ts", HOSTILE_SUITE);
  const reports = await run(folder, { seed: 1, workers: 1 });
  // As if a contract had uploaded the code, so that there is no file to take types from.
  const untyped = structuredClone(reports.find(({ suite }) => suite === "lab strict") ?? assert.fail());
  for (const call of untyped.findings[0].log.steps[0].calls) call.wasm = "00";
  const others = [...reports, untyped].flatMap((report) =>
    report.findings.map((finding) => exportFinding(report, finding, out).text),
  );
  assert.equal(others.length, 10);
  for (const [index, text] of others.entries()) add(`other_${index}`, text, "ok");

  write(
    "lib.rs",
    `#![cfg(test)]\n#![deny(warnings)]\n${Object.keys(expected)
      .map((name) => `mod ${name};\n`)
      .join("")}`,
  );
  const env = { ...process.env, CARGO_TARGET_DIR: `${ROOT}test/exported/target` };
  const { stdout, stderr } = spawnSync("cargo", ["test", "--locked", "--lib"], {
    cwd: folder,
    env,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  const outcomes = Object.fromEntries(
    [...stdout.matchAll(/^test (\w+)::\w+ \.\.\. (\w+)$/gm)].map(([, name, outcome]) => [name, outcome]),
  );
  assert.deepEqual(outcomes, expected, stderr + stdout);
  // A corrected version must fail on what it asserts, and not in its set-up.
  assert.equal(
    stdout.match(/^assertion `left == right` failed|^HostError: Error\((Contract|Auth), /gm)?.length,
    Object.keys(expected).filter((name) => name.startsWith("fixed_")).length,
    stdout,
  );
});
