import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import * as vscode from "vscode";
import { labSuite } from "../../support/lab-suite.js";
import { eventually } from "../support/until.js";
import { ADD, command, project } from "./harness.js";

suite("editing", () => {
  test("with no node_modules, a suite has the types of squall-fuzz and of its contract", async () => {
    const { uri } = await project({
      "a.squall.ts": labSuite(`${ADD}\n  lab.add({ amount: "one" });\n  configure({ stepz: 1 });`),
    });
    await vscode.window.showTextDocument(uri());
    await eventually(async () => {
      const errors = vscode.languages
        .getDiagnostics(uri())
        .filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error);
      assert.deepEqual(
        errors.map(({ range }) => range.start.line + 1),
        [6, 7],
        JSON.stringify(errors),
      );
      const { items } = await command<vscode.CompletionList>(
        "vscode.executeCompletionItemProvider",
        uri(),
        new vscode.Position(5, 6),
      );
      assert.ok(items.some(({ label }) => label === "add_capped"));
    });
  });

  test("a new suite from a Wasm is written outside Cargo's build folder, opens, and has a lens", async () => {
    const { uri, path, write } = await project({});
    write("target/release/vault.wasm", "");
    copyFileSync(path("lab.wasm"), path("target/release/vault.wasm"));
    await command("squall.newSuite", uri("target/release/vault.wasm"));
    assert.equal(vscode.window.activeTextEditor?.document.uri.fsPath, path("vault.squall.ts"));
    await eventually(async () => {
      const [lens] = await command<vscode.CodeLens[]>("vscode.executeCodeLensProvider", uri("vault.squall.ts"));
      assert.deepEqual(lens.command?.arguments, [[{ file: path("vault.squall.ts"), suite: "vault" }]]);
    });
  });
});
