import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type * as vscode from "vscode";
import { rootOf, Snapshot } from "../places.js";
import { statusOf } from "../runs.js";
import type { Services } from "../services.js";
import { chooseFile } from "./choose.js";

/** A report's paths start at the folder that it was made in, which is most often its own or one above. */
function findRoot(folder: string, suiteFile: string): string | undefined {
  if (existsSync(join(folder, suiteFile))) return folder;
  return dirname(folder) === folder ? undefined : findRoot(dirname(folder), suiteFile);
}

/** Says whether one was opened. */
export async function openReport({ engine, runs, survivors }: Services, given?: vscode.Uri): Promise<boolean> {
  const file = (given ?? (await chooseFile("Open a report that --json wrote", { Reports: ["json"] })))?.fsPath;
  if (file === undefined) return false;
  const reports = await engine.perform(dirname(file), "read", { file: basename(file) });
  if (!Array.isArray(reports)) {
    const root = findRoot(dirname(file), reports.suites[0]?.file ?? "") ?? rootOf(file);
    const scoring = { report: reports, snapshot: new Snapshot(root) };
    survivors.note(file, scoring);
    runs.showScoring(scoring);
    return true;
  }
  for (const report of reports.toReversed()) {
    const root = findRoot(dirname(file), report.file) ?? rootOf(file);
    runs.addFinished(`${report.suite}, from ${basename(file)}`, report, new Snapshot(root));
  }
  const opened = runs.all.slice(0, reports.length);
  runs.show(opened.find(({ view }) => statusOf(view) !== "held") ?? opened[0]);
  return true;
}
