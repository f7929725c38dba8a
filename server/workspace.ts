// Every suite file, repro and contract crate that the editor can see, kept up to date lazily.
import { existsSync, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import type { ReplaySummary, SuiteSummary } from "../engine/protocol/editor.js";
import { reproFrom, type ReproFile } from "../engine/run/repro/repro-file.js";
import { isListedIn, walk } from "../engine/run/walk.js";
import { discover } from "./discovery/discover.js";
import { withLastRuns } from "./discovery/merge.js";
import type { FileOutline, SuiteOutline } from "./discovery/outline.js";
import type { ParameterReader } from "./discovery/packs.js";
import { isEvmCode, isReproFile, isSuiteFile, normalPath } from "./paths.js";
import { Contracts } from "./rust/contracts.js";
import { Inspections } from "./solidity/inspections.js";
import { Sources } from "./sources.js";
import { readSpec } from "./types/read-spec.js";

const isWithin = (folder: string, path: string): boolean => path === folder || path.startsWith(folder + sep);
const isOurs = (path: string): boolean => isSuiteFile(path) || isReproFile(path);
const oursUnder = (folders: readonly string[]): string[] => walk(folders, isOurs).files.map((it) => normalPath(it));
const readParameters: ParameterReader = (wasm, name) =>
  readSpec(wasm)
    ?.functions.get(name)
    ?.inputs.map((input) => input.name);

export class Workspace {
  readonly sources = new Sources();
  readonly inspections = new Inspections();
  folders: readonly string[] = [];
  /** The suite files and repros in the folders, and any other that is open. */
  readonly files = new Set<string>();
  /** Those that have changed, come or gone since this was last cleared, and whether that outdates their results. */
  readonly changes = new Map<string, boolean>();
  readonly contracts = new Contracts(this.sources, (manifest, isEdit) => this.noteChange(manifest, isEdit));
  readonly replays = new Map<string, ReplaySummary>();
  private readonly runs = new Map<string, Map<string, SuiteSummary>>();
  private readonly outlines = new Map<string, FileOutline>();
  private readonly repros = new Map<string, ReproFile>();

  /** The folder in which the engine runs for a file. */
  rootOf(path: string): string {
    return this.folders.filter((it) => isWithin(it, path)).sort((a, b) => b.length - a.length)[0] ?? dirname(path);
  }

  scan(folders = this.folders): void {
    this.folders = folders;
    this.contracts.list(folders);
    for (const path of new Set([...this.files, ...oursUnder(folders)])) this.review(path, false);
  }

  /** @param text Undefined when the document is closed. */
  edit(path: string, text: string | undefined): void {
    const before = this.sources.text(path);
    if (text === undefined) this.sources.open.delete(path);
    else this.sources.open.set(path, text);
    const isEdit = before !== this.sources.text(path);
    this.touch(path, isEdit);
    if (isEdit) this.contracts.touch(path);
  }

  changedOnDisk(paths: readonly string[]): void {
    for (const path of paths) this.touchOnDisk(path);
    if (!this.contracts.changedOnDisk(paths, this.folders)) return;
    // A repro is listed under the crate that builds its Wasm.
    for (const path of [...this.files].filter(isReproFile)) this.noteChange(path, false);
  }

  noteRun(summary: SuiteSummary): void {
    const runs = this.runs.get(summary.file) ?? new Map<string, SuiteSummary>();
    this.runs.set(summary.file, runs.set(summary.suite, summary));
    this.review(summary.file, false);
  }

  outline(path: string): FileOutline {
    let outline = this.outlines.get(path);
    if (!outline) {
      const runs = [...(this.runs.get(path)?.values() ?? [])];
      const found = withLastRuns(discover(path, this.sources.syntax, readParameters), runs, this.sources.syntax);
      outline = { ...found, dependencies: new Set([...found.dependencies, ...this.contractInputsOf(found)]) };
      this.outlines.set(path, outline);
    }
    return outline;
  }

  /** The files that its suites deploy, by their text or their last run, and for Solidity all that those rest on. */
  contractInputsOf({ suites }: FileOutline): string[] {
    return suites.flatMap(({ contractFiles, lastRun }) => {
      const ran = (lastRun?.wasm ?? []).filter((path) => !contractFiles.some((it) => it.path === path));
      const files = [...contractFiles, ...ran.map((path) => ({ path }))];
      return files.flatMap((file) => (isEvmCode(file.path) ? this.inspections.of(file).files : file.path));
    });
  }

  get allOutlines(): FileOutline[] {
    return [...this.files].filter(isSuiteFile).map((path) => this.outline(path));
  }

  /** The suite files that are read from this file, whether it is one of them or a helper. */
  outlinesUsing(path: string): FileOutline[] {
    return this.allOutlines.filter(({ sources }) => sources.includes(path));
  }

  repro(path: string): ReproFile {
    const repro = this.repros.get(path) ?? reproFrom(path, this.sources.text(path) ?? "");
    this.repros.set(path, repro);
    return repro;
  }

  suiteOf({ repro, target }: ReproFile): SuiteOutline | undefined {
    if (target?.kind !== "suite") return undefined;
    return this.outline(normalPath(target.file)).suites.find(({ name }) => name === repro.suite?.name.text);
  }

  /** As `squall run` would look. */
  private isListed(path: string): boolean {
    return this.folders.some((folder) => isListedIn(folder, path));
  }

  private touchOnDisk(path: string): void {
    // A folder that is moved or deleted is reported without its files.
    const stats = statSync(path, { throwIfNoEntry: false });
    const isNewFolder = stats?.isDirectory() && this.isListed(path + sep);
    const added = isNewFolder ? oursUnder([path]) : [];
    const used = stats?.isFile() ? [] : [...this.outlines.values()].flatMap((it) => [...it.dependencies]);
    const within = stats?.isFile() ? [] : [...this.files, ...used].filter((it) => isWithin(path, it));
    for (const file of new Set([path, ...added, ...within])) this.touch(file, !this.sources.open.has(file));
  }

  private touch(path: string, isEdit: boolean): void {
    for (const { file, dependencies } of [...this.outlines.values()]) {
      if (dependencies.has(path)) this.review(file, isEdit);
    }
    if (isOurs(path)) this.review(path, isEdit);
  }

  private review(path: string, isEdit: boolean): void {
    this.outlines.delete(path);
    this.repros.delete(path);
    const isThere = isOurs(path) && (this.sources.open.has(path) || this.isListed(path)) && existsSync(path);
    const wasThere = this.files.delete(path);
    if (isThere) this.files.add(path);
    if (isThere || wasThere) this.noteChange(path, isEdit && wasThere);
  }

  private noteChange(path: string, isEdit: boolean): void {
    this.changes.set(path, isEdit || (this.changes.get(path) ?? false));
  }
}
