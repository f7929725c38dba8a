// Contract crates in the language server: the list, lenses, rates and findings.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { test, type TestContext } from "node:test";
import type { ContractFindingSummary, ContractSummary, SavedContract } from "../../engine/protocol/editor.js";
import { startServer } from "../support/language-server.js";
import { project } from "../support/project.js";

const crate = (name: string, dependencies = "") =>
  `[package]\nname = "${name}"\n[lib]\ncrate-type = ["cdylib"]\n[dependencies]\nsoroban-sdk = "28"\n${dependencies}`;

const VAULT = `mod admin;
#[cfg(test)]
mod mock;

#[contractimpl]
impl Vault {
    pub fn take(env: Env, amount: i128) {
        shared::fee(amount);
    }
    pub fn total(env: Env) {}
    fn private() {}
}
`;
const SHARED = `pub fn fee(amount: i128) -> i128 {
    amount * RATE
}
#[contracttrait]
pub trait Pausable {
    fn pause(env: Env) {}
}
`;
const LIB = "vault/src/lib.rs";

async function serve(t: TestContext, more: Record<string, string> = {}) {
  const user = project(t, {
    "Cargo.toml": '[workspace]\nmembers = ["vault", "pool", "shared"]\n',
    "vault/Cargo.toml": crate("my-vault", 'shared = { path = "../shared" }'),
    [LIB]: VAULT,
    "vault/src/admin.rs":
      "#[contractimpl(contracttrait)]\nimpl Pausable for Vault {}\n#[contractimpl(contracttrait)]\nimpl Ownable for Vault {}\n",
    "vault/src/mock.rs": "#[contractimpl]\nimpl Mock {\n    pub fn take() {}\n}\n",
    "pool/Cargo.toml": crate("pool"),
    "pool/src/lib.rs": "#[soroban_sdk::contractimpl]\nimpl Pool {\n    pub fn take() {}\n}\n",
    "shared/Cargo.toml": '[package]\nname = "shared"\n',
    "shared/src/lib.rs": SHARED,
    ...more,
  });
  const server = await startServer(user.folder);
  t.after(() => server.close());
  await server.settle();
  const file = join(user.folder, "vault/Cargo.toml");

  async function ran(findings: Partial<ContractFindingSummary>[] = []) {
    const saved: SavedContract[] = await server.send("squall/savedContracts", { root: user.folder });
    const code = Object.fromEntries(saved.map((it) => [it.file, it.digest]));
    const usual = { source: "check", function: "take", isInText: true, message: "It pays twice.", trap: [], steps: [] };
    await server.send("squall/contractRan", {
      file,
      code,
      rates: [
        { name: "take", calls: 1200, successes: 300, remark: "most often Empty" },
        { name: "pause", calls: 10, successes: 10, remark: undefined },
        { name: "renounce", calls: 10, successes: 1, remark: undefined },
      ],
      findings: findings.map((it) => ({ ...usual, code, ...it })),
    } satisfies ContractSummary);
  }
  const lenses = async (name: string): Promise<string[]> =>
    (await server.ask("codeLens", name)).map(
      ({ range, command }: any) => `${range.start.line + 1}: ${command.title.replace("$(play) ", "")}`,
    );
  return { ...user, ...server, file, ran, lenses };
}

test("each contract crate is listed, with Fuzz on what it exports, and the list follows the disk", async (t) => {
  const repro = 'squall 1\nsuite "my_vault" from "./target/wasm32v1-none/release/my_vault.wasm"\n';
  const { contracts, repros, lenses, ask, file, folder, write, changedOnDisk, settle } = await serve(t, {
    "found.squall": repro,
  });
  const names = () => [...contracts.values()].map(({ name }) => name).sort();
  assert.deepEqual(names(), ["my-vault", "pool"]);
  assert.deepEqual(await lenses(LIB), ["5: Fuzz", "7: Fuzz", "10: Fuzz"]);
  assert.deepEqual([await lenses("vault/src/mock.rs"), await lenses("shared/src/lib.rs")], [[], []]);
  const [whole, one] = await ask("codeLens", LIB);
  assert.deepEqual(whole.command.arguments, [[{ file, suite: "my-vault" }]]);
  assert.deepEqual(one.command.arguments, [[{ file, suite: "my-vault", focus: "my_vault.take" }]]);
  assert.deepEqual(repros.get("found.squall")?.suite, { file, name: "my-vault" });

  rmSync(join(folder, "pool"), { recursive: true });
  write("new/Cargo.toml", crate("new"));
  write("new/src/lib.rs", "");
  await Promise.all([changedOnDisk("pool"), changedOnDisk("new"), settle()]);
  assert.deepEqual(names(), ["my-vault"]);
  write("new/src/lib.rs", "#[contractimpl]\nimpl New {}\n");
  await Promise.all([changedOnDisk("new/src/lib.rs"), settle()]);
  assert.deepEqual(names(), ["my-vault", "new"]);
});

