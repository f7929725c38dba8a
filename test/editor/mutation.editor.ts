// Scoring a suite, through the real window.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { lineOf, pairFiles } from "../mutation/support.js";
import { project, ROOT } from "../support/project.js";
import { startEditor } from "./support/code-server.js";
import { workbench } from "./support/workbench.js";

test("from the lens to a survivor on its line of Rust, and to its sequence in the panel", async (t) => {
  const { folder } = project(t, pairFiles());
  const editor = await startEditor({});
  t.after(() => editor.close());
  const page = await editor.open(folder, {
    extensionDevelopmentPath: join(ROOT, "build/extension"),
    openFile: join(folder, "pair.squall.ts"),
  });
  const { panel, lens, leadsTo } = workbench(page);
  await lens("Test this suite").click();
  await panel.getByText(/^Score \d+%/).waitFor({ timeout: 300_000 });

  const line = lineOf("let sold = amount - fee");
  const survivor = panel.locator("details.survivor", { hasText: `lib.rs:${line}` }).first();
  await survivor.locator("summary").first().click();
  await leadsTo(`lib.rs:${line}`, () => survivor.getByRole("button", { name: `lib.rs:${line}` }).click());

  await lens("the guard for BelowMinimum is removed").first().click();
  const shown = panel.locator("details.survivor[open]", { hasText: "succeeds, where it failed with BelowMinimum" });
  assert.match(await shown.innerText(), /alice\s+swap/);
});
