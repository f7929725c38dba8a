// An artifact that is older than its source is refused: what held for it would say nothing of the user's code.
import { readFileSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { SuiteError } from "../../../core/errors.js";
import { displayPath } from "../../../core/location.js";
import { foldersAbove } from "../../../io/optional-reads.js";
import { type BuildRecord, hashOfSource } from "./build-record.js";
import { readFoundryConfig } from "./foundry-config.js";
import { rootOf } from "./project.js";
import { isFile, readText } from "./read-text.js";
import { statedRemappings } from "./remappings.js";

/** Hardhat 3 calls its sources project/contracts/Token.sol and npm/@scope/name@1.0.0/Token.sol. */
function findSource(root: string, unit: string): string | undefined {
  const inPackage = unit.replace(/^npm\/(@?[^@]+)@[^/]+/, "$1");
  return [
    resolve(root, unit),
    resolve(root, unit.replace(/^project\//, "")),
    ...foldersAbove(root).map((folder) => join(folder, "node_modules", inPackage)),
  ].find(isFile);
}

/** Tools differ in what they do to line ends and a byte-order mark before they compile, and so do checkouts. */
function matches(path: string, hash: string): boolean {
  const text = readText(path);
  return (
    hashOfSource(text) === hash ||
    hashOfSource(text.replaceAll("\n", "\r\n")) === hash ||
    hashOfSource(readFileSync(path, "utf8")) === hash
  );
}

function isInBuildFolder(path: string, root: string, { tool }: BuildRecord): boolean {
  const folder = tool === "forge" ? (readFoundryConfig(root)?.config.out ?? "out") : "artifacts";
  return path.startsWith(resolve(root, folder) + sep);
}

/** Where an artifact's sources are now, by their units. Those that are not on this disk are left out. */
export function sourcesOnDisk(path: string, { unit, hashes }: BuildRecord): Map<string, string> {
  // The project may be one of several that lie within each other, or have no file that marks its root.
  const roots = [rootOf(path), ...foldersAbove(path).slice(1)];
  const root = roots.find((folder) => findSource(folder, unit)) ?? rootOf(path);
  const found = [...(hashes?.keys() ?? [unit])].map((it) => [it, findSource(root, it)] as const);
  return new Map(found.filter((entry): entry is [string, string] => entry[1] !== undefined));
}

/** The prefix of a remapping that led to one of the build's sources, and that the project now points elsewhere. */
function movedPrefix(root: string, { remappings = [] }: BuildRecord, sources: readonly string[]): string | undefined {
  const stated = statedRemappings(root, readFoundryConfig(root)?.config).filter(({ context }) => context === "");
  return stated.find(({ prefix, target }, at) => {
    const isOverridden = stated.findIndex((other) => other.prefix === prefix) < at;
    const recorded = remappings.map((text) => text.replace(/^:/, "")).find((text) => text.startsWith(`${prefix}=`));
    if (isOverridden || recorded === undefined) return false;
    const former = resolve(root, recorded.slice(prefix.length + 1));
    return former !== target && sources.some((source) => (source + sep).startsWith(former + sep));
  })?.prefix;
}

/** Gives the sources that it compared. An artifact whose own source is elsewhere, such as another team's, is believed. */
export function requireFresh(path: string, record: BuildRecord): string[] {
  const { unit, hashes, tool } = record;
  const root = rootOf(path);
  const sources = sourcesOnDisk(path, record);
  const isBuilt = isInBuildFolder(path, root, record);
  const refuse = (cause: string): never => {
    const command = tool === "forge" ? "forge build" : "npx hardhat compile";
    const field = tool === "forge" ? "metadata" : "sourceName";
    const advice = isBuilt
      ? `Run \`${command}\`, or deploy the .sol file.`
      : `Copy it again from a new build. To keep an old version on purpose, remove its "${field}".`;
    throw new SuiteError(`${displayPath(path)} ${cause}. ${advice}`);
  };

  const own = sources.get(unit);
  if (own === undefined) return isBuilt ? refuse(`is out of date: its source ${unit} is gone`) : [];
  if (!hashes) return refuse(`may be older than ${displayPath(own)}, as it has no build-info`);
  for (const [name, hash] of hashes) {
    const source = sources.get(name);
    // A package manager may have put a package's source where only Hardhat would find it.
    if (source === undefined && isBuilt && tool === "forge") refuse(`is out of date: its source ${name} is gone`);
    if (source !== undefined && !matches(source, hash))
      refuse(`is out of date: ${displayPath(source)} has changed since it was built`);
  }
  const moved = isBuilt ? movedPrefix(root, record, [...sources.values()]) : undefined;
  if (moved !== undefined) refuse(`is out of date: the remapping of ${moved} has changed since it was built`);
  return [...sources.values()];
}
