import { createHash } from "node:crypto";
import * as z from "zod";
import type { Resources } from "../core/call.js";
import type { Now } from "../core/chain.js";

export const sha256 = (data: string | Uint8Array): Buffer => createHash("sha256").update(data).digest();

/** Keys that derive from names must never sign anything that mainnet would accept. */
export const NETWORK_PASSPHRASE = "Test SDF Network ; September 2015";
export const NETWORK_ID = sha256(NETWORK_PASSPHRASE);

/** Ledger 1,000, at the start of 2026. */
export const GENESIS: Now = Object.freeze({ ledger: 1000, timestamp: 1_767_225_600n });

/** In ledgers. */
export interface TtlSettings {
  readonly minPersistent: number;
  readonly minTemporary: number;
  readonly max: number;
}

/** What one transaction may use. */
export interface ResourceLimits extends Omit<Resources, "fee" | "rentFee"> {
  readonly keyBytes: number;
  readonly entryBytes: number;
  readonly codeBytes: number;
}

export type AuthMode = "mock" | "strict" | "real";

/** The payload of an "address_v2" entry includes the signer's address. */
export type Credentials = "address" | "address_v2";

export interface NetworkOptions {
  /** The default is "strict": only a step's actor and its `signers` have signed. */
  readonly auth?: AuthMode;
  /** The kind of entry that "real" auth signs. The default is "address_v2". */
  readonly credentials?: Credentials;
  /** Figures that are left out are mainnet's. */
  readonly ttl?: "mainnet" | "testnet" | Partial<TtlSettings>;
  readonly limits?: Partial<ResourceLimits>;
}

const MAINNET_TTL: TtlSettings = { minPersistent: 2_073_600, minTemporary: 17_280, max: 3_110_400 };
const TESTNET_TTL: TtlSettings = { ...MAINNET_TTL, minPersistent: 120_960 };

const MAINNET_LIMITS: ResourceLimits = {
  instructions: 400_000_000,
  memoryBytes: 41_943_040,
  diskReadEntries: 200,
  diskReadBytes: 200_000,
  writeEntries: 200,
  writeBytes: 132_096,
  footprintEntries: 400,
  eventBytes: 16_384,
  keyBytes: 250,
  entryBytes: 65_536,
  codeBytes: 131_072,
};

function overridesOf<T extends object>(defaults: T, most: number): z.ZodType<Partial<T>> {
  const fields = Object.keys(defaults).map((name) => [name, z.int().min(1).max(most).exactOptional()] as const);
  return z.strictObject(Object.fromEntries(fields)) as z.ZodType as z.ZodType<Partial<T>>;
}

export function resolveTtl(ttl: NetworkOptions["ttl"] = "mainnet"): TtlSettings & { readonly name: string } {
  if (typeof ttl === "object") return { name: "custom", ...MAINNET_TTL, ...ttl };
  return { name: ttl, ...(ttl === "testnet" ? TESTNET_TTL : MAINNET_TTL) };
}

export function resolveLimits(limits: NetworkOptions["limits"]): ResourceLimits {
  return { ...MAINNET_LIMITS, ...limits };
}

function isOrdered(ttl: NetworkOptions["ttl"]): boolean {
  const { minPersistent, minTemporary, max } = resolveTtl(ttl);
  return Math.max(minPersistent, minTemporary) <= max;
}

export const credentialsOption = z.enum(["address", "address_v2"], 'expected "address" or "address_v2"');

export const networkOptionFields = {
  auth: z.enum(["mock", "strict", "real"], 'expected "mock", "strict" or "real"').optional(),
  credentials: credentialsOption.optional(),
  ttl: z
    .union(
      [z.enum(["mainnet", "testnet"]), overridesOf(MAINNET_TTL, 2 ** 30)],
      'expected "mainnet", "testnet" or { minPersistent, minTemporary, max } in ledgers',
    )
    .refine(isOrdered, "a minimum is above the maximum")
    .optional(),
  limits: overridesOf(MAINNET_LIMITS, Number.MAX_SAFE_INTEGER).optional(),
};
