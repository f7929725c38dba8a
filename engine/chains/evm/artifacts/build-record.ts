// Which sources a JSON artifact was built from, and what they then held.
import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { foldersAbove } from "../../../io/optional-reads.js";
import { keccakOf } from "../hex.js";
import type { StorageLayout } from "./artifact.js";
import { type ArtifactFile, layoutSchema, type Metadata, metadataSchema, tryJson } from "./artifact-file.js";
import { isFile, readText } from "./read-text.js";

export interface BuildRecord {
  /** The contract's own source, as the compiler called it. */
  readonly unit: string;
  /** The Keccak-256 of each source. Undefined if the artifact's build-info is gone. */
  readonly hashes: ReadonlyMap<string, string> | undefined;
  readonly storageLayout: StorageLayout | undefined;
  readonly tool: "forge" | "hardhat";
}

/** V8's strings hold little more. */
const LARGEST_BUILD_INFO = 500 << 20;

const debugSchema = z.object({ buildInfo: z.string() });
const inputSchema = z.object({ input: z.object({ sources: z.record(z.string(), z.object({ content: z.string() })) }) });
const outputSchema = z.object({
  output: z.object({ contracts: z.record(z.string(), z.record(z.string(), z.unknown())) }),
});
const builtSchema = z.object({ metadata: z.string().optional(), storageLayout: layoutSchema.optional() });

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

/** Undefined for an artifact that does not say where it came from. */
export function buildRecordOf(path: string, { name, metadata, origin }: ArtifactFile): BuildRecord | undefined {
  if (metadata) {
    const [unit = ""] = Object.keys(metadata.settings.compilationTarget);
    return { unit, hashes: hashesIn(metadata), storageLayout: undefined, tool: "forge" };
  }
  if (!origin) return undefined;
  const { unit } = origin;
  const { input, output } = buildInfoOf(path, origin.buildId);
  const built = builtSchema.safeParse(outputSchema.safeParse(output).data?.output.contracts[unit]?.[name]).data;
  const record = { unit, storageLayout: built?.storageLayout, tool: "hardhat" } as const;
  // One build has many contracts, and only the metadata tells which of its sources are this one's.
  const own = metadataSchema.safeParse(tryJson(built?.metadata ?? "")).data;
  if (own) return { ...record, hashes: hashesIn(own) };
  const sources = inputSchema.safeParse(input).data?.input.sources;
  const hashes = sources && Object.entries(sources).map(([it, { content }]) => [it, hashOfSource(content)] as const);
  return { ...record, hashes: hashes && new Map(hashes) };
}
