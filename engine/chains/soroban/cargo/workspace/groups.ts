// Which contracts are set up and fuzzed together.
import { type CargoPackage, isContract } from "./metadata.js";
import type { PackageGraph } from "./package-graph.js";

export interface ContractGroup {
  /** Those that were asked for, in that order. */
  readonly chosen: readonly CargoPackage[];
  /** Those, and all that they need. */
  readonly contracts: readonly CargoPackage[];
}

export class Grouping {
  private readonly reaches = new Map<CargoPackage, ReadonlySet<CargoPackage>>();

  /** @param named Packages that the user has singled out. They count as contracts whatever they look like. */
  constructor(
    private readonly graph: PackageGraph,
    private readonly named: ReadonlySet<CargoPackage> = new Set(),
  ) {}

  /** Whether it is a contract that is more than a test's double. */
  isFuzzed(it: CargoPackage): boolean {
    if (this.named.has(it)) return true;
    if (!isContract(it) || !it.isNamedAsDouble) return isContract(it);
    const isNeededBy = (user: CargoPackage): boolean =>
      this.graph.usesOf(user).some(({ used, isBuilt }) => used === it && isBuilt);
    return it.workspace.packages.some((user) => isContract(user) && !user.isNamedAsDouble && isNeededBy(user));
  }

  /** What a package and its tests use, directly or by way of libraries and doubles. */
  reachOf(start: CargoPackage): ReadonlySet<CargoPackage> {
    const known = this.reaches.get(start);
    if (known) return known;
    const reached = new Set(this.graph.usesOf(start).map(({ used }) => used));
    for (const it of reached) {
      if (this.isFuzzed(it)) continue;
      for (const { used, isBuilt } of this.graph.usesOf(it)) if (isBuilt) reached.add(used);
    }
    this.reaches.set(start, reached);
    return reached;
  }

  /** A contract, those that it uses, those that a shared test crate uses with it, and so on from each of them. */
  closureOf(start: CargoPackage): Set<CargoPackage> {
    const closure = new Set([start]);
    for (const contract of closure) {
      for (const user of [contract, ...this.testersOf(contract)])
        for (const used of this.reachOf(user)) if (this.isFuzzed(used)) closure.add(used);
    }
    return closure;
  }

  /** Contracts whose closures overlap are in one group. */
  groupsOf(chosen: readonly CargoPackage[]): ContractGroup[] {
    let groups: Set<CargoPackage>[] = [];
    for (const contract of chosen) {
      const closure = [...this.closureOf(contract)];
      const overlapping = groups.filter((group) => closure.some((it) => group.has(it)));
      const joined = new Set([...overlapping.flatMap((group) => [...group]), ...closure]);
      groups = [...groups.filter((group) => !overlapping.includes(group)), joined];
    }
    return groups
      .map((group) => ({ chosen: chosen.filter((it) => group.has(it)), contracts: [...group].sort(byManifest) }))
      .sort(
        (left, right) =>
          chosen.indexOf(left.chosen[0] as CargoPackage) - chosen.indexOf(right.chosen[0] as CargoPackage),
      );
  }

  /** The libraries, test crates and doubles that a group's contracts use, or that use them. */
  linkedWith({ contracts }: ContractGroup): CargoPackage[] {
    const linked = contracts.flatMap((contract) => [...this.reachOf(contract), ...this.testersOf(contract)]);
    return [...new Set(linked)].filter((it) => !this.isFuzzed(it)).sort(byManifest);
  }

  /** A few of a group's contracts that, when they are named in this order, give the same group. */
  namesFor({ contracts }: ContractGroup, main: CargoPackage): CargoPackage[] {
    const widestFirst = contracts.toSorted((left, right) => this.closureOf(right).size - this.closureOf(left).size);
    const unnamed = new Grouping(this.graph);
    const names = [main];
    for (const contract of widestFirst.filter((it) => it !== main)) {
      const isImplied = unnamed.isFuzzed(contract) && names.some((it) => this.closureOf(it).has(contract));
      if (!isImplied) names.push(contract);
    }
    return names;
  }

  /** The packages that are not fuzzed themselves, and that use this one. */
  private testersOf(contract: CargoPackage): CargoPackage[] {
    return contract.workspace.packages.filter((it) => !this.isFuzzed(it) && this.reachOf(it).has(contract));
  }
}

function byManifest(left: CargoPackage, right: CargoPackage): number {
  return left.manifest < right.manifest ? -1 : 1;
}
