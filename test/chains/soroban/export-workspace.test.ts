import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Report } from "../../../engine/index.js";
import { exampleWorkspace } from "../../support/example-workspace.js";

const VESTING = "contracts/vesting";

test("in a workspace, an export joins its crate and tests that crate's own contract type", async (t) => {
  const workspace = exampleWorkspace(t, { snapshots: false });
  const { squall, read, write, folder } = workspace;
  workspace.plant("overflow");
  write(`${VESTING}/src/lib.rs`, read(`${VESTING}/src/lib.rs`).replaceAll("\n", "\r\n"));
  const source = read(`${VESTING}/src/lib.rs`);
  await squall("run", "-p", "vesting", "--seed", "1", "--cases", "2", "--no-save", "--json", "run.json");
  const exported = async (...args: string[]) => {
    const { status, stdout, stderr } = await squall("export", "run.json", ...args);
    assert.equal(status, 0, stderr);
    return stdout;
  };

  const name = "test_lock_reads_and_exits_work";
  const file = `${VESTING}/src/${name}.rs`;
  assert.match(await exported(), new RegExp(`^Wrote ${file}: [^]*Run it with: cargo test -p vesting ${name}\n`));
  assert.match(read(file), /env\.register_at\([^]*super::\w+Client::new/);
  assert.doesNotMatch(read(file), /\.wasm/);
  const declared = `${source}\r\n#[cfg(test)]\r\nmod ${name};\r\n`;
  assert.equal(read(`${VESTING}/src/lib.rs`), declared);

  await t.test("a second export changes nothing, and spares a test that was edited", async () => {
    await exported();
    assert.equal(read(`${VESTING}/src/lib.rs`), declared);
    assert.ok(!existsSync(join(folder, file.replace(".rs", "_2.rs"))));
    const edited = `${read(file)}// Mine.\n`;
    write(file, edited);
    assert.match(await exported(), /^Wrote \S+_2\.rs/);
    assert.equal(read(file), edited);
  });

  await t.test("--out replaces an earlier export, and declares it no second time", async () => {
    const before = read(`${VESTING}/src/lib.rs`);
    await exported("--out", file);
    assert.doesNotMatch(read(file), /Mine/);
    assert.equal(read(`${VESTING}/src/lib.rs`), before);
  });

  await t.test("a file elsewhere in the workspace is declared by its path, under a name that is free", async () => {
    assert.match(await exported("--out", "found/test.rs"), /#\[path = "..\/..\/..\/found\/test.rs"\] mod test_2;/);
  });

  await t.test("a file in tests/ needs no declaration", async () => {
    const before = read(`${VESTING}/src/lib.rs`);
    assert.match(await exported("--out", `${VESTING}/tests/big.rs`), /cargo test -p vesting --test big\n/);
    assert.equal(read(`${VESTING}/src/lib.rs`), before);
  });
});

test("a finding that began from a test's state carries it, and fails without the snapshots", async (t) => {
  const workspace = exampleWorkspace(t);
  const { squall, read, folder } = workspace;
  workspace.plant("no auth");
  await squall("run", "-p", "savings-vault", "--seed", "1", "--cases", "14", "--no-save", "--json", "run.json");
  const reports = [JSON.parse(read("run.json")) as Report[]].flat();
  const { suite } = reports.find(({ setup, findings }) => setup.origins && findings.length > 0) ?? assert.fail();
  const out = "contracts/vault/tests/theft.rs";
  const { stdout } = await squall("export", "run.json", "--suite", suite, "--out", out);
  assert.match(stdout, /Wrote contracts\/vault\/tests\/theft\.state\.json too/);
  assert.match(read(out), /compile_in\(&env, &\w+, savings_vault::Vault\)/);

  rmSync(join(folder, "contracts/vault/test_snapshots"), { recursive: true });
  const tested = workspace.cargo("test", "-p", "savings-vault", "--test", "theft");
  assert.match(tested.stdout, /^Suite ".*": invariant "assets_need_their_owner":\nwithdraw /m, tested.stderr);
});
