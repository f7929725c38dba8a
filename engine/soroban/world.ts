import type { Now } from "../core/chain.js";
import type { GapLike } from "../core/gap.js";
import type { Ghost } from "../core/ghosts.js";
import type { Asset, AssetOptions } from "./asset.js";
import type { Account, Actor } from "./auth/actor.js";
import type { AccountOptions } from "./auth/custom-account.js";
import type { AuthEntry } from "./auth/entry.js";
import type { Multisig, MultisigOptions } from "./auth/multisig.js";
import type { SmartAccount } from "./auth/smart-account.js";
import type { Address, Contract, UntypedMethods } from "./client.js";
import type { LedgerEntry } from "./ledger-entries.js";
import type { AuthMode, Credentials, ResourceLimits, TtlSettings } from "./network.js";

export interface SignOptions {
  readonly signers: readonly Address[];
  /** The last ledger in which the entries are valid. The default is 100 ledgers from now. */
  readonly expiration?: number;
  /** The first entry's. Later ones count up from it. */
  readonly nonce?: bigint;
  readonly credentials?: Credentials;
}

/** What the run is under, once flags have overridden `configure`. */
export interface NetworkSettings {
  readonly auth: AuthMode;
  readonly ttl: TtlSettings & { readonly name: string };
  readonly limits: ResourceLimits;
}

export interface ProbeOptions {
  /** Who signs the probe's calls. */
  readonly signers: readonly Address[];
  /** Time to let pass first. */
  readonly after?: GapLike;
}

/** The ledger and the ghosts. What set-up leaves in them is the start of every case. */
export interface World {
  readonly now: Now;
  readonly settings: NetworkSettings;
  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor };
  /** A Stellar account that needs the keys of several actors. */
  multisig(name: string, options: MultisigOptions): Multisig;
  /** An OpenZeppelin smart account, whose `via` gives its actors. */
  account(contract: Address): SmartAccount;
  /** Makes any custom account an actor. */
  account(contract: Address, options: AccountOptions): Account;
  /** Deploys the Stellar Asset Contract of a new asset with this code. "XLM" is the native one. */
  asset(code: string, options?: AssetOptions): Asset;
  /** The path is relative to the suite's file. The constructor's arguments go by name. */
  deploy<Methods extends object = UntypedMethods, ConstructorArgs extends object = object>(
    name: string,
    wasm: string | URL,
    args?: NoInfer<ConstructorArgs>,
  ): Contract<Methods>;
  /** Uploads code and returns its hash, for a factory or an upgrade. */
  upload(wasm: string | URL): Buffer;
  /** The address that has this name, or that `deploy` will give it. */
  address(name: string): string;
  /** A client for a contract that exists, with the methods of the code that it runs now. */
  contract<Methods extends object = UntypedMethods>(
    address: Address,
    options?: { readonly name?: string },
  ): Contract<Methods>;
  /** Model state that is saved and restored with the ledger. The name labels it among a failure's reads. */
  ghost<T>(initial: T, name?: string): Ghost<T>;
  /** Lets time pass. For set-up only. */
  advance(gap: GapLike): void;
  /** Makes calls that see each other's effects, and then rolls them all back. */
  probe<T>(options: ProbeOptions, calls: () => T): T;
  /** Simulates calls and returns the entries that they need, signed and unused. Nothing changes. */
  sign(options: SignOptions, calls: () => unknown): AuthEntry[];
  /** Makes calls that only these entries authorise, in any auth mode. An entry may also be XDR, as bytes or base64. */
  submit<T>(entries: readonly (AuthEntry | Uint8Array | string)[], calls: () => T): T;
  /** The entries of all contracts and all code, whether live or not. Listing them restores none. */
  entries(): LedgerEntry[];
  /** Makes a live entry last at least so many ledgers from now, as anyone on the network may. */
  extendTtl(entry: LedgerEntry, ledgers: number): void;
  /** The hash of the Wasm that a contract runs now. A Stellar Asset Contract has none. */
  wasmHash(contract: Address): Buffer | undefined;
}
