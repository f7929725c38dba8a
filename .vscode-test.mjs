// The extension's tests on desktop VS Code: `npm run build && npx vscode-test`.
import { defineConfig } from "@vscode/test-cli";
import { prepare } from "./test/editor/prepare.mjs";

const { files, mocha, extension, workspace } = await prepare();

export default defineConfig({
  files,
  mocha,
  extensionDevelopmentPath: extension,
  workspaceFolder: workspace,
  launchArgs: ["--disable-workspace-trust"],
});
