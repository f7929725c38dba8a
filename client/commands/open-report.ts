import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as vscode from "vscode";
import { folderOf, Snapshot } from "../places.js";
import { statusOf } from "../runs.js";
import type { Services } from "../services.js";
import { chooseFile } from "./choose.js";

const MOST_NAMESAKES = 100;

const withAncestors = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...withAncestors(dirname(folder))];

/**
 * The folder at which a report's paths start. For one that was made here, that is most often its own or one above. One
 * from another machine is of the workspace, or of a folder in it.
 */
async function findRoot(report: string, suiteFile: string): Promise<string> {
  const workspace = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
  const hasSuite = (folder: string): boolean => existsSync(join(folder, suiteFile));
  const near = withAncestors(dirname(report));
  const usual = (folderOf(report) ? [...near, ...workspace] : [...workspace, ...near]).find(hasSuite);
  if (usual !== undefined) return usual;
  const name = basename(suiteFile).replace(/[*?[\]{}]/g, "?");
  const namesakes = await vscode.workspace.findFiles(`**/${name}`, "**/node_modules/**", MOST_NAMESAKES);
  const below = namesakes.flatMap(({ fsPath }) => withAncestors(dirname(fsPath)).find(hasSuite) ?? []);
  // A Wasm may not have been built here yet.
  return (
    below.sort((left, right) => left.length - right.length)[0] ??
    folderOf(report)?.uri.fsPath ??
    workspace[0] ??
    dirname(report)
  );
}

/** Says whether one was opened. */
export async function openReport({ engine, runs, survivors }: Services, given?: vscode.Uri): Promise<boolean> {
  const file = (given ?? (await chooseFile("Open a report that --json wrote", { Reports: ["json"] })))?.fsPath;
  if (file === undefined) return false;
  const reports = await engine.perform(dirname(file), "read", { file: basename(file) });
  if (!Array.isArray(reports)) {
    const root = await findRoot(file, reports.suites[0]?.file ?? "");
    const scoring = { report: reports, snapshot: new Snapshot(root) };
    survivors.note(file, scoring);
    runs.showScoring(scoring);
    return true;
  }
  for (const report of reports.toReversed()) {
    const root = await findRoot(file, report.file);
    runs.addFinished(`${report.suite}, from ${basename(file)}`, report, new Snapshot(root));
  }
  const opened = runs.all.slice(0, reports.length);
  runs.show(opened.find(({ view }) => statusOf(view) !== "held") ?? opened[0]);
  return true;
}
