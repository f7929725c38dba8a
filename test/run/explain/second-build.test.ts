// Lines, messages and logs from a second build, through the command in a Cargo workspace.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { secondBuildOf } from "../../../engine/chains/soroban/explain/second-build.js";
import type { Report } from "../../../engine/index.js";
import { exampleWorkspace } from "../../support/example-workspace.js";
import { startSquall, withoutTiming } from "../../support/project.js";
import { lineOf, SOURCE, SOURCE_FILE, tillSuite, tillWorkspace, WASM_FILE } from "./till.js";

const REJECTING = `configure({ panics: "reject" });
  handler("fail", { actors: [alice], args: () => fc.record({ way: fc.integer({ min: 0, max: 6 }) }),
    call: (_, { way }) => till.fail({ way, two: 2n }) });
  handler("check", { actors: [alice], args: () => fc.record({ amount: fc.constantFrom(0n, 1n, 2n, 3n) }),
    call: (_, { amount }) => till.check({ amount }) });`;

const STEPS = `handler("pay", { actors: [alice, bob], args: () => fc.record({ amount: fc.bigInt(0n, 1000n) }),
    call: (_, { amount }) => till.pay({ token: usd, from: alice, amount }) });
  handler("check", { actors: [alice], args: () => fc.record({ amount: fc.bigInt(0n, 1000n) }),
    call: (_, { amount }) => till.check({ amount }) });`;

const SEARCH = ["--seed=1", "--cases=8", "--no-save", "--json=run.json"];

const trapsOf = ({ handlers }: Report, name: string) =>
  handlers.filter((it) => it.name === name).flatMap(({ refusals }) => refusals.flatMap(({ traps = [] }) => traps));

const placesOf = (report: Report, name: string) =>
  trapsOf(report, name)
    .flatMap(({ places = [] }) => places)
    .sort((left, right) => left.location.line - right.location.line);

const repro = (steps: string) => `squall 1\nsuite "till" from "./steps.squall.ts"\n${steps}\n`;

