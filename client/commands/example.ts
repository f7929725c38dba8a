import { cp } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import type { TestSelection } from "../../engine/protocol/editor.js";
import { normalPath } from "../../server/paths.js";

/** Opens a copy of the token example that is the user's to edit, and gives its suite with the bug. */
export async function openExample(context: vscode.ExtensionContext): Promise<TestSelection> {
  const folder = join(context.globalStorageUri.fsPath, "token");
  const original = context.asAbsolutePath("examples/token");
  await cp(original, folder, { recursive: true, force: false });
  const file = normalPath(folder, "token.squall.ts");
  const editor = await vscode.window.showTextDocument(vscode.Uri.file(file), {
    viewColumn: vscode.ViewColumn.One,
    preview: false,
  });
  // The invariants and their lenses are at the end.
  editor.revealRange(editor.document.lineAt(editor.document.lineCount - 1).range);
  return { file, suite: "token" };
}
