// What the window keeps, and what it must drop, as files and windows come and go.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { built, labSuite, project } from "../support/project.js";
import { eventually, until } from "./support/until.js";
import { openWindow } from "./support/window.js";

const BUGGY = labSuite(`configure({ cases: 4, steps: 4 });
  handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
  invariant("small", () => lab.total() < 2n);`);

test("runs outlast a reload, and a Wasm's results go out of date with it", async (t) => {
  const {
    folder: home,
    write,
    read,
    squall,
  } = project(t, { "target/app/token.wasm": built("examples/token/token.wasm") });
  const folder = join(home, "target/app");
  // The editor's short run then has a finding however slow the machine is.
  await squall("run", "target/app/token.wasm", "--seed", "1", "--cases", "60");
  const settings = { "squall.saveFindings": false, "squall.time": "2s" };
  const { page, panel, command, testRow, pick, explore } = await openWindow(t, folder, undefined, { settings });
  await explore("token.wasm");
  await command("Squall: Fuzz");
  await panel.getByText("✗ violated").first().waitFor();
  await panel.getByRole("img", { name: /^Code reached: \d+%/ }).waitFor();
  await panel
    .getByRole("table", { name: /Who loses and who gains/ })
    .first()
    .waitFor();
  await page.locator(".statusbar-item", { hasText: /Squall: \d+ finding/ }).waitFor();

  await command("Developer: Reload Window");
  await page.waitForEvent("load");
  await command("Squall: Show Panel");
  await panel.getByText("This ran in an earlier window").waitFor();
  await command("Testing: Focus on Test Explorer View");
  await testRow(/^token\.wasm \((Failed|Errored)/).waitFor();
  await panel.getByRole("button", { name: "Export" }).first().click();
  await pick("Squall repro");
  await page.getByRole("tab", { name: /\.squall\b/ }).waitFor();

  await explore("token.wasm");
  await command("Squall: New Suite from Wasm");
  await page.getByRole("tab", { name: /token\.squall\.ts/ }).waitFor();
  assert.deepEqual(
    [existsSync(join(folder, "token.squall.ts")), existsSync(join(home, "token.squall.ts"))],
    [true, false],
  );

  await command("Testing: Focus on Test Explorer View");
  write("target/app/token.wasm", built("test/contracts/lab.wasm"));
  await panel.getByText("Outdated: token.wasm has changed").waitFor();
  await testRow(/^token\.wasm.*outdated/).waitFor();
  await until(() => read("target/app/token.contract.d.ts").includes("admin_add"));
  rmSync(join(folder, "token.wasm"));
  await testRow(/^token\.wasm/).waitFor({ state: "detached" });
});

test("a pack's suite drops a declaration as it is edited away, and its repro is checked as it is typed", async (t) => {
  const { folder, squall, read, write } = project(t, { "token.wasm": built("examples/token/token_fixed.wasm") });
  await squall("init", "token.wasm");
  const own =
    'invariant(\n    "tiny",\n    () => tokenContract.supply() < 0n,\n  );\n  invariant("fine", () => tokenContract.supply() >= 0n);';
  write("token.squall.ts", read("token.squall.ts").replace(/\/\/ invariant\(.*/, own));
  write(
    "r.squall",
    'squall 1\nsuite "token" from "./token.squall.ts"\nadmin mnt()\nadmin mint(to: alcie, amount: 1n)\n',
  );
  const settings = { "squall.saveFindings": false, "squall.time": "1s", "squall.openPanel": "never" };
  const { page, command, testRow, openFile, problem } = await openWindow(t, folder, "token.squall.ts", { settings });
  await command("Squall: Fuzz");
  await page.locator(".statusbar-item", { hasText: /Squall: \d+ finding/ }).waitFor();
  await command("Problems: Focus on Problems View");
  await problem('invariant "tiny": ').waitFor();
  await command("Testing: Focus on Test Explorer View");
  await testRow(/^token\.squall\.ts/)
    .locator(".monaco-tl-twistie")
    .click({ modifiers: ["Alt"] });
  await testRow(/^tiny/).waitFor();
  await testRow(/^settings_need_an_admin/).waitFor();

  const commentOut = async (part: string, lines: number) => {
    await openFile(
      "token.squall.ts",
      read("token.squall.ts")
        .split("\n")
        .findIndex((it) => it.includes(part)) + 1,
    );
    for (let line = 1; line < lines; line++) await page.keyboard.press("Shift+ArrowDown");
    await page.keyboard.press("Shift+End");
    await page.keyboard.press("Control+/");
  };
  await commentOut("  invariant(", 4);
  await testRow(/^tiny/).waitFor({ state: "detached" });
  await problem('invariant "tiny"').waitFor({ state: "detached" });
  await commentOut("  authChecks(", 1);
  await testRow(/^settings_need_an_admin/).waitFor({ state: "detached" });
  await testRow(/^token_balances/).waitFor();

  await openFile("r.squall", 5);
  await problem('the suite has no handler "mnt"').waitFor();
  await problem('the suite has no actor or contract "alcie"').waitFor();
  await page.keyboard.type("alice transfer_f");
  await page.locator(".suggest-widget", { hasText: "(spender, from, to, amount)" }).waitFor();
});

test("a report from CI leads to the workspace's suite, and a fault does not stay above it", async (t) => {
  const { folder, squall, write } = project(t, {
    "repo/contracts/a.squall.ts": BUGGY,
    "repo/contracts/lab.wasm": built("test/contracts/lab.wasm"),
    "repo/.vscode/settings.json": '{ "squall.time": "soon" }',
    "a.squall.ts": BUGGY,
  });
  await squall("run", "a.squall.ts", "--no-save", "--json", "Downloads/run.json");
  rmSync(join(folder, "a.squall.ts"));
  const { page, panel, command, quickInput, leadsTo } = await openWindow(
    t,
    join(folder, "repo"),
    "contracts/a.squall.ts",
  );
  await command("Squall: Fuzz");
  await panel.getByRole("alert").getByText("the setting squall.time").waitFor();
  write("repo/.vscode/settings.json", "{}");

  await command("Squall: Open Report");
  await eventually(async () => {
    await quickInput.locator("input").fill(join(folder, "Downloads/run.json"));
    await page.keyboard.press("Enter");
    await panel.getByText("✗ violated").first().waitFor({ timeout: 10_000 });
  });
  assert.equal(await panel.getByRole("alert").count(), 0);
  await leadsTo("a.squall.ts:6", () => panel.getByRole("option", { name: "the violation" }).click());

  write("repo/contracts/a.squall.ts", BUGGY.replace("< 2n", "< 9n"));
  await panel.getByRole("button", { name: "Replay" }).click();
  const repros = panel.getByRole("table", { name: "Repros" });
  await repros.getByText("(the finding's steps)").waitFor();
  assert.doesNotMatch(await repros.innerText(), /a\.squall\.ts/);
  await eventually(async () => assert.equal(await panel.locator("[role=listbox]:focus").count(), 1));
});
