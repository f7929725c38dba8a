// What a person does in the editor's window.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { ROOT } from "../../support/project.js";
import { eventually } from "./until.js";

/** Without its saved repros. */
export function copyExample(name: string, folder: string) {
  const filter = (path: string) => !/\.(squall|md)$/.test(path);
  cpSync(join(ROOT, "examples", name), folder, { recursive: true, preserveTimestamps: true, filter });
}

export function workbench(page: Page) {
  const quickInput = page.locator(".quick-input-widget");
  const row = (label: string) => quickInput.locator(".monaco-list-row", { hasText: label }).first();
  // The palette closes if an editor that is still opening takes the focus. One left open would keep its old rows.
  const choose = (typed: string, label: string) =>
    eventually(async () => {
      if (await quickInput.isVisible()) await quickInput.locator("input").press("Escape", { timeout: 5000 });
      await page.keyboard.press("F1");
      await quickInput.locator("input").fill(typed, { timeout: 5000 });
      await row(label).click({ timeout: 15_000 });
    });
  /** Such as `token.squall.ts:60`. */
  const cursor = async () => {
    const file = await page.locator(".editor-group-container.active .tab.active .label-name").innerText();
    const position = await page.locator('[id="status.editor.selection"]').innerText({ timeout: 1000 });
    return `${file}:${/Ln (\d+)/.exec(position)?.[1] ?? ""}`;
  };
  return {
    page,
    pick: (label: string) => row(label).click(),
    quickInput,
    panel: page.frameLocator('iframe.webview[src*="squall-fuzz"]').frameLocator("#active-frame"),
    lens: (title: string) => page.locator(".codelens-decoration a:visible", { hasText: title }),
    testRow: (label: RegExp) => page.locator(".test-explorer").getByRole("treeitem", { name: label }),
    command: (title: string) => choose(`>${title}`, title),
    openFile: (name: string, line = 1) => choose(`${name}:${line}`, name),
    /** Opens a file that is not text. */
    explore: async (name: string) => {
      await choose(">Explorer: Focus on Folders View", "Focus on Folders View");
      await page.locator(".explorer-item", { hasText: name }).click();
      await page.locator(".editor-group-container.active .tab.active", { hasText: name }).waitFor();
    },
    problem: (text: string) => page.locator(".markers-panel .monaco-list-row", { hasText: text }),
    cursor,
    /**
     * Follows a link of the panel's until the cursor is at a place. The editor learns by polling that a webview took
     * the focus, so it may make the panel active again after the file has opened.
     */
    leadsTo: (place: string, follow: () => Promise<void>) =>
      eventually(async () => {
        await follow();
        await eventually(async () => assert.equal(await cursor(), place), 10_000);
      }),
  };
}
