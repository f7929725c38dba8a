// The packaged extension, in a window on a folder.
import { join } from "node:path";
import type { TestContext } from "node:test";
import { startEditor } from "./code-server.js";
import { workbench } from "./workbench.js";

export async function openWindow(t: TestContext, folder: string, file: string | undefined, options = {}) {
  const editor = await startEditor({ installsVsix: true, ...options });
  t.after(() => editor.close());
  const page = await editor.open(folder, file === undefined ? {} : { openFile: join(folder, file) });
  await page
    .locator(file === undefined ? ".explorer-item" : ".view-line")
    .first()
    .waitFor();
  return { editor, ...workbench(page) };
}
