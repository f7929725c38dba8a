import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test, type TestContext } from "node:test";
import { exportFinding, replayText } from "../../engine/index.js";
import { exampleFindings, FIXED_SUITES } from "../support/exports.js";
import { HOSTILE, HOSTILE_SUITE } from "../support/hostile.js";
import { built, labSuite, project, ROOT } from "../support/project.js";

const found = exampleFindings();
const againstFixed = (text: string, suite: string) =>
  text.replace(`suite "${suite}"`, `suite "${FIXED_SUITES[suite]}"`);

/** A project in which `squall-fuzz` is installed. */
function installed(t: TestContext, files = {}) {
  const made = project(t, files);
  mkdirSync(join(made.folder, "node_modules"));
  symlinkSync(ROOT, join(made.folder, "node_modules/squall-fuzz"));
  const node = (...args: string[]) =>
    spawnSync(process.execPath, args, {
      cwd: made.folder,
      encoding: "utf8",
      env: { ...process.env, NODE_TEST_CONTEXT: undefined, NO_COLOR: "1" },
    });
  return {
    ...made,
    node,
    nodeTest: (...files: string[]) =>
      node("--import", import.meta.resolve("tsx"), "--test", "--test-reporter=tap", ...files),
  };
}

test("every example that has a bug has its repro saved", async () => {
  const suites = new Set((await found).map(({ report }) => report.suite));
  assert.deepEqual([...suites].sort(), ["counter", "rotation", ...Object.keys(FIXED_SUITES)].sort());
});

test("each example's .squall reproduces its finding, and passes on the corrected version", async () => {
  const out = `${ROOT}elsewhere/repro.squall`;
  for (const { report, finding } of await found) {
    const { text } = exportFinding(report, finding, out);
    const again = (await replayText(text, out)).findings.find(
      ({ violation }) => violation.source === finding.violation.source,
    );
    assert.deepEqual([again?.violation, again?.log], [finding.violation, finding.log]);
    if (!(report.suite in FIXED_SUITES)) continue;
    // Only this corrected version differs from its suite in nothing but the Wasm. The others are unconfirmed.
    const isSameSuite = report.suite === "token";
    const { status, findings, problems } = await replayText(againstFixed(text, report.suite), out);
    assert.deepEqual([status, findings, problems], [isSameSuite ? "fixed" : "stale", [], []], report.suite);
  }
});

test("each example's .ts fails under node:test, and passes on the corrected version", async (t) => {
  const { folder, write, nodeTest } = installed(t);
  for (const { report, finding, name } of await found) {
    const { text } = exportFinding(report, finding, join(folder, "a.test.ts"));
    write(`bug_${name}.test.ts`, text);
    if (report.suite in FIXED_SUITES) write(`fixed_${name}.test.ts`, againstFixed(text, report.suite));
  }
  const [bugs, fixed] = ["bug_", "fixed_"].map((prefix) =>
    readdirSync(folder).filter((name) => name.startsWith(prefix)),
  );
  const { stdout } = nodeTest(...bugs);
  assert.match(stdout, new RegExp(`# pass 0\n# fail ${bugs.length}`));
  // Each fails with its violation, and not for a problem with the file.
  assert.equal(stdout.match(/operator: 'fail'/g)?.length, bugs.length);
  assert.match(nodeTest(...fixed).stdout, new RegExp(`# pass ${fixed.length}\n# fail 0`));

  const { report, finding } = (await found).find((it) => it.report.suite === "token") ?? assert.fail();
  const { text } = exportFinding(report, finding, join(folder, "a.test.ts"), { expectBug: true });
  write("expecting.test.ts", againstFixed(text, "token"));
  assert.match(nodeTest("expecting.test.ts").stdout, /error: 'the violation is gone'/);
});

