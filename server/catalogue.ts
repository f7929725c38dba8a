// What the test tree is made from.
import { relative, dirname } from "node:path";
import type { LibraryCrate } from "../engine/chains/soroban/cargo/contract-crates.js";
import type { CatalogueChange, ContractEntry, Named, ReproEntry, SuiteFileEntry } from "../engine/protocol/editor.js";
import type { FileOutline } from "./discovery/outline.js";
import { isReproFile, isSuiteFile, normalPath } from "./paths.js";
import type { Contracts } from "./rust/contracts.js";
import { LARGEST_SOURCE } from "./sources.js";
import type { Workspace } from "./workspace.js";

const firstOfEachName = <T extends Named>(all: readonly T[]): T[] =>
  [...new Map(all.toReversed().map((it) => [it.name, it])).values()].sort((a, b) => all.indexOf(a) - all.indexOf(b));

function problemOf({ file, suites, syntaxError, sources, isComplete }: FileOutline): string | undefined {
  if (syntaxError) {
    const { message, site } = syntaxError;
    return `${relative(dirname(file), site.file)}:${site.range.start.line + 1}: ${message}`;
  }
  if (sources.length === 0) return `It cannot be read, or has more than ${LARGEST_SOURCE} bytes.`;
  if (suites.length > 0) return undefined;
  return isComplete
    ? 'It declares no suite. Import suite from "squall-fuzz" or "squall-fuzz/evm".'
    : "Run it to see its suites.";
}

function suiteFileEntry(workspace: Workspace, outline: FileOutline): SuiteFileEntry {
  const { file, suites, sources } = outline;
  return {
    file,
    problem: problemOf(outline),
    suites: firstOfEachName(suites).map(({ name, site, invariants }) => ({
      name,
      site,
      invariants: firstOfEachName(invariants).map((it) => ({ name: it.name, site: it.site })),
    })),
    inputs: [...new Set([...sources, ...workspace.contractInputsOf(outline)])],
  };
}

function reproEntry(workspace: Workspace, file: string): ReproEntry {
  const { repro, target } = workspace.repro(file);
  const crate = target?.kind === "contracts" ? workspace.contracts.thatBuilds(normalPath(target.file)) : undefined;
  const suite = repro.suite && { file: normalPath(target?.file ?? ""), name: repro.suite.name.text };
  return {
    file,
    suite: crate ? { file: crate.manifest, name: crate.package } : suite,
    about: [...repro.found, ...repro.expected].map(({ text }) => text),
  };
}

function contractEntry(contracts: Contracts, crate: LibraryCrate): ContractEntry {
  const { manifest: file, package: name, library, root, isDouble } = crate;
  return {
    file,
    name,
    library,
    root,
    isDouble,
    site: contracts.sourceOf(crate).site,
    inputs: contracts.inputsOf(crate),
  };
}

export function takeChange(workspace: Workspace): CatalogueChange {
  const { contracts } = workspace;
  const changes = [...workspace.changes];
  workspace.changes.clear();
  const paths = changes.map(([path]) => path);
  const present = paths.filter((path) => workspace.files.has(path));
  return {
    suiteFiles: present.filter(isSuiteFile).map((path) => suiteFileEntry(workspace, workspace.outline(path))),
    contracts: paths.flatMap((path) => contracts.crates.get(path) ?? []).map((it) => contractEntry(contracts, it)),
    repros: present.filter(isReproFile).map((path) => reproEntry(workspace, path)),
    removed: paths.filter((path) => !workspace.files.has(path) && !contracts.crates.has(path)),
    outdated: changes.filter(([, isEdit]) => isEdit).map(([path]) => path),
  };
}
