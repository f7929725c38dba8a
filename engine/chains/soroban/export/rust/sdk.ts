// The soroban-sdk that a test will be compiled with, and what that one lacks.
import { join } from "node:path";
import * as z from "zod";
import { foldersAbove, tomlOf } from "../../../../io/optional-reads.js";

/** That of Squall's own host. It is assumed where no lock file says otherwise. */
export const USUAL_SDK = 28;

export const FIRST_SDK_WITH = {
  constructors: 22,
  /** Of archived entries, when a call needs them. */
  restoring: 23,
  muxedAddresses: 23,
  /** Earlier hosts hold a call only to an old budget of instructions and memory. */
  networkLimits: 25,
  addressV2Credentials: 27,
} as const;

const SDK = "soroban-sdk";

const lockSchema = z.object({
  package: z.array(z.object({ name: z.string(), version: z.string(), dependencies: z.array(z.string()).default([]) })),
});
const manifestSchema = z.looseObject({ package: z.object({ name: z.string() }) });

/** The major version, for the crate in this folder. */
export function sdkVersionIn(folder: string): number {
  const own = manifestSchema.safeParse(tomlOf(join(folder, "Cargo.toml"))).data?.package.name;
  const [lock] = foldersAbove(folder).flatMap((it) => lockSchema.safeParse(tomlOf(join(it, "Cargo.lock"))).data ?? []);
  const dependencies = lock?.package.find(({ name }) => name === own)?.dependencies ?? [];
  // The file gives a dependency's version only when it has several.
  const named = dependencies.find((it) => it.startsWith(`${SDK} `))?.split(" ")[1];
  const version = named ?? lock?.package.find(({ name }) => name === SDK)?.version;
  return Number.parseInt(version ?? "") || USUAL_SDK;
}

const table = z.record(z.string(), z.object({ features: z.array(z.string()).optional() }).catch({})).catch({});
const testedSchema = z.object({ "dev-dependencies": table, dependencies: table });

/** Whether the crate's manifest itself turns on what tests need. */
export function hasTestutils(manifest: string): boolean {
  const tables = Object.values(testedSchema.safeParse(tomlOf(manifest)).data ?? {});
  return tables.some((dependencies) => dependencies[SDK]?.features?.includes("testutils"));
}
