// Which sources a JSON artifact was built from, and what they then held.
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { foldersAbove } from "../../../io/optional-reads.js";
import { keccakOf } from "../hex.js";
import type { Abi, StorageLayout } from "./artifact.js";
import { abiSchema, type ArtifactFile, layoutSchema, type Metadata, tryJson } from "./artifact-file.js";
import { isFile, readText } from "./read-text.js";

export interface BuildRecord {
  /** The contract's own source, as the compiler called it. */
  readonly unit: string;
  /** The Keccak-256 of each source. Undefined if the artifact's build-info is gone. */
  readonly hashes: ReadonlyMap<string, string> | undefined;
  readonly storageLayout: StorageLayout | undefined;
  /** Those in force at the build, if it says. */
  readonly remappings?: readonly string[];
  readonly tool: "forge" | "hardhat";
}

/** V8's strings hold little more. */
const LARGEST_BUILD_INFO = 500 << 20;

const debugSchema = z.object({ buildInfo: z.string() });
const inputSchema = z.object({ input: z.object({ sources: z.record(z.string(), z.object({ content: z.string() })) }) });
const treeSchema = z.object({ ast: z.object({ nodes: z.array(z.object({ absolutePath: z.string().optional() })) }) });
const outputSchema = z.object({
  output: z.object({
    contracts: z.record(z.string(), z.record(z.string(), z.unknown())),
    sources: z.record(z.string(), z.unknown()).optional(),
  }),
});
const abisSchema = z.record(z.string(), z.object({ abi: abiSchema }));
const builtSchema = z.object({ storageLayout: layoutSchema });

export const hashOfSource = (text: string): string => `0x${keccakOf(Buffer.from(text))}`;

const hashesIn = ({ sources }: Metadata): Map<string, string> =>
  new Map(Object.entries(sources).map(([unit, { keccak256 }]) => [unit, keccak256]));

const jsonAt = (path: string | undefined): unknown =>
  path !== undefined && isFile(path) ? tryJson(readText(path, LARGEST_BUILD_INFO)) : undefined;

/** Hardhat 2 names one file in a .dbg.json. Hardhat 3 gives an id, and keeps the compiler's output apart. */
function buildInfoOf(path: string, buildId: string | undefined): { input: unknown; output: unknown } {
  if (buildId === undefined) {
    const named = debugSchema.safeParse(jsonAt(path.replace(/\.json$/i, ".dbg.json"))).data?.buildInfo;
    const both = jsonAt(named && resolve(dirname(path), named.replaceAll("\\", "/")));
    return { input: both, output: both };
  }
  const input = foldersAbove(dirname(path))
    .map((folder) => join(folder, "build-info", `${buildId}.json`))
    .find(isFile);
  return { input: jsonAt(input), output: jsonAt(input?.replace(/\.json$/, ".output.json")) };
}

/**
 * A unit and all that it imports, or undefined if the build kept no syntax trees. One build has many contracts, and
 * Hardhat does not build this one again when another's source changes.
 */
function importClosure(unit: string, trees: Readonly<Record<string, unknown>>): string[] | undefined {
  const units = new Set([unit]);
  for (const importer of units) {
    const nodes = treeSchema.safeParse(trees[importer]).data?.ast.nodes;
    if (!nodes) return undefined;
    for (const { absolutePath } of nodes) if (absolutePath !== undefined) units.add(absolutePath);
  }
  return [...units];
}

/** The trees and the ABIs of the contract's source and of all that it imports, if Hardhat kept them. */
export function builtSourcesOf(
  path: string,
  { origin }: ArtifactFile,
): { readonly ast: unknown; readonly contracts: Record<string, { abi: Abi }> }[] | undefined {
  const built = origin && outputSchema.safeParse(buildInfoOf(path, origin.buildId).output).data?.output;
  return (
    built &&
    importClosure(origin.unit, built.sources ?? {})?.map((unit) => ({
      ast: (built.sources?.[unit] as { ast: unknown }).ast,
      contracts: abisSchema.safeParse(built.contracts[unit]).data ?? {},
    }))
  );
}

/** Undefined for an artifact that does not say where it came from. */
export function buildRecordOf(path: string, { name, metadata, origin }: ArtifactFile): BuildRecord | undefined {
  if (metadata) {
    const [unit = ""] = Object.keys(metadata.settings.compilationTarget);
    const { remappings } = metadata.settings;
    return { unit, hashes: hashesIn(metadata), remappings, storageLayout: undefined, tool: "forge" };
  }
  if (!origin) return undefined;
  const { unit } = origin;
  const { input, output } = buildInfoOf(path, origin.buildId);
  const built = outputSchema.safeParse(output).data?.output;
  const storageLayout = builtSchema.safeParse(built?.contracts[unit]?.[name]).data?.storageLayout;
  const sources = inputSchema.safeParse(input).data?.input.sources;
  if (!sources) return { unit, hashes: undefined, storageLayout, tool: "hardhat" };
  const units = importClosure(unit, built?.sources ?? {}) ?? Object.keys(sources);
  const hashes = new Map(units.map((it) => [it, hashOfSource(sources[it]?.content ?? "")]));
  return { unit, hashes, storageLayout, tool: "hardhat" };
}