test("hostile text stays text in a repro, and in a test that node:test and vitest both run", async (t) => {
  const { squall, node, nodeTest, read } = installed(t, {
    "a.squall.ts": HOSTILE_SUITE,
    "types.wasm": built("test/contracts/types.wasm"),
  });
  for (const out of ["out.squall", "out.test.ts"]) {
    const flags = out.endsWith(".ts") ? ["--expect-bug"] : [];
    const { status, stdout } = await squall("export", "a.squall.ts", "--out", out, "--seed", "1", ...flags);
    assert.equal(status, 0);
    assert.doesNotMatch(stdout + read(out), /[^\P{C}\n]/u);
  }
  assert.equal((await squall("replay", "out.squall")).status, 1);
  assert.match(nodeTest("out.test.ts").stdout, /# pass 1\n# fail 0/);
  assert.match(node(`${ROOT}node_modules/vitest/vitest.mjs`, "run", "out.test.ts").stdout, /Tests +1 passed \(1\)/);
});

/** Stands in for stellar-cli, and writes down its arguments. */
const STELLAR = `#!/usr/bin/env node
const fs = require("node:fs"), args = process.argv.slice(2);
fs.appendFileSync(process.env.CALLS, JSON.stringify(args) + "\\n");
const count = fs.readFileSync(process.env.CALLS, "utf8").split("\\n").length;
// As the real one does, it takes variables under two prefixes, and from the nearest .env.
let folder = process.cwd();
while (folder !== "/" && !fs.existsSync(folder + "/.env")) folder = require("node:path").dirname(folder);
const inFile = fs.existsSync(folder + "/.env") ? fs.readFileSync(folder + "/.env", "utf8").split("\\n") : [];
const settings = [...Object.entries(process.env).map((it) => it.join("=")), ...inFile].filter((it) => /^(STELLAR|SOROBAN)_(?!CONFIG_HOME|NO_UPDATE_CHECK)/.test(it));
fs.appendFileSync(process.env.CALLS + ".settings", settings.sort().join(" ") + "\\n");
if (process.env.STELLAR_RPC_URL) process.exit(9);
if (args.includes("--wasm") && !fs.existsSync(args[args.indexOf("--wasm") + 1])) process.exit(8);
if (args.at(-1) === "refuse") console.error(process.env.REFUSAL), process.exit(1);
if (args[0] === "strkey") console.log(args[1] === "encode" ? "M_made" : JSON.stringify({ public_key_ed25519: "b0b" }, null, 2));
else if (args[1] === "address") console.log("G_" + args[2]);
else if (args[0] === "ledger") console.log(JSON.stringify({ id: "a", sequence: count }, null, 2));
else if (args.includes("deploy")) console.log("C_" + (args.includes("asset") ? "asset" : "wasm"));
`;

function runScript({ folder, write, read }: ReturnType<typeof project>, script: string, more = {}) {
  write("bin/stellar", STELLAR);
  write("calls", "");
  write("calls.settings", "");
  chmodSync(join(folder, "bin/stellar"), 0o755);
  const env = { ...process.env, PATH: `${folder}/bin:${process.env.PATH ?? ""}`, CALLS: join(folder, "calls") };
  const { status, stdout, stderr } = spawnSync("bash", [script], {
    cwd: folder,
    env: { ...env, STELLAR_RPC_URL: "http://127.0.0.1:1", ...more },
    encoding: "utf8",
  });
  return {
    status,
    stdout,
    stderr,
    settings: [...new Set(read("calls.settings").trim().split("\n"))],
    calls: read("calls")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as string[]),
  };
}

test("a script deploys and replays, and says what a live network cannot reproduce", async (t) => {
  const made = project(t);
  const scriptOf = async (suite: string) => {
    const { report, finding } = (await found).find((it) => it.report.suite === suite) ?? assert.fail();
    const { text } = exportFinding(report, finding, join(made.folder, "repro.sh"));
    made.write("repro.sh", text);
    return { text, ...runScript(made, "repro.sh") };
  };
  const stream = await scriptOf("stream");
  const commands = stream.calls.map((args) => args.join(" "));
  assert.equal(stream.status, 0);
  assert.match(
    stream.text,
    /# - The gap before step 1, 518,400 ledgers \(30 days\), is too long[^]*# - Accounts get Friendbot's 10,000 XLM/,
  );
  for (const expected of [
    "keys generate alice --fund",
    "tx new change-trust --source bob --line USDC:G_usdc_issuer",
    "contract invoke --source usdc_issuer --id C_asset --send yes -- mint --to=G_alice --amount=10000000000000",
    "contract invoke --source alice --id C_wasm --send yes -- create_stream --from=alice --to=G_bob --amount=1 --days=30",
  ])
    assert.ok(commands.includes(expected), `${expected} in\n${commands.join("\n")}`);

  const wallet = await scriptOf("short-window");
  assert.equal(wallet.status, 3);
  assert.match(wallet.stdout, /stops at wallet.add_context_rule.* cannot give the signature of wallet/);
  assert.ok(wallet.calls.some((args) => args.includes('--owner={"Delegated":"G_owner"}')));
});