test("rates are on their own crate's functions, and say when the code is no longer what ran", async (t) => {
  const { ran, lenses, type, write, changedOnDisk, outdated, settle } = await serve(t);
  await ran();
  const rates = async (name = LIB) => (await lenses(name)).filter((it) => !it.endsWith("Fuzz"));
  assert.deepEqual(await rates(), ["7: 1,200 calls, 25% succeeded: most often Empty", "10: no step calls it"]);
  assert.deepEqual(await rates("vault/src/admin.rs"), ["1: succeeded: pause 100%", "3: succeeded: renounce 10%"]);
  assert.deepEqual(await rates("pool/src/lib.rs"), []);

  await type(LIB, `\uFEFF// A comment.\r\n${VAULT.replaceAll("\n", "\r\n")}`);
  assert.equal((await rates())[0], "8: 1,200 calls, 25% succeeded: most often Empty");
  const changed = ["7: 1,200 calls, 25% succeeded: most often Empty (the code has changed since)"];
  await type(LIB, VAULT.replace("fee(amount);", "fee(amount"));
  assert.deepEqual(await rates(), changed);

  // What was not saved did not run.
  await ran();
  assert.deepEqual(await rates(), changed);
  await type(LIB, VAULT);
  assert.equal((await rates()).length, 2);

  await settle();
  outdated.length = 0;
  write("pool/src/lib.rs", "#[contractimpl]\nimpl Pool {}\n");
  await Promise.all([changedOnDisk("pool/src/lib.rs"), settle()]);
  assert.deepEqual([await rates(), outdated.sort()], [changed, ["pool/Cargo.toml", "vault/Cargo.toml"]]);
});

test("a finding stays on its function through edits, leads to its trap's line, and goes with the next run", async (t) => {
  const { ran, problems, diagnostics, type, file, folder } = await serve(t);
  const anchor = { file: join(folder, "shared/src/lib.rs"), line: 2, text: "amount * RATE" };
  await ran([
    {
      trap: [{ text: "It stopped here", anchor }],
      steps: [{ text: "0: pause", called: { file, function: "pause" } }],
    },
    { function: "renounce", isInText: false, warning: true, message: "Anyone may." },
  ]);
  const related = () =>
    diagnostics
      .get(LIB)?.[0]
      .relatedInformation?.map(
        ({ location, message }) =>
          `${basename(join(location.uri, "../.."))}:${location.range.start.line + 1} ${message}`,
      );
  assert.deepEqual(await problems(LIB), ["7: It pays twice."]);
  assert.deepEqual(related(), ["shared:2 It stopped here", "shared:6 0: pause"]);
  assert.deepEqual([await problems("vault/src/admin.rs"), await problems("pool/src/lib.rs")], [["3: Anyone may."], []]);
  assert.deepEqual(
    [LIB, "vault/src/admin.rs"].map((it) => diagnostics.get(it)?.[0].severity),
    [1, 2],
  );

  await type(LIB, `\n\n${VAULT}`);
  await type("shared/src/lib.rs", `/// The fee.\n${SHARED}`);
  assert.deepEqual([await problems(LIB), related()?.[0]], [["9: It pays twice."], "shared:3 It stopped here"]);

  await type("shared/src/lib.rs", SHARED.replace("amount * RATE", "amount.saturating_mul(RATE)"));
  assert.match((await problems(LIB))[0], /^9: It pays twice\.\nThe code has changed since/);
  assert.deepEqual(related(), ["shared:6 0: pause"]);

  await type(LIB, VAULT.replace("fn take", "fn give"));
  assert.deepEqual(await problems(LIB), []);
  await type(LIB, VAULT);
  assert.equal((await problems(LIB)).length, 1);
  await ran();
  assert.deepEqual(await problems(LIB), []);
});
