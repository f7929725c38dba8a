// Which contracts some paths and package names stand for.
import { realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { OnSourceError } from "../../../../contract/code-builder.js";
import type { SourceChoice } from "../../../../contract/workspace.js";
import { SuiteError } from "../../../../core/errors.js";
import { displayPath } from "../../../../core/location.js";
import { suggest } from "../../../../core/validate.js";
import { isWithin } from "../../../../io/is-within.js";
import { statsOf } from "../../../../io/optional-reads.js";
import type { LeftOutCrate } from "../../../../protocol/events.js";
import { ToolMissing } from "../compile/run-tool.js";
import { contractCratesIn, type LibraryCrate, manifestAbove, manifestIn } from "../contract-crates.js";
import { underscored } from "../crates.js";
import { Grouping } from "./groups.js";
import { type CargoPackage, isContract } from "./metadata.js";
import type { PackageGraph } from "./package-graph.js";

export interface ChosenCrates {
  readonly contracts: CargoPackage[];
  /** Those of them that the user singled out. */
  readonly named: Set<CargoPackage>;
  readonly leftOut: LeftOutCrate[];
}

const shown = (path: string): string => displayPath(path) || "this folder";

const cratesBelow = (path: string): LibraryCrate[] => (statsOf(path)?.isDirectory() ? contractCratesIn(path) : []);

class Chooser {
  readonly chosen: ChosenCrates = { contracts: [], named: new Set(), leftOut: [] };

  constructor(
    private readonly graph: PackageGraph,
    private readonly onError: OnSourceError,
  ) {}

  /** A name is looked for in the whole of the workspace that a path is in, and then in the workspaces below it. */
  async addPackage(name: string, paths: readonly string[]): Promise<void> {
    const fits = (it: string): boolean => underscored(it) === underscored(name);
    const candidates: CargoPackage[] = [];
    for (const path of paths) candidates.push(...(await this.packagesAround(path)));
    const below = candidates.some((it) => fits(it.name)) ? [] : paths.flatMap(cratesBelow);
    for (const { manifest } of below.filter((it) => fits(it.package)))
      candidates.push(...(await this.graph.workspaceAt(manifest)).packages);
    const found = [...new Set(candidates)].filter((it) => fits(it.name));
    const contracts = found.filter((it) => it.isCdylib || it.hasContract);
    this.addNamed(contracts);
    if (contracts.length > 0) return;
    const known = new Set([...candidates.filter(isContract).map((it) => it.name), ...below.map((it) => it.package)]);
    const problem = found.length > 0 ? `the crate "${name}" is no contract` : `there is no contract crate "${name}"`;
    throw new SuiteError(`${problem}. ${suggest(name, [...known])}`, null);
  }

  async addPath(path: string): Promise<void> {
    const around = await this.packagesAround(path);
    const below = cratesBelow(path);
    const inside = around.filter((it) => isWithin(path, it.folder));
    if (inside.some(isContract)) this.addAll(inside, below);
    else if (below.length > 0) await this.addWorkspacesOf(path, below);
    else this.addAround(path, around);
  }

  private async packagesAround(path: string): Promise<readonly CargoPackage[]> {
    const manifest = manifestAbove(path);
    return manifest === undefined ? [] : (await this.graph.workspaceAt(manifest)).packages;
  }

  private async addWorkspacesOf(path: string, crates: readonly LibraryCrate[]): Promise<void> {
    const packages: CargoPackage[] = [];
    const unread = new Set<string>();
    for (const root of new Set(crates.map((it) => it.root))) {
      try {
        packages.push(...(await this.graph.workspaceAt(manifestIn(root))).packages);
      } catch (error) {
        if (!(error instanceof SuiteError) || error instanceof ToolMissing) throw error;
        unread.add(root);
        await this.onError(error, manifestIn(root));
      }
    }
    this.addAll(
      packages.filter((it) => isWithin(path, it.folder)),
      crates.filter(({ root }) => !unread.has(root)),
    );
  }

  /** @param seen The contracts that are in the same folders, whether or not Cargo lists them. */
  private addAll(packages: readonly CargoPackage[], seen: readonly LibraryCrate[]): void {
    const grouping = new Grouping(this.graph);
    const fuzzed = packages.filter((it) => grouping.isFuzzed(it));
    // Whoever names a folder of mocks means them.
    if (fuzzed.length === 0) this.addNamed(packages.filter(isContract));
    const { contracts, leftOut } = this.chosen;
    contracts.push(...fuzzed);
    const included = new Set(contracts.flatMap((it) => this.graph.compiledInto(it)));
    for (const it of packages.filter((other) => other.isCdylib && !included.has(other)))
      leftOut.push({ crate: it.name, reason: it.hasContract ? "double" : "no contract" });
    for (const it of seen.filter(
      ({ manifest, isDouble }) => !isDouble && packages.every((other) => other.manifest !== manifest),
    ))
      leftOut.push({ crate: it.package, reason: "no member" });
  }

  /** For a path that has no contract below it: a source file, a library, or some other folder of a workspace. */
  private addAround(path: string, packages: readonly CargoPackage[]): void {
    const owner = packages.find(({ manifest }) => manifest === manifestAbove(path));
    if (owner && isContract(owner)) return this.addNamed([owner]);
    const grouping = new Grouping(this.graph);
    const isLinked = (it: CargoPackage): boolean =>
      owner !== undefined && (grouping.reachOf(it).has(owner) || grouping.reachOf(owner).has(it));
    const linked = packages.filter((it) => grouping.isFuzzed(it) && isLinked(it));
    const meansAll = path === process.cwd() && packages.some(isContract);
    if (linked.length > 0) this.chosen.contracts.push(...linked);
    else if (meansAll) this.addAll(packages, []);
    else if (!owner) throw new SuiteError(`${shown(path)} is in no crate, and has no contract`, null);
    else {
      const rule = 'A contract has crate-type = ["cdylib"] and a #[contractimpl].';
      throw new SuiteError(`the crate "${owner.name}" is no contract, and no contract uses it. ${rule}`, null);
    }
  }

  private addNamed(packages: readonly CargoPackage[]): void {
    this.chosen.contracts.push(...packages);
    for (const it of packages) this.chosen.named.add(it);
  }
}

export async function choose(graph: PackageGraph, choice: SourceChoice, onError: OnSourceError): Promise<ChosenCrates> {
  const chooser = new Chooser(graph, onError);
  // Cargo gives paths without links.
  const paths = choice.paths.map((path) => realpathSync(basename(path) === "Cargo.toml" ? dirname(path) : path));
  for (const name of choice.packages) await chooser.addPackage(name, paths);
  if (choice.packages.length === 0) for (const path of paths) await chooser.addPath(path);
  const { contracts, leftOut } = chooser.chosen;
  if (contracts.length === 0) {
    const outsiders = leftOut.filter(({ reason }) => reason === "no member").map(({ crate }) => crate);
    const advice = outsiders.length > 0 ? ` Add ${outsiders.join(", ")} to the workspace's members.` : "";
    throw new SuiteError(`Cargo lists no contract in ${paths.map(shown).join(" or ")}.${advice}`, null);
  }
  return { ...chooser.chosen, contracts: [...new Set(contracts)] };
}
