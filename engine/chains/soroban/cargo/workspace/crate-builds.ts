// Brings crates' Wasm up to date, each after those that it imports.
import { readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { BuildControls } from "../../../../contract/code-builder.js";
import { SuiteError } from "../../../../core/errors.js";
import { displayPath } from "../../../../core/location.js";
import { prepareToWrite, writeWhole } from "../../../../io/files.js";
import { bytesOf, modifiedAt, statsOf } from "../../../../io/optional-reads.js";
import { type Build, readBuild } from "../build.js";
import { compile } from "../compile/compile.js";
import { type BuildOutput, wasmIn } from "../compile/output.js";
import { tripleFor, WASM_TRIPLES } from "../compile/toolchain.js";
import { whyStaleHere } from "../why-stale.js";
import type { CargoPackage } from "./metadata.js";
import { isInTargetFolder, type PackageGraph } from "./package-graph.js";

export const isCurrent = (wasm: string): boolean => statsOf(wasm) !== undefined && whyStaleHere(wasm) === undefined;

/** Two checkouts that share a target folder put their Wasm in the same place. */
const isBuildOf = ({ sources }: Build, { entry }: CargoPackage): boolean =>
  sources.some((source) => statsOf(source) && realpathSync(source) === realpathSync(entry ?? source));

export class CrateBuilds {
  /** How many files it has written. */
  count = 0;
  private readonly owners = new Map<string, CargoPackage>();
  /** By the Wasm's path. One that is still waiting for its imports has nothing. */
  private readonly begun = new Map<string, Promise<void> | undefined>();

  constructor(
    private readonly graph: PackageGraph,
    private readonly controls: BuildControls,
  ) {}

  /** Where stellar-cli would build it. Of two crates with one name that share a target folder, the second uses its own. */
  async outputOf(crate: CargoPackage): Promise<BuildOutput> {
    const { toolchain, targetFolder, root } = crate.workspace;
    const usual = { targetFolder, triple: tripleFor(await toolchain.version()), profile: "release" };
    const output = [usual, { ...usual, targetFolder: join(root, "target") }].find(
      (it) => (this.owners.get(wasmIn(it, crate.library)) ?? crate) === crate,
    );
    if (!output)
      throw new SuiteError(
        `${crate.name} and another crate both build ${crate.library}.wasm. Run each alone, with -p.`,
        null,
      );
    this.owners.set(wasmIn(output, crate.library), crate);
    return output;
  }

  /** Its Wasm as it is, for whichever target the user built it. */
  async existing(crate: CargoPackage): Promise<string> {
    const output = await this.outputOf(crate);
    const triples = [output.triple, ...Object.values(WASM_TRIPLES)];
    const wasm = triples.map((triple) => wasmIn({ ...output, triple }, crate.library)).find(statsOf);
    const last = wasm === undefined ? undefined : readBuild(wasm);
    // A build that was made on another machine has none of its sources here.
    const isAnothers = last?.sources.some(statsOf) && !isBuildOf(last, crate);
    if (wasm !== undefined && !isAnothers) return wasm;
    const shown = displayPath(wasm ?? wasmIn(output, crate.library));
    const reason = isAnothers ? `${shown} is from another folder's source` : `there is no ${shown}`;
    throw new SuiteError(`${crate.name} has not been built: ${reason}. Build it, or leave out --no-build.`, null);
  }

  has(wasm: string): boolean {
    return this.begun.has(wasm);
  }

  /** Gives the Wasm's path. A build that has failed fails again, without being run. */
  async update(crate: CargoPackage, output: BuildOutput): Promise<string> {
    const wasm = wasmIn(output, crate.library);
    if (!this.begun.has(wasm)) {
      // Crates that import each other must not wait for each other. The compiler then says which file is missing.
      this.begun.set(wasm, undefined);
      const building = this.build(crate, output, wasm);
      await building.finally(() => this.begun.set(wasm, building));
    }
    await this.begun.get(wasm);
    return wasm;
  }

  private async build(crate: CargoPackage, output: BuildOutput, wasm: string): Promise<void> {
    for (const { used, isBuilt, file } of this.graph.compiledInto(crate).flatMap((it) => this.graph.usesOf(it))) {
      if (isBuilt && file !== undefined && isInTargetFolder(file, used.workspace))
        this.supply(await this.update(used, await this.outputOf(used)), file);
    }
    const last = readBuild(wasm);
    const isOwn = last !== undefined && isBuildOf(last, crate);
    if (isOwn && isCurrent(wasm)) return;
    await crate.workspace.toolchain.requireFit(output.triple);
    // Cargo compares only times, and would take the other checkout's build for this one's.
    if (!isOwn && last?.fingerprint !== undefined) rmSync(last.fingerprint, { force: true });
    const { name, library, manifest, workspace } = crate;
    await compile({ package: name, library, manifest, root: workspace.root }, output, this.controls);
    this.count++;
  }

  /** An import may name another target folder, another target, or what an optimiser makes of the build. */
  private supply(built: string, imported: string): void {
    if (!statsOf(built) || modifiedAt(imported) >= modifiedAt(built)) return;
    const code = readFileSync(built);
    if (bytesOf(imported)?.equals(code)) return;
    prepareToWrite(imported);
    writeWhole(imported, code);
    this.count++;
  }
}
