// Finds the repros of a run, and gives each to a suite. One that belongs to none is still heard of.
import { existsSync, lstatSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Target } from "../../contract/target.js";
import { messageOf } from "../../core/errors.js";
import { isWithin } from "../../io/is-within.js";
import { isReproFile } from "../../protocol/file-names.js";
import { reproFolderOfTarget } from "../inputs.js";
import type { SuiteJob, OpenedSuite } from "../open-suite.js";
import { isSameFile } from "../same-file.js";
import { isListedIn, type Listing, walk } from "../walk.js";
import { isGroup, isOfGroup, onPresentBuilds } from "./of-group.js";
import { type PassedOver, passedOverIn } from "./passed-over.js";
import { readRepro, type ReproFile } from "./repro-file.js";

export type Placed =
  | { readonly kind: "unreadable"; readonly path: string; readonly reason: string }
  /**
   * own: it names the suite.
   * adopted: it was found with no suite, on a Wasm or a snapshot that the suite uses.
   * lost: the file that it names is not there.
   * foreign: it lies among the run's files, and names one that the run does not have.
   */
  | { readonly kind: "own" | "adopted" | "lost" | "foreign"; readonly file: ReproFile };

interface PlacementScope {
  /** False when only one suite or invariant is chosen, or only some crates. */
  readonly isWhole: boolean;
  /** False when the run leaves out the saved files. */
  readonly replays: boolean;
}

type Saved = ReproFile | Extract<Placed, { kind: "unreadable" }>;

const PROJECT_FILES = ["Cargo.toml", "package.json"];

/** The repository that a folder is in, or else the outermost package or working folder that holds it. */
function projectOf(start: string): string {
  let project = start;
  // The home folder and the disk's root hold far more than one project.
  for (let folder = start; folder !== homedir() && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
    if (folder === process.cwd() || PROJECT_FILES.some((name) => existsSync(join(folder, name)))) project = folder;
  }
  return project;
}

/** Unlike `existsSync`, it is false for a broken link and for a file that may not be looked at. */
function isGone(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) === undefined;
  } catch {
    return false;
  }
}

function read(path: string, targets: readonly Target[]): Saved | [] {
  try {
    return onPresentBuilds(readRepro(path), targets);
  } catch (error) {
    // Another run may have replaced it with its shrunk form.
    return isGone(path) ? [] : { kind: "unreadable", path, reason: messageOf(error) };
  }
}

/** One snapshot holds many contracts, and one Wasm is run with a pack or without. */
function isSameInput(left: Target, right: Target): boolean {
  if (!isSameFile(left.file, right.file)) return false;
  if (left.kind === "contracts" && right.kind === "contracts")
    return left.pack === right.pack && left.contract === right.contract;
  if (left.kind === "snapshot" && right.kind === "snapshot")
    return isDeepStrictEqual(left.contracts, right.contracts) && isSameFile(left.upgrade ?? "", right.upgrade ?? "");
  return left.kind === right.kind;
}

const isFirstOfFile = ({ suite, siblings }: SuiteJob): boolean => suite === siblings[0];

function uses({ provenance: { wasm, setup } }: OpenedSuite, path: string): boolean {
  return [...wasm, ...(setup.origins ?? [])].some(({ file }) => isSameFile(resolve(file), path));
}

export class Placement {
  /** Those that the command line named. */
  private readonly folders: string[];
  private readonly homes: string[];
  private readonly listing: Listing;
  private readonly adopted = new Set<ReproFile>();
  private saved: Saved[] | undefined;
  private hasReported = false;

  /**
   * @param paths As the run was given them.
   * @param all Every suite in those, whether or not it is chosen.
   */
  constructor(
    paths: readonly string[],
    private readonly all: readonly SuiteJob[],
    private readonly scope: PlacementScope,
  ) {
    const given = (paths.length > 0 ? paths : ["."]).map((path) => resolve(path));
    this.folders = given.filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
    this.homes = [...new Set(all.map(({ target }) => reproFolderOfTarget(target)))];
    const roots = scope.replays ? [...this.folders, ...this.homes, ...this.homes.map(projectOf)] : this.folders;
    this.listing = walk(roots, (name) => /\.squall(\.|$)/i.test(name), "all");
  }

