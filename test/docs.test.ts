import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { test } from "node:test";
import { replayText } from "../engine/index.js";
import { built, project, ROOT } from "./support/project.js";
import { tokenSnapshot } from "./support/snapshots.js";

const NEEDED = [
  "token/token.wasm",
  "ttl-archival/stream_fixed.wasm",
  "intents/wasm/settler.wasm",
  ...["wallet.ts", "account.wasm", "ed25519_verifier.wasm", "spending_limit.wasm"].map(
    (file) => `policy-bypass/${file}`,
  ),
];

const snippet = (page: string, language: string) =>
  new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(built(page).toString())?.[1] ?? "";

for (const page of [
  "README.md",
  "docs/suites.md",
  "docs/no-suite.md",
  "docs/intents.md",
  ...["policy-bypass", "ttl-archival", "budget"].map((pack) => `docs/packs/${pack}.md`),
]) {
  test(`the suite in ${page} holds`, async (t) => {
    const files = {
      "a.squall.ts": snippet(page, "ts"),
      ...Object.fromEntries(NEEDED.map((file) => [basename(file), built(`examples/${file}`)])),
    };
    const { status, stdout, stderr } = await project(t, files).squall("run", "--seed", "1", "--cases", "30");
    assert.equal(status, 0, stdout + stderr);
  });
}

test("the suite in docs/real-state.md holds", async (t) => {
  const { status, stdout, stderr } = await project(t, {
    "a.squall.ts": snippet("docs/real-state.md", "ts"),
    "snapshot.json": tokenSnapshot("token/token_fixed.wasm").json(),
    "token.wasm": built("examples/token/token.wasm"),
  }).squall("run", "--seed", "1", "--cases", "30");
  assert.equal(status, 0, stdout + stderr);
});

test("the program in docs/command-line.md finds the counter's bug", () => {
  const args = ["--input-type=module", "--eval", snippet("docs/command-line.md", "js")];
  assert.equal(spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" }).stdout, "violated\n");
});

test("the repro in docs/repros.md shows its violation", async () => {
  const { findings } = await replayText(snippet("docs/repros.md", "squall"), `${ROOT}examples/ttl-archival/a.squall`);
  assert.equal(findings[0].violation.source, "no_mid_lifecycle_expiry");
});
