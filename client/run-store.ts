// The last runs, kept in the workspace's storage so that a reload does not lose them. Each has a file of its own.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import * as vscode from "vscode";
import writeFileAtomic from "write-file-atomic";
import { readStoredRun, type StoredRun } from "../engine/protocol/stored-run.js";
import { Snapshot } from "./places.js";
import type { Run } from "./runs.js";
import { warn } from "./text.js";

const MOST_RUNS = 12;

function runOf({ title, root, texts, digests, isReplay, endedAt, report }: StoredRun): Run {
  const view = { id: 0, start: report, findings: report.findings, report, endedAt };
  return { view, title, snapshot: Snapshot.restored(root, texts), isReplay, digests };
}

/** The files that a report's places are in. */
function filesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  if ("line" in value && "file" in value && typeof value.file === "string") return [value.file];
  return Object.values(value).flatMap(filesIn);
}

export class RunStore {
  private readonly folder: string | undefined;
  /** Writes go in turn, so that the files' times are in the order of their runs. */
  private writing = Promise.resolve();

  /** @param storage A window with no folder has none, and keeps nothing. */
  constructor(storage: vscode.Uri | undefined) {
    this.folder = storage && vscode.Uri.joinPath(storage, "runs.1").fsPath;
  }

  /** The newest first. */
  read(): Run[] {
    return this.files().flatMap((file) => {
      const stored = readStoredRun(readFileSync(file, "utf8"));
      return stored ? runOf(stored) : [];
    });
  }

  write(run: Run): Promise<void> {
    return (this.writing = this.writing
      .then(() => this.writeNow(run))
      .catch((error: unknown) => warn(`Squall could not keep this run for the next window: ${String(error)}`)));
  }

  private async writeNow({ view: { report }, title, snapshot, isReplay, digests }: Run): Promise<void> {
    if (this.folder === undefined || !report) return;
    const texts = snapshot.textsOf(filesIn(report));
    const stored: StoredRun = { title, root: snapshot.root, texts, digests, isReplay, endedAt: Date.now(), report };
    const name = createHash("sha256").update(JSON.stringify([title, snapshot.path(report.file)]));
    await mkdir(this.folder, { recursive: true });
    await writeFileAtomic(join(this.folder, `${name.digest("hex")}.json`), JSON.stringify(stored), { fsync: false });
    for (const file of this.files().slice(MOST_RUNS)) await rm(file, { force: true });
  }

  private files(): string[] {
    const { folder } = this;
    if (folder === undefined || !existsSync(folder)) return [];
    return readdirSync(folder)
      .filter((name) => name.endsWith(".json"))
      .map((name) => ({ file: join(folder, name), time: statSync(join(folder, name)).mtimeMs }))
      .sort((left, right) => right.time - left.time)
      .map(({ file }) => file);
  }
}
