// What the tests in api/ need, in whichever VS Code they run: their bundles, and a workspace of two folders.
import { copyFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../../scripts/tools.mjs";

const FOLDERS = ["première pièce", "second"];

export async function prepare() {
  // One bundle, so that the tests share one recorder.
  const outfile = join(root, "build", "editor-tests.cjs");
  await build({
    entryPoints: [join(root, "test/editor/api/index.ts")],
    outfile,
    bundle: true,
    platform: "node",
    external: ["vscode"],
  });
  const home = realpathSync(mkdtempSync(join(tmpdir(), "squall workspace ")));
  process.on("exit", () => rmSync(home, { recursive: true, force: true }));
  for (const folder of FOLDERS) mkdirSync(join(home, folder));
  for (const wasm of ["lab.wasm", "maze.wasm"]) copyFileSync(join(root, "test/contracts", wasm), join(home, wasm));
  const workspace = join(home, "two.code-workspace");
  writeFileSync(workspace, JSON.stringify({ folders: FOLDERS.map((path) => ({ path })) }));
  const mocha = { ui: "tdd", timeout: 180_000, grep: process.env.SQUALL_EDITOR_TESTS };
  return { files: [outfile], mocha, extension: join(root, "build", "extension"), workspace };
}
