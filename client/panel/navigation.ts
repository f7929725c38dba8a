// From a place in a report to a line in an editor.
import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { CallReport, FrameReport, SourceLocation } from "../../engine/protocol/report.js";
import { namer } from "../../engine/wording/text.js";
import { relocate } from "../../server/anchor.js";
import { chooseOne } from "../commands/choose.js";
import type { LanguageServer } from "../language.js";
import { toRange } from "../places.js";
import type { Run } from "../runs.js";
import { inform, label } from "../text.js";

/** Opens a file where code already is, and not over the panel. */
export async function reveal(uri: vscode.Uri, position?: vscode.Position): Promise<void> {
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn !== undefined);
  const free = vscode.window.tabGroups.all.find(
    ({ activeTab }) => !(activeTab?.input instanceof vscode.TabInputWebview),
  );
  const editor = editors.find(({ document }) => document.uri.fsPath === uri.fsPath) ?? editors[0];
  const viewColumn = editor?.viewColumn ?? free?.viewColumn ?? vscode.ViewColumn.Beside;
  await vscode.window.showTextDocument(uri, {
    viewColumn,
    selection: position && new vscode.Range(position, position),
    preview: false,
  });
}

export async function openLine(
  { snapshot }: Pick<Run, "snapshot">,
  location: SourceLocation | undefined,
): Promise<void> {
  const anchor = snapshot.anchor(location);
  if (!anchor) return;
  if (!existsSync(anchor.file)) {
    inform(`There is no ${anchor.file}.`);
    return;
  }
  const document = await vscode.workspace.openTextDocument(anchor.file);
  await reveal(document.uri, toRange(relocate(anchor, document.getText()).range).start);
}

/** @param calls The run's other calls, which may say what code a contract has. */
export async function openFunction(
  { view: { start, report }, snapshot }: Run,
  frame: FrameReport,
  calls: readonly CallReport[],
  server: LanguageServer,
): Promise<void> {
  const inSetUp = report?.setup.actions.flatMap((action) => (action.kind === "call" ? action.call : [])) ?? [];
  const known = [...calls, ...inSetUp].filter(({ contract }) => contract === frame.contract);
  const code = start.wasm.find(({ hash }) => hash === known.find((call) => call.wasm !== undefined)?.wasm)?.file;
  const name = `${namer(start.addresses)(frame.contract)}.${frame.function}`;
  const isEvm = start.chain === "evm";
  if (!isEvm && known.length > 0 && code === undefined) {
    inform(`${name} is not from a file of the suite's, so it has no source here.`);
    return;
  }
  const query = { root: snapshot.root, name: frame.function, parameters: Object.keys(frame.args) };
  // On the EVM a call does not say which file its code is from, so all of the suite's are searched.
  const files = isEvm ? start.wasm.map(({ file }) => file) : [code];
  const answers = await Promise.all(
    files.map((file) => server.ask("squall/contractFunction", { ...query, code: file && snapshot.path(file) })),
  );
  const sites = [...new Map(answers.flat().map((site) => [JSON.stringify(site), site])).values()];
  if (sites.length === 0) {
    inform(`The ${isEvm ? "Solidity" : "Rust"} source of ${name} is not in the workspace.`);
    return;
  }
  const choices = sites.map((value) => ({
    label: label(`${vscode.workspace.asRelativePath(value.file)}:${value.range.start.line + 1}`),
    value,
  }));
  const site = await chooseOne(choices, `Several functions could be ${name}`);
  if (site) await reveal(vscode.Uri.file(site.file), toRange(site.range).start);
}