test("a workspace's failures are explained", async (t) => {
  const user = tillWorkspace(t);
  user.write("rejecting.squall.ts", tillSuite(REJECTING));
  user.write("steps.squall.ts", tillSuite(STEPS));
  const release = readFileSync(join(user.folder, WASM_FILE));

  await t.test("with --no-build, traps are told apart by their sites and nothing is built", async () => {
    const { stdout } = await user.squall("run", "rejecting.squall.ts", "--no-build", ...SEARCH);
    const traps = trapsOf(user.report(), "fail");
    assert.equal(traps.length, 6, stdout);
    assert.ok(traps.every(({ places }) => places === undefined));
    assert.match(stdout, /trap \(till\.fail\) at site [\da-f]{6}\n/);
    assert.ok(!existsSync(join(user.folder, "target/squall")));
  });

  await t.test("a run with nothing to explain builds nothing", async () => {
    user.write("fine.squall", repro("alice pay(amount: 5n)\nbob pay(amount: 5n)"));
    assert.equal((await user.squall("replay", "fine.squall")).status, 0);
    assert.ok(!existsSync(join(user.folder, "target/squall")));
  });

  await t.test("each trap in the table has its own line and message, however the run is made", async () => {
    const { stdout, stderr } = await user.squall("run", "rejecting.squall.ts", "--workers=1", ...SEARCH);
    const report = user.report();
    assert.deepEqual(
      placesOf(report, "fail"),
      [
        { location: lineOf("amount * i128::MAX"), message: "attempt to multiply with overflow" },
        { location: lineOf("absent.unwrap()"), message: "called `Option::unwrap()` on a `None` value" },
        { location: lineOf("7 / (two - 2)"), message: "attempt to divide by zero" },
        { location: lineOf("is shut"), message: "way 3 is shut" },
        { location: lineOf("two.pow"), message: "attempt to multiply with overflow" },
        { location: lineOf("get_unchecked") },
      ],
      stdout + stderr,
    );
    // An amount of 3 would fail the `debug_assert!` first, in a build that had it.
    assert.deepEqual(placesOf(report, "check"), [
      { location: lineOf("must be positive"), message: "amount must be positive" },
      { location: lineOf("one is stored"), message: "one is stored" },
      { location: lineOf("amount + (i128::MAX"), message: "attempt to add with overflow" },
    ]);
    assert.ok(stdout.includes(`(till.fail) at ${SOURCE_FILE}:${lineOf("7 / (two").line}: attempt to divide by zero\n`));
    assert.deepEqual(readFileSync(join(user.folder, WASM_FILE)), release);

    const elsewhere = ["run", "rejecting.squall.ts", "--workers=2", ...SEARCH];
    await startSquall(user.folder, elsewhere, { SQUALL_SANDBOX: "portable" }).finished;
    assert.deepEqual(withoutTiming(user.report()), withoutTiming(report));
  });

  await t.test("a finding names its trap, and shrinking stays at that trap", async () => {
    const { stdout } = await user.squall("run", "steps.squall.ts", ...SEARCH);
    const [finding] = user.report().findings;
    const location = lineOf("amount + (i128::MAX");
    assert.deepEqual(finding.trap, { location, message: "attempt to add with overflow" }, stdout);
    assert.deepEqual(
      finding.log.steps.map(({ args_text }) => args_text),
      [{ amount: "3n" }],
    );
    assert.ok(stdout.includes(`\n  at ${SOURCE_FILE}:${location.line}: attempt to add with overflow\n`));
  });

  await t.test("-v shows logs among the calls, and the line of each refusal", async () => {
    const steps = ["alice pay(amount: 5n)", "bob pay(amount: 5n)", "alice pay(amount: 0n)", "alice pay(amount: 999n)"];
    user.write("steps.squall", repro(steps.join("\n")));
    const { stdout } = await user.squall("replay", "-v", "steps.squall");
    const at = (text: string) => `at ${SOURCE_FILE}:${lineOf(text).line}`;
    const trees = stdout.split("\n").filter((line) => /[├└]/.test(line));
    assert.equal(
      trees.map((line) => line.replace(/^ {6}/, "")).join("\n"),
      `└─ till.pay(token: USD, from: alice, amount: 5) → 5
   ├─ log paying 5
   ├─ USD.transfer(from: alice, to: till, amount: 5)
   ├─ log paid
   ├─ event USD Transfer(from: alice, to: till, asset: "USD:USD issuer", amount: 5)
   └─ signed by alice
└─ till.pay(token: USD, from: alice, amount: 5)
   ├─ log paying 5
   ├─ ✗ Auth.InvalidAction: require_auth failed
   │  └─ ${at("require_auth")}
   └─ needs the signature of alice
└─ till.pay(token: USD, from: alice, amount: 0)
   ├─ log paying 0
   └─ ✗ Closed
      └─ ${at("TillError::Closed")}
└─ till.pay(token: USD, from: alice, amount: 999)
   ├─ log paying 999
   ├─ USD.transfer(from: alice, to: till, amount: 999)
   │  └─ ✗ BalanceError: resulting balance is not within the allowed range
   └─ ✗ #10: contract call failed
      └─ ${at(".transfer(")}`,
    );
  });

  await t.test("source that is newer than the Wasm gives no line", async () => {
    const hash = createHash("sha256").update(release).digest("hex");
    const build = () => secondBuildOf(join(user.folder, WASM_FILE), hash, "lines", {});
    assert.ok(await build());
    user.write(SOURCE_FILE, `// Every line moves down.\n${SOURCE}`);
    assert.equal(await build(), undefined);
  });

  await t.test("a copy of the Wasm is not built again, and its finding names the function", async () => {
    copyFileSync(join(user.folder, WASM_FILE), join(user.folder, "vesting.wasm"));
    user.write("copy.squall.ts", tillSuite(STEPS, "./vesting.wasm"));
    await user.squall("run", "copy.squall.ts", ...SEARCH);
    const [finding] = user.report().findings;
    assert.equal(finding.violation.kind, "panic");
    assert.equal(finding.trap, undefined);
    const { file, line } = lineOf("pub fn check");
    assert.deepEqual(finding.function, { contract: "till", name: "check", location: { file, line: line + 1 } });

    user.write(SOURCE_FILE, SOURCE.replace("check(env: Env, amount", "check(env: Env, other"));
    await user.squall("run", "copy.squall.ts", ...SEARCH);
    assert.deepEqual(
      user.report().findings.map((it) => it.function),
      [undefined],
    );
  });
});

test("with no suite, a trap that a detector met in a probe has its line", async (t) => {
  const user = exampleWorkspace(t, { snapshots: false });
  const location = user.plant("overflow");
  const { stdout } = await user.squall("run", "-p", "vesting", "--seed=1", "--cases=1", "--no-save", "--json=run.json");
  const [finding] = user.report().findings;
  const claim = user
    .read(location.file)
    .split("\n")
    .findIndex((line) => line.includes("= vested("));
  const callers = [{ ...location, line: claim + 1 }];
  assert.deepEqual(finding.trap, { location, message: "attempt to multiply with overflow", callers }, stdout);
  assert.equal(finding.function?.name, "lock");
});
