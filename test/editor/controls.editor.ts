// The window's buttons under a real mouse, and its views at a narrow width.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator } from "playwright-core";
import { labSuite, project } from "../support/project.js";
import { openWindow } from "./support/window.js";

const LONG = `import { appendFileSync } from "node:fs";
appendFileSync(__dirname + "/loads", "x");
${labSuite(`configure({ time: "1h" });
  handler("add", { actors: users, call: () => lab.add({ amount: 1n }) });
  invariant("fine", () => lab.total() >= 0n);`)}`;

const DEEP = labSuite(`configure({ cases: 3, steps: 120, advance: advance.fixed(1) });
  const usdc = world.asset("USDC").fund(users, 10n ** 9n);
  const paid = world.ghost(0n);
  handler("pay_into_the_lab", {
    actors: users,
    call: (from) => { lab.pay({ asset: usdc, from, amount: 1_234_567n }); paid.value++; },
  });
  invariant("few", () => paid.value < 120n);
  watch("held", () => usdc.balance({ id: lab }));`);

const boxesOf = (parts: Locator) =>
  parts.evaluateAll((all) => all.map((it) => ({ ...it.getBoundingClientRect().toJSON(), text: it.textContent })));

test("a double click on Fuzz is one run, and one slow click on Stop ends it", async (t) => {
  const { folder, read } = project(t, { "a.squall.ts": LONG });
  const { page, panel, lens, command } = await openWindow(t, folder, "a.squall.ts", {
    settings: { "squall.workers": 1 },
  });
  await lens("Fuzz").first().dblclick();
  await panel.getByRole("img", { name: /^Code reached/ }).waitFor();
  // The progress is redrawn many times between the press and the release.
  await page.locator('[id="squall.squall-fuzz.stop"] .codicon').click({ delay: 1000 });
  await page.locator(".statusbar-item", { hasText: "Squall: inconclusive" }).waitFor();
  await command("Test Results: Focus on Test Results View");
  const results = page.locator(".monaco-list-row", { hasText: /Test run at/ });
  await results.first().waitFor();
  assert.equal(await results.count(), 1);
  assert.equal(read("loads"), "x");
});

test("a narrow panel keeps its tables and labels apart, and Debug prints no errors", async (t) => {
  const { folder } = project(t, { "a.squall.ts": DEEP });
  const settings = { "squall.saveFindings": false };
  const { page, panel, lens, command, pick } = await openWindow(t, folder, "a.squall.ts", { settings });
  await lens("Fuzz").first().click();
  await panel.getByText("✗ violated").first().waitFor();
  const width = await panel.locator("body").evaluate((body) => body.clientWidth);
  assert.ok(width <= 560);
  await panel.getByRole("img", { name: "Calls of 1 contract by 1" }).getByText("USDC", { exact: true }).waitFor();

  const table = panel.getByRole("table", { name: /^Coverage of/ });
  const [head, row] = await Promise.all([
    boxesOf(table.locator("th")),
    boxesOf(table.locator("tbody tr").first().locator("td")),
  ]);
  assert.deepEqual(
    row.map(({ left, top }) => [left, top]),
    head.map(({ left }) => [left, row[0].top]),
  );
  for (const drawing of [".timeline", "aside figure svg"]) {
    const labels = await boxesOf(panel.locator(drawing).first().locator("text"));
    const touching = labels.filter((a, at) =>
      labels.slice(0, at).some((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom),
    );
    assert.ok(labels.length > 4);
    assert.deepEqual(touching, []);
    assert.ok(labels.every(({ left, right }) => left >= 0 && right <= width));
  }

  await panel.getByRole("button", { name: "Debug" }).click();
  await panel.getByRole("table", { name: "Repros" }).waitFor();
  await command("Debug Console: Focus on Debug Console View");
  assert.doesNotMatch(await page.locator(".repl").innerText(), /source map/i);

  await command("View: Close All Editors");
  await command("Welcome: Open Walkthrough");
  await pick("Find a bug with Squall");
  const sample = page.frameLocator("iframe.webview:visible").frameLocator("#active-frame").locator("pre");
  assert.ok(
    await sample.evaluate((it) => it.scrollWidth <= it.clientWidth && it.getBoundingClientRect().right <= innerWidth),
  );
});
