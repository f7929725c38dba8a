// Runs the Mocha tests of api/ in code-server, through the runner that vscode-test uses on the desktop.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { format } from "node:util";
import { ROOT } from "../support/project.js";
import { prepare } from "./prepare.mjs";
import { startEditor } from "./support/code-server.js";

test("the extension's tests pass in a real extension host", { timeout: 900_000 }, async (t) => {
  const { files, mocha, extension, workspace } = await prepare();
  const editor = await startEditor({
    env: { VSCODE_TEST_OPTIONS: JSON.stringify({ mochaOpts: mocha, files, preload: [] }) },
  });
  t.after(() => editor.close());
  let log = "";
  let exit: (code: number) => void = () => undefined;
  const exited = new Promise<number>((resolve) => (exit = resolve));
  await editor.context.exposeFunction(
    "codeAutomationLog",
    (_: string, args: unknown[]) => (log += `${format(...args)}\n`),
  );
  await editor.context.exposeFunction("codeAutomationExit", exit);
  const extensionTestsPath = join(ROOT, "node_modules/@vscode/test-cli/out/runner.cjs");
  await editor.open(workspace, { extensionDevelopmentPath: extension, extensionTestsPath });
  const code = await exited;
  // The workbench's own start comes first.
  console.log(log.slice(Math.max(0, log.indexOf("\n\n"))));
  assert.equal(code, 0);
  assert.match(log, /\b[1-9]\d* passing/);
});
