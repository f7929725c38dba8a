// Between the engine's paths and lines, and the editor's.
import { readFileSync } from "node:fs";
import { dirname, relative } from "node:path";
import * as vscode from "vscode";
import type { Anchor, Range, Site } from "../engine/protocol/editor.js";
import type { SourceLocation } from "../engine/protocol/report.js";
import { lineRange, linesOf } from "../server/anchor.js";
import { normalPath } from "../server/paths.js";

export const folderOf = (file: string): vscode.WorkspaceFolder | undefined =>
  vscode.workspace.getWorkspaceFolder(vscode.Uri.file(file));

/** The folder in which the engine runs for a file, and from which its reports' paths start. */
export const rootOf = (file: string): string => folderOf(file)?.uri.fsPath ?? dirname(file);

/** That of the active tab. A Wasm has no text editor. */
export function activeFile(): vscode.Uri | undefined {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const hasFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  return hasFile ? input.uri : vscode.window.activeTextEditor?.document.uri;
}

export const pathFrom = (root: string, file: string): string => relative(root, file);

export const toRange = ({ start, end }: Range): vscode.Range =>
  new vscode.Range(start.line, start.character, end.line, end.character);

export const toLocation = ({ file, range }: Site): vscode.Location =>
  new vscode.Location(vscode.Uri.file(file), toRange(range));

function readOrEmpty(file: string): string {
  try {
    return new TextDecoder().decode(readFileSync(file));
  } catch {
    // The engine says what is wrong with it.
    return "";
  }
}

/** The files as they were for one run, however they are edited while it goes on. */
export class Snapshot {
  private readonly texts = new Map<string, string>();

  constructor(
    readonly root: string,
    files: readonly string[] = [],
  ) {
    for (const file of files) if (!/\.(wasm|json)$/.test(file)) this.text(file);
  }

  path(file: string): string {
    return normalPath(this.root, file);
  }

  text(file: string): string {
    const path = this.path(file);
    if (!this.texts.has(path)) this.texts.set(path, readOrEmpty(path));
    return this.texts.get(path) ?? "";
  }

  /** @param texts As `textsOf` gave them. */
  static restored(root: string, texts: Readonly<Record<string, string>>): Snapshot {
    const snapshot = new Snapshot(root);
    for (const [path, text] of Object.entries(texts)) snapshot.texts.set(path, text);
    return snapshot;
  }

  /** Those of these files that it has. */
  textsOf(files: Iterable<string>): Record<string, string> {
    const paths = new Set([...files].map((file) => this.path(file)));
    return Object.fromEntries([...this.texts].filter(([path]) => paths.has(path)));
  }

  /** For a file that the run itself has rewritten. */
  forget(file: string): void {
    this.texts.delete(this.path(file));
  }

  anchor(location: SourceLocation | undefined): Anchor | undefined {
    if (!location) return undefined;
    const { file, line } = location;
    return { file: this.path(file), line, text: linesOf(this.text(file))[line - 1]?.trim() ?? "" };
  }

  site(location: SourceLocation | undefined): Site | undefined {
    if (!location) return undefined;
    return { file: this.path(location.file), range: lineRange(linesOf(this.text(location.file)), location.line - 1) };
  }
}
