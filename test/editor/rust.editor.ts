// A Cargo workspace with no suite, through the real window.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BUGS, exampleWorkspace } from "../support/example-workspace.js";
import { ROOT } from "../support/project.js";
import { startEditor } from "./support/code-server.js";
import { survivorsOf } from "./support/processes.js";
import { eventually, until } from "./support/until.js";
import { workbench } from "./support/workbench.js";

const UNFINISHED = "    total / unknown\n";
/** It writes the file `stuck`, and ends once that is gone. */
const SLOW_BUILD = `fn main() {
    std::fs::write("stuck", "").unwrap();
    while std::path::Path::new("stuck").exists() { std::thread::sleep(std::time::Duration::from_millis(200)) }
}`;

test("from lib.rs to a finding, its Rust line, a test that is red, the fix, and green", async (t) => {
  const user = exampleWorkspace(t);
  const { file, line } = user.plant("overflow");
  const editor = await startEditor({ hasRust: true, settings: { "squall.time": "2s", "squall.workers": 1 } });
  t.after(() => editor.close());
  const page = await editor.open(user.folder, { extensionDevelopmentPath: join(ROOT, "build/extension") });
  const { panel, lens, command, testRow, cursor, leadsTo, pick } = workbench(page);
  const lineOf = (part: string) => user.read(file).split(part)[0].split("\n").length;
  const cursorComesTo = (at: number) => eventually(async () => assert.equal(await cursor(), `lib.rs:${at}`));
  const problem = (text: RegExp) => page.locator(".markers-panel .monaco-list-row", { hasText: text }).first();
  async function runFromTheTree() {
    await testRow(/^vesting/).hover();
    await testRow(/^vesting/)
      .getByRole("button", { name: "Run Test", exact: true })
      .click();
  }
  await command("Testing: Focus on Test Explorer View");
  await testRow(/^contracts/).click();
  await testRow(/^vesting/).dblclick();
  await cursorComesTo(lineOf("#[contractimpl]"));

  // The lenses of the attribute and the constructor come before that of `lock`.
  await lens("Fuzz").nth(2).click();
  await testRow(/^vesting \(Failed\)/).waitFor();
  await panel.getByText("The search favours lock.").waitFor();
  await page
    .locator(".codelens-decoration", { hasText: /\d+\scalls?,\s\d+%\ssucceeded/ })
    .first()
    .waitFor();

  await command("View: Focus Problems");
  await problem(/It stopped here/).click();
  await cursorComesTo(line);
  await problem(/lock accepted .* traps/).click();
  await cursorComesTo(lineOf("pub fn lock"));
  await leadsTo(`lib.rs:${line}`, () =>
    panel
      .getByRole("button", { name: `lib.rs:${line}` })
      .first()
      .click(),
  );

  await panel.getByRole("button", { name: "Export" }).first().click();
  await pick("Rust test");
  await page.locator(".tab.active", { hasText: "test_lock_reads_and_exits_work.rs" }).waitFor();
  const red = user.cargo("test", "-p", "vesting");
  assert.match(red.stdout, /test_lock_reads_and_exits_work.* FAILED/, red.stderr);

  user.edit(file, BUGS.overflow.wrong, UNFINISHED);
  await problem(/The code has changed since/).waitFor();
  await runFromTheTree();
  await panel.getByText("cannot find value `unknown`").waitFor();
  await testRow(/^vesting \(Errored\)/).waitFor();

  user.edit(file, UNFINISHED, BUGS.overflow.right);
  const green = user.cargo("test", "-p", "vesting");
  assert.match(green.stdout, /test_lock_reads_and_exits_work.* ok/, green.stderr);
  await runFromTheTree();
  await testRow(/^vesting \(Passed\)/).waitFor();
  await page.locator('[id="status.problems"]', { hasText: /^\s*0\s+0\s*$/ }).waitFor();

  await t.test("the status bar shows a build, and Stop ends it", async () => {
    const progress = page.locator('[id="squall.squall-fuzz.progress"]');
    user.write("contracts/vesting/build.rs", SLOW_BUILD);
    user.plant("overflow");
    await runFromTheTree();
    await until(() => existsSync(join(user.folder, "contracts/vesting/stuck")));
    const cargo = editor.processes().filter((it) => /cargo rustc /.test(it.command));
    assert.equal(cargo.length, 1);
    await progress.filter({ hasText: "Building vesting" }).waitFor();
    await page.locator('[id="squall.squall-fuzz.stop"]').click();
    await progress.waitFor({ state: "hidden" });
    await eventually(() => assert.deepEqual(survivorsOf(cargo), []));
  });
});
