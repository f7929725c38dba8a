import assert from "node:assert/strict";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { run } from "../../engine/index.js";
import { exampleWorkspace, RELEASE } from "../support/example-workspace.js";
import { PATH_WITHOUT_RUST } from "../support/no-rust.js";
import { startSquall } from "../support/project.js";

const cases = (count: number) => ["--seed", "1", "--cases", String(count)];

test("a workspace's finding is saved in one folder, and is replayed by each run that has its contract", async (t) => {
  const { squall, plant, folder, report } = exampleWorkspace(t, { snapshots: false });
  plant("no auth");
  const first = await squall("run", "contracts/vault/src/lib.rs", ...cases(16), "--json", "run.json");
  assert.equal(first.status, 1, first.stderr);
  assert.match(first.stderr, /^Found 2 contracts: loyalty, savings-vault\nBuilding savings-vault\n/);
  assert.match(first.stderr, /^Saved squall\/savings_vault\.assets_need_their_owner\.\w+\.squall$/m);
  assert.deepEqual(report().repeat, ["squall", "run", "-p", "savings-vault", ...cases(16)]);

  // Here the other contract names the suite.
  const again = await squall("run", "-p", "loyalty", "-p", "savings-vault", ...cases(1));
  assert.match(`${again.status} ${again.stdout}`, /^1 loyalty [^]*violated +squall\/savings_vault/);

  rmSync(join(folder, RELEASE, "savings_vault.wasm"));
  const other = await squall("run", "-p", "vesting", ...cases(20));
  assert.deepEqual([other.status, other.stderr.includes("Building")], [0, false], other.stdout);
  const replayed = await startSquall(join(folder, "contracts/vault"), ["replay"]).finished;
  assert.match(`${replayed.status} ${replayed.stderr}`, /^1 Building savings-vault\n/);
});

test("init writes in one folder, and a run of its suites builds their Wasm", async (t) => {
  const { squall, edit, plant, folder } = exampleWorkspace(t, { snapshots: false });
  const before = readdirSync(folder);
  assert.equal((await squall("init")).status, 0);
  assert.deepEqual(readdirSync(folder), [...before, "squall"].sort());
  assert.deepEqual(
    readdirSync(join(folder, "squall")).filter((name) => name.endsWith(".squall.ts")),
    ["savings_vault.squall.ts", "vesting.squall.ts"],
  );

  plant("overflow");
  const options = { seed: 1, cases: 1, workers: 1 };
  const [unbuilt] = await run(join(folder, "squall/vesting.squall.ts"), options);
  assert.ok(
    unbuilt.doubts.some(({ kind }) => kind === "stale_wasm"),
    "a program builds no suite's Wasm unasked",
  );
  const withoutRust = await startSquall(folder, ["run", "squall/vesting.squall.ts", ...cases(1)], {
    PATH: PATH_WITHOUT_RUST,
  }).finished;
  assert.match(`${withoutRust.status} ${withoutRust.stdout}`, /^3 [^]*vesting\.wasm is older than/);

  rmSync(join(folder, RELEASE, "vesting.wasm"));
  const { status, stdout, stderr } = await squall("run", "--suite", "vesting", ...cases(4), "--workers", "2");
  assert.match(`${status} ${stdout}`, /^1 vesting +squall\/vesting\.squall\.ts[^]*reads_and_exits_work/);
  assert.equal(stderr.match(/^Built target\/wasm32/gm)?.length, 1);

  const line = edit("contracts/vesting/src/lib.rs", "grant.claimed += amount;", "grant.claimd += amount;");
  const broken = await squall("replay");
  assert.equal(broken.status, 2);
  assert.match(
    broken.stderr,
    new RegExp(`error: contracts/vesting/src/lib.rs:${line}: vesting does not build:\n.*no field \`claimd\``),
  );
});

test("a failed build and a lack of Cargo are exit 2, and --no-build holds nothing on stale code", async (t) => {
  const { squall, edit, folder } = exampleWorkspace(t, { snapshots: false });
  edit("contracts/vesting/src/lib.rs", "grant.claimed += amount;", "grant.claimd += amount;");
  const stale = await squall("run", "contracts/vesting", "--no-build", ...cases(20));
  assert.match(
    `${stale.status} ${stale.stdout}`,
    /^3 [^]*vesting\.wasm is older than contracts\/vesting\/src\/lib\.rs/,
  );
  const broken = await squall("run", ...cases(1));
  assert.equal(broken.status, 2);
  assert.match(broken.stderr, /error\[E0609\]: no field `claimd`/);
  assert.match(broken.stdout, /^2 suites: 1 error/m);
  const withoutRust = await startSquall(folder, ["run"], { PATH: PATH_WITHOUT_RUST }).finished;
  assert.match(
    `${withoutRust.status} ${withoutRust.stderr}`,
    /^2 error: cargo cannot be run: it is not on the PATH\. Install Rust/,
  );
  assert.equal(existsSync(join(folder, "squall")), false);
});
