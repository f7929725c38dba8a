// Through the real window, on the packaged extension, in folders outside the checkout.
import assert from "node:assert/strict";
import { existsSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HOSTILE_SUITE } from "../support/hostile.js";
import { built, project } from "../support/project.js";
import { survivorsOf } from "./support/processes.js";
import { ENDLESS } from "./support/suites.js";
import { eventually, until } from "./support/until.js";
import { openWindow } from "./support/window.js";
import { copyExample } from "./support/workbench.js";

const lineOf = (text: string, part: string) => text.split("\n").findIndex((line) => line.includes(part)) + 1;

test("from a lens to the violating line, to an export, and to its replay", async (t) => {
  const { folder: home, read, write } = project(t);
  const folder = join(home, "mon jeton é");
  copyExample("token", folder);
  const made = "mon jeton é/target/wasm32v1-none/release/token";
  write(`${made}.wasm`, built("examples/token/token.wasm"));
  write(`${made}.d`, "token.wasm: contract/lib.rs\n");
  utimesSync(join(home, `${made}.wasm`), 1000, 1000);
  const { page, panel, lens, command, openFile, testRow, leadsTo, pick } = await openWindow(
    t,
    folder,
    "token.squall.ts",
    {
      settings: { "squall.saveFindings": false },
    },
  );
  const violations: string[] = [];
  page.on(
    "console",
    (message) => message.text().includes("Content Security Policy") && violations.push(message.text()),
  );
  const at = (file: string, part: string) => `${file.replace(/.*\//, "")}:${lineOf(read(`mon jeton é/${file}`), part)}`;

  await openFile("token.squall.ts", 80);
  await until(async () => (await lens("Fuzz").count()) === 6);
  await lens("Fuzz").nth(4).click();
  await panel.getByText("✗ violated").first().waitFor();
  await page.getByText("is older than contract/lib.rs").first().waitFor();
  await command("Notifications: Clear All Notifications");
  await command("Testing: Focus on Test Explorer View");
  // The stale Wasm leaves the other invariants errored, which the editor ranks above failed.
  await testRow(/^token\.squall\.ts \(Errored\)/)
    .locator(".monaco-tl-twistie")
    .click({ modifiers: ["Alt"] });
  await testRow(/^balances sum to the supply \(Failed\)/).waitFor();

  const steps = panel.getByRole("listbox", { name: /^Steps/ });
  const selected = steps.getByRole("option", { selected: true });
  await leadsTo(at("token.squall.ts", "token.transfer_from("), () =>
    steps.getByRole("option", { name: "the violation" }).click(),
  );
  await leadsTo(at("contract/lib.rs", "fn transfer_from("), () =>
    panel.getByRole("button", { name: "token.transfer_from" }).click(),
  );

  const cursors = () => panel.locator("rect.cursor").evaluateAll((all) => all.map((it) => it.getAttribute("x")));
  const before = await cursors();
  await leadsTo(at("token.squall.ts", "token.mint(args)"), () => panel.locator("figure .pick").first().click());
  assert.match(await selected.innerText(), /admin mint/);
  assert.deepEqual(
    (await cursors()).map((x, index) => x === before[index]),
    [false, false],
  );
  await steps.press("ArrowDown");
  await leadsTo(at("token.squall.ts", "token.approve("), () => steps.press("Enter"));

  // Another tab in its group hides the panel, and its page is thrown away.
  await command("Squall: Show Panel");
  await openFile("token.contract.d.ts");
  await page.locator("iframe.webview").waitFor({ state: "detached" });
  await command("Squall: Show Panel");
  assert.match(await selected.innerText(), /alice approve/);

  await panel.getByRole("button", { name: "Export" }).click();
  await pick("Squall repro");
  await lens("Replay").filter({ hasNotText: "seed" }).click();
  await page.locator(".view-line", { hasText: /✗\sbalances\ssum/ }).waitFor();
  await panel.getByText(/Replayed from token\.balances-sum-to-the-supply\.\w+\.squall/).waitFor();
  assert.equal(readdirSync(folder).filter((name) => name.endsWith(".squall")).length, 1);
  assert.deepEqual(violations, []);
});

test("an untrusted workspace has lenses and runs nothing, until it is trusted", async (t) => {
  const { folder } = project(t, {
    "a.squall.ts": ENDLESS,
    ".vscode/settings.json": '{ "squall.buildCommand": "touch built" }',
  });
  const { page, editor, lens, command } = await openWindow(t, folder, "a.squall.ts", { asksForTrust: true });
  await lens("Fuzz").first().click();
  await page.getByText("nothing runs until you trust this workspace").first().waitFor();
  assert.deepEqual(readdirSync(folder).sort(), [".vscode", "a.squall.ts", "lab.wasm"]);

  await page.locator('[id="status.workspaceTrust"]').click();
  await page
    .getByRole("button", { name: /^Trust\b/ })
    .first()
    .click();
  await page.getByText("You trust this folder").waitFor();
  await page.keyboard.press("Escape");
  await command("View: Close All Editors");
  await command("Squall: Fuzz");
  await until(() => existsSync(join(folder, "stuck")) && existsSync(join(folder, "built")));

  await t.test("no process outlives its window", async () => {
    const ours = editor.processes().filter((it) => it.command.includes("squall.squall-fuzz"));
    for (const part of ["server.js", "engine.js", "worker.js"])
      assert.ok(
        ours.some((it) => it.command.includes(part)),
        part,
      );
    await page.close({ runBeforeUnload: true });
    await eventually(() => assert.deepEqual(survivorsOf(ours), []));
  });
});

test("the walkthrough ends in a found bug, and a suite's text stays text in the panel", async (t) => {
  const { folder } = project(t, { "a.squall.ts": HOSTILE_SUITE, "types.wasm": built("test/contracts/types.wasm") });
  const { page, panel, command, pick, openFile } = await openWindow(t, folder, "a.squall.ts");
  await command("Welcome: Open Walkthrough");
  await pick("Find a bug with Squall");
  await page.getByRole("heading", { name: "Find the bug" }).click();
  await page.getByRole("button", { name: "Fuzz the example" }).click();
  await panel.getByRole("option", { name: /transfer_from.*the violation/ }).waitFor();
  await panel.getByText("✗ violated").first().waitFor();

  await openFile("a.squall.ts");
  await command("Squall: Fuzz");
  await panel.getByText("<script>").filter({ visible: true }).first().waitFor();
  // The editor adds a script of its own, which gives the page its API.
  const scripts = panel.locator("script:not(#_vscodeApiScript)");
  assert.deepEqual([await scripts.count(), await panel.locator("img, iframe, a").count()], [1, 0]);
});
