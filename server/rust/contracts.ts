// The contract crates in the editor's folders, and their last runs. It reads manifests and source, and never runs Cargo.
import { basename, dirname, sep } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isBuildFolder } from "../../engine/io/build-folder.js";
import {
  contractCrateAt,
  contractCratesIn,
  type LibraryCrate,
  manifestAbove,
} from "../../engine/chains/soroban/cargo/contract-crates.js";
import { statsOf } from "../../engine/io/optional-reads.js";
import type { CodeDigests, ContractSummary, SavedContract } from "../../engine/protocol/editor.js";
import { contractNameOf } from "../../engine/protocol/file-names.js";
import { normalPath } from "../paths.js";
import { readFromDisk, type Sources } from "../sources.js";
import type { CrateExports } from "./crate-exports.js";
import { CrateTexts } from "./crate-texts.js";

const withNormalPaths = (crate: LibraryCrate): LibraryCrate => ({
  ...crate,
  manifest: normalPath(crate.manifest),
  root: normalPath(crate.root),
});

export class Contracts {
  /** By their manifests. */
  crates: ReadonlyMap<string, LibraryCrate> = new Map();
  readonly lastRuns = new Map<string, ContractSummary>();
  private texts: CrateTexts;

  /** @param onChange Told of each that has changed, come or gone, and whether that outdates its result. */
  constructor(
    private readonly sources: Sources,
    private readonly onChange: (manifest: string, isEdit: boolean) => void,
  ) {
    this.texts = this.freshTexts();
  }

  list(folders: readonly string[]): void {
    this.texts = this.freshTexts();
    this.relist(folders);
    for (const manifest of this.crates.keys()) this.onChange(manifest, false);
  }

  touch(path: string): void {
    const edited = this.texts.forget(path);
    for (const manifest of this.crates.keys()) {
      if ([manifest, ...this.companionsOf(manifest)].some((it) => edited.includes(it))) this.onChange(manifest, true);
    }
  }

  /** Says whether the crates are no longer the same. */
  changedOnDisk(paths: readonly string[], folders: readonly string[]): boolean {
    // The editor's text stands for a file that is open.
    for (const path of paths) if (!this.sources.open.has(path)) this.touch(path);
    return paths.some((path) => this.mayChangeList(path)) && this.relist(folders);
  }

  noteRun(summary: ContractSummary): void {
    this.lastRuns.set(summary.file, summary);
    if (this.crates.has(summary.file)) this.onChange(summary.file, false);
  }

  sourceOf(crate: LibraryCrate): CrateExports {
    return this.texts.sourceOf(crate);
  }

  sourceAt(manifest: string): CrateExports | undefined {
    const crate = this.crates.get(manifest);
    return crate && this.sourceOf(crate);
  }

  inputsOf({ manifest }: LibraryCrate): string[] {
    return [...new Set([manifest, ...this.companionsOf(manifest)].flatMap((it) => this.sourceAt(it)?.inputs ?? []))];
  }

  isAsItWas(code: CodeDigests): boolean {
    return Object.entries(code).every(([manifest, digest]) => this.sourceAt(manifest)?.digest === digest);
  }

  /** Cargo reads the disk, so edits that are not saved are left out. */
  saved(root: string): SavedContract[] {
    const texts = new CrateTexts(readFromDisk);
    return [...this.crates.values()]
      .filter((crate) => crate.root === root)
      .map((crate) => {
        const { digest, functions, fallback } = texts.sourceOf(crate);
        const named = [...functions].map(([name, site]) => ({ name, site }));
        return { file: crate.manifest, digest, functions: named, fallback };
      });
  }

  /** Nothing for a copy of a Wasm, or where a build folder that workspaces share leaves it in doubt. */
  thatBuilds(wasm: string): LibraryCrate | undefined {
    if (!isBuildFolder(dirname(wasm))) return undefined;
    const namesakes = [...this.crates.values()].filter(({ library }) => library === contractNameOf(wasm));
    const [nearest] = namesakes
      .filter(({ root }) => wasm.startsWith(root + sep))
      .sort((left, right) => right.root.length - left.root.length);
    return nearest ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  }

  private companionsOf(manifest: string): string[] {
    return Object.keys(this.lastRuns.get(manifest)?.code ?? {});
  }

  private freshTexts(): CrateTexts {
    return new CrateTexts((path) => this.sources.text(path));
  }

  private mayChangeList(path: string): boolean {
    if (path.endsWith(".rs")) {
      // A crate's source says whether it is a contract.
      const manifest = manifestAbove(path);
      return manifest !== undefined && this.crates.has(manifest) !== (contractCrateAt(manifest) !== undefined);
    }
    // A folder that is moved or deleted is reported without its files.
    const heldCrate = [...this.crates.keys()].some((manifest) => manifest.startsWith(path + sep));
    return heldCrate || basename(path) === "Cargo.toml" || statsOf(path)?.isDirectory() === true;
  }

  private relist(folders: readonly string[]): boolean {
    const before = this.crates;
    const found = folders.flatMap((folder) => contractCratesIn(folder)).map(withNormalPaths);
    this.crates = new Map(found.map((crate) => [crate.manifest, crate]));
    const changed = [...new Set([...before.keys(), ...this.crates.keys()])].filter(
      (manifest) => !isDeepStrictEqual(before.get(manifest), this.crates.get(manifest)),
    );
    for (const manifest of changed) this.onChange(manifest, false);
    return changed.length > 0;
  }
}
