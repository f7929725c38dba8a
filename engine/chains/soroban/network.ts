import { createHash } from "node:crypto";
import * as z from "zod";
import type { Resources } from "./call-types.js";
import type { Now } from "../../core/chain/chain.js";

export const sha256 = (data: string | Uint8Array): Buffer => createHash("sha256").update(data).digest();

/** Testnet's, unless a snapshot or a fork brings another. Anyone can work out the keys that derive from names. */
export const NETWORK_PASSPHRASE = "Test SDF Network ; September 2015";
export const PUBLIC_PASSPHRASE = "Public Global Stellar Network ; September 2015";
const KNOWN_PASSPHRASES = [
  NETWORK_PASSPHRASE,
  PUBLIC_PASSPHRASE,
  "Test SDF Future Network ; October 2022",
  "Standalone Network ; February 2017",
];

/** Addresses and signatures derive from its id. */
export interface Network {
  readonly id: Buffer;
  /** A snapshot gives only the id. */
  readonly passphrase: string | undefined;
}

export const networkNamed = (passphrase: string): Network => ({ id: sha256(passphrase), passphrase });

export const networkWithId = (id: Buffer): Network => ({
  id,
  passphrase: KNOWN_PASSPHRASES.find((passphrase) => sha256(passphrase).equals(id)),
});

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
  /** Figures that are left out are those of the snapshot or the fork, or else mainnet's. */
  readonly ttl?: "mainnet" | "testnet" | Partial<TtlSettings>;
  readonly limits?: Partial<ResourceLimits>;
}

const MAINNET_TTL: TtlSettings = { minPersistent: 2_073_600, minTemporary: 17_280, max: 3_110_400 };
const TESTNET_TTL: TtlSettings = { ...MAINNET_TTL, minPersistent: 120_960, minTemporary: 720 };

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

/** What a suite gets where it says nothing. */
export interface NetworkDefaults {
  readonly ttl: TtlSettings & { readonly name: string };
  readonly limits: ResourceLimits;
}

export const MAINNET: NetworkDefaults = { ttl: { name: "mainnet", ...MAINNET_TTL }, limits: MAINNET_LIMITS };

export function resolveTtl(ttl: NetworkOptions["ttl"], defaults = MAINNET): NetworkDefaults["ttl"] {
  if (typeof ttl === "string") return { name: ttl, ...(ttl === "testnet" ? TESTNET_TTL : MAINNET_TTL) };
  return ttl ? { ...defaults.ttl, ...ttl, name: "custom" } : defaults.ttl;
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