  /** What the search for files could not take in. The first suite that asks is told, and no other. */
  takePassedOver(): PassedOver {
    const listing = this.hasReported ? { files: [], unreadable: [] } : this.listing;
    this.hasReported = true;
    const inputs = this.all.map(({ target }) => target.file);
    return passedOverIn(listing, this.folders, inputs);
  }

  reprosOf(job: SuiteJob, opened: OpenedSuite): Placed[] {
    // They are read once, so that a later suite does not meet what an earlier one has just saved.
    const targets = this.all.map(({ target }) => target);
    this.saved ??= this.listing.files.filter(isReproFile).flatMap((path) => read(path, targets));
    return this.saved.flatMap((saved): Placed | [] => {
      if ("reason" in saved) return this.finders(saved.path, undefined).includes(job) ? saved : [];
      const kind = this.relation(saved, job, opened);
      return kind ? { kind, file: saved } : [];
    });
  }

  private relation(
    file: ReproFile,
    job: SuiteJob,
    opened: OpenedSuite,
  ): Exclude<Placed["kind"], "unreadable"> | undefined {
    const { path, target } = file;
    const isAsked = this.scope.isWhole && this.folders.some((folder) => isListedIn(folder, path));
    if (!target || !existsSync(target.file)) {
      // The other crates of a workspace are not built for a run of some, and their repros are in the same folder.
      const isOfOthers = target !== undefined && isGroup(job.target) && !isAsked;
      return !isOfOthers && this.finders(path, file).includes(job) ? "lost" : undefined;
    }
    const owners = this.owners(file, target);
    if (owners.length > 0) return owners.includes(job) ? "own" : undefined;
    if (target.kind !== "suite" && job.target.kind === "suite" && uses(opened, target.file)) {
      this.adopted.add(file);
      return "adopted";
    }
    // Only after the last suite's set-up is it known that none uses its Wasm.
    return isAsked && job === this.all.at(-1) && !this.adopted.has(file) ? "foreign" : undefined;
  }

  /** A file that no longer has the suite gives the repro to its first, which says so. */
  private owners(file: ReproFile, target: Target): SuiteJob[] {
    const sameFile = this.all.filter((it) => isSameInput(target, it.target) || isOfGroup(target, it.target));
    // Links to one suite from two folders are two suites, each with the Wasm beside it.
    const samePath = sameFile.filter((it) => it.target.file === target.file);
    const suites = samePath.length > 0 ? samePath : sameFile;
    const named = suites.filter(({ suite }) => suite === file.repro.suite?.name.text);
    return named.length > 0 ? named : suites.filter(isFirstOfFile);
  }

  /** The suites that report a file which names none that exists. */
  private finders(path: string, file: ReproFile | undefined): SuiteJob[] {
    const isNear = [...this.folders, ...this.homes].some((folder) => isListedIn(folder, path));
    const namesakes = this.all.filter(({ suite }) => suite === file?.repro.suite?.name.text);
    const wanted = basename(file?.target?.file ?? "").toLowerCase();
    const moved = namesakes.filter((it) => basename(it.target.file).toLowerCase() === wanted);
    if (!isNear) return this.homes.some((home) => isListedIn(projectOf(home), path)) ? moved : [];
    const firsts = this.all.filter(isFirstOfFile);
    const beside = firsts.filter((it) => reproFolderOfTarget(it.target) === dirname(path));
    const above = firsts.filter((it) => isWithin(reproFolderOfTarget(it.target), path)).slice(0, 1);
    return [moved, namesakes, beside, above].find((suites) => suites.length > 0) ?? firsts.slice(0, 1);
  }
}