test("hostile text stays text in a script, which waits for short gaps", async (t) => {
  const made = project(t, {
    "a.squall.ts": HOSTILE_SUITE.replace("configure({", "world.advance(2); configure({"),
    "types.wasm": built("test/contracts/types.wasm"),
  });
  await made.squall("export", "a.squall.ts", "--out", "out.sh", "--seed", "1");
  const { status, stdout, calls } = runScript(made, "out.sh");
  assert.deepEqual([status, existsSync(join(made.folder, "pwned"))], [0, false]);
  assert.doesNotMatch(stdout, /[^\P{C}\n]/u);
  assert.equal(JSON.parse(calls.at(-1)?.at(-1)?.replace("--value=", "") ?? ""), HOSTILE);
  assert.equal(calls.filter(([command]) => command === "ledger").length, 3);
});

const ODD_CALLS = labSuite(`
  const usdc = world.asset("USDC").fund(users, 9n);
  const [from, to] = users;
  const muxed = fc.sample(anyValue(usdc, "MuxedAddress", [to]), { numRuns: 50, seed: 1 }).find((it) => typeof it === "string");
  usdc.approve({ from, spender: to, amount: 1n, expiration_ledger: 5000 });
  usdc.transfer({ from, to: muxed, amount: 1n });
  lab.add_together({ first: from, second: to });
  handler("refuse", { actors: from, expect: "success", call: () => lab.refuse() });`);

async function oddScript(t: TestContext, files = {}) {
  const made = project(t, { "a.squall.ts": `import { anyValue } from "squall-fuzz";\n${ODD_CALLS}`, ...files });
  const { stderr } = await made.squall("export", "a.squall.ts", "--out", "out/repro.sh", "--seed", "1");
  assert.ok(existsSync(join(made.folder, "out/repro.sh")), stderr);
  return (env = {}) => runScript(made, "out/repro.sh", { REFUSAL: "HostError: Error(Contract, #1)", ...env });
}

test("a script speaks as stellar-cli does of approvals, muxed addresses, signatures and refusals", async (t) => {
  const run = await oddScript(t);
  const { status, calls, stderr } = run();
  const commands = calls.map((args) => args.join(" ")).join("\n");
  assert.equal(status, 0, stderr);
  assert.match(commands, / approve --from=alice --spender=G_bob --amount=1 --live_until_ledger=5000\n/);
  assert.match(
    commands,
    /strkey decode G_bob\nstrkey encode \{"muxed_account_ed25519":\{"ed25519":"b0b","id":\d+\}\}\n/,
  );
  assert.match(commands, / transfer --from=alice --to=M_made --amount=1\n/);
  assert.match(commands, /--source alice --auto-sign .* add_together --first=alice --second=bob\n/);
  for (const REFUSAL of ["error: unexpected argument '--amount' found", "HostError: Error(Contract, #12)"]) {
    const failed = run({ REFUSAL });
    assert.equal(failed.status, 1);
    assert.match(failed.stderr, /This call failed, but not as it did in the finding/);
  }
});

test("a script stays on the network that it is told, whatever a .env or another variable says", async (t) => {
  const elsewhere = "STELLAR_RPC_URL=http://127.0.0.1:1\n";
  const run = await oddScript(t, { ".env": elsewhere, "out/.env": elsewhere.replace("STELLAR", "SOROBAN") });
  const { status, settings } = run({
    STELLAR_NETWORK: "local",
    SOROBAN_NETWORK: "mainnet",
    STELLAR_SIGN_WITH_LAB: "1",
  });
  assert.equal(status, 0);
  assert.deepEqual(settings, ["STELLAR_AUTH_MODE=non-root STELLAR_NETWORK=local"]);
});

test("export says what is wrong, and writes nothing without a finding", async (t) => {
  const two = labSuite(`handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    for (const most of [1n, 2n]) invariant("under " + most, () => lab.total() < most);`);
  const { squall, folder, read, write } = project(t, { "lab.squall.ts": two });
  const attempt = async (...args: string[]) => {
    const { status, stdout, stderr } = await squall("export", ...args);
    return `${status} ${stdout}${stderr}`;
  };
  assert.match(
    await attempt("lab.squall.ts", "--out", "a.txt"),
    /^2 .*must say what to write: .squall, .ts, .rs, .sh or .t.sol/,
  );
  assert.match(await attempt("lab.squall.ts", "--out", "lab.squall.ts"), /^2 .*named like a suite/);
  write("lib.rs", "fn mine() {}");
  assert.match(await attempt("lab.squall.ts", "--out", "lib.rs"), /^2 .*lib.rs exists and was not written by/);
  await squall("run", "--seed", "1", "--cases", "4", "--no-save", "--json", "run.json");
  assert.match(await attempt("--from", "run.json", "--out", "a.squall", "--only", "other"), /^3 There is no finding/);
  assert.ok(!existsSync(join(folder, "a.squall")));
  assert.match(
    await attempt("lab.squall.ts", "--from", "run.json", "--out", "out/a.squall", "--finding", "2"),
    /^0 Wrote out\/a.squall: invariant "under 2"[^]*--finding 1 is/,
  );
  assert.match(read("out/a.squall"), /from "..\/lab.squall.ts"[^]*\nalice add\(\)\nalice add\(\)\n/);
  assert.match(await attempt("out/a.squall", "--out", "b.squall"), /^0 Wrote b.squall: invariant "under 2"/);
  assert.match(await attempt("--cases", "4", "--out", "c.squall"), /^0 Wrote c.squall: invariant "under 1"/);
  assert.match(await attempt("--from", "run.json"), /^2 .*no crate of a Cargo workspace builds .* with --out/);
  assert.match(await attempt("--from", "run.json", "--out", "a.sh", "--expect-bug"), /^2 .*--expect-bug is for a test/);
  write("lab.wasm", built("test/contracts/relay.wasm"));
  assert.match(
    await attempt("--from", "run.json", "--out", "a.rs", "--expect-bug"),
    /^2 .*lab.wasm has changed since this finding was made/,
  );
  assert.match(await attempt("--from", "run.json", "--out", "a.rs"), /^2 .*has changed its parameters since/);
});

test("a Rust export says what it cannot tell, and is refused where it could tell nothing", async (t) => {
  const source = labSuite(`handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
    handler("slip", { actors: users, call: () => lab.total().missing.field });
    invariant("reading", () => lab.total() < 1n);
    invariant("trying", () => world.probe({ signers: [] }, () => lab.add({ amount: 1n })) < 2n);
    invariant("blind", ({ step }) => step?.handler !== "add");`);
  const { squall, read } = project(t, { "lab.squall.ts": source });
  await squall("run", "--seed", "1", "--cases", "4", "--no-save", "--json", "run.json");
  const said = async (name: string, ...flags: string[]) => {
    const { stdout, stderr } = await squall("export", "run.json", "--only", name, "--out", "a.rs", ...flags);
    return stdout + stderr;
  };
  assert.doesNotMatch(await said("reading"), /undecided/);
  assert.match(read("a.rs"), /let holds = lab_total < Int\(1\);/);
  assert.match(await said("trying"), /fails as undecided if the fix changes a value/);
  assert.match(await said("blind"), /fails as undecided if the fix changes a value/);
  assert.match(await said("blind", "--expect-bug"), /may still pass after a fix/);
  assert.match(await said("slip"), /no Rust test would fail .* a mistake in the suite's own code/);
});

test("a repro that is fixed is exported as a test, and as nothing else", async (t) => {
  const { report, finding } = (await found).find((it) => it.report.suite === "token") ?? assert.fail();
  const { folder, write, read, squall } = project(t);
  write("a.squall", againstFixed(exportFinding(report, finding, join(folder, "a.squall")).text, "token"));
  // As a test that ends undecided advises, it replaces the one that was exported with the bug.
  write("a.rs", exportFinding(report, finding, join(folder, "a.rs")).text);
  const { status, stdout } = await squall("export", "a.squall", "--out", "a.rs");
  assert.deepEqual([status, /^Wrote a.rs: the fix of "/.test(stdout)], [0, true]);
  assert.match(read("a.rs"), /The bug is fixed, so it passes[^]*token_fixed\.wasm[^]*assert_eq!/);
  assert.equal((await squall("export", "a.squall", "--out", "a.sh")).status, 3);
});
