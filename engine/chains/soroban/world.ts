import type { Now } from "../../core/chain/chain.js";
import type { GapLike } from "../../core/time/gap.js";
import type { Ghost } from "../../core/suite/ghosts.js";
import type { Participant } from "../../core/chain/participant.js";
import type { Asset, AssetOptions } from "./asset.js";
import type { Account, Actor } from "./auth/actor.js";
import type { AccountOptions } from "./auth/custom-account.js";
import type { AuthEntry } from "./auth/entry.js";
import type { Multisig, MultisigOptions } from "./auth/multisig.js";
import type { SmartAccount } from "./auth/smart-account.js";
import type { Address, Contract, UntypedMethods } from "./client.js";
import type { EntryFilter, LedgerEntry } from "./ledger-entries.js";
import type { MockFunctions, MockOptions } from "./mock/custom/types.js";
import type { MockBorrower, MockBorrowerOptions } from "./mock/shipped/borrower.js";
import type { MockOracle, MockOracleOptions } from "./mock/shipped/oracle.js";
import type { MockToken, MockTokenOptions } from "./mock/shipped/token.js";
import type { AuthMode, Credentials, ResourceLimits, TtlSettings } from "./network.js";
import type { Operands } from "../../contract/operands.js";
import type { ForkOptions } from "./origins/fork.js";
import type { Answers, Arities } from "./stand-in/stand-in.js";
import type { Twin } from "./twin.js";
import type { LoadOptions } from "./test-states/load-test.js";
import type { LoadedTest } from "./test-states/loaded-test.js";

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
  /** Who signs the probe's calls. With "everyone", a call's `auth` tells who had to. */
  readonly signers: readonly Address[] | "everyone";
  /** Keeps its calls out of a failure's reads and out of coverage, for a probe that makes many. */
  readonly quiet?: boolean;
  /** Time to let pass first. */
  readonly after?: GapLike;
}

/** The ledger and the ghosts. What set-up leaves in them is the start of every case. */
export interface World {
  readonly now: Now;
  readonly settings: NetworkSettings;
  /** Begins from a ledger snapshot of stellar-cli or soroban-sdk. The path is relative to the suite's file. */
  load(file: string | URL): void;
  /** Begins from what a Rust test left, with this Wasm for its contracts, and gives its contracts and people. */
  load(file: string | URL | Uint8Array, options: LoadOptions): LoadedTest;
  /** Begins from a network's latest ledger, whose entries are fetched as they are first read. */
  fork(options: ForkOptions): void;
  /** Makes any address an actor. Squall has no key for it, so it cannot act under `real` auth. */
  actor(address: Address, options?: { readonly name?: string }): Account;
  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor };
  /** A Stellar account that needs the keys of several actors. */
  multisig(name: string, options: MultisigOptions): Multisig;
  /** An OpenZeppelin smart account, whose `via` gives its actors. */
  account(contract: Address): SmartAccount;
  /** Makes any custom account an actor. */
  account(contract: Address, options: AccountOptions): Account;
  /** Deploys the Stellar Asset Contract of a new asset with this code. "XLM" is the native one. An address gives one that exists. */
  asset(code: string, options?: AssetOptions): Asset;
  /** The path is relative to the suite's file. The constructor's arguments go by name. */
  deploy<Methods extends object = UntypedMethods, ConstructorArgs extends object = object>(
    name: string,
    wasm: string | URL,
    args?: NoInfer<ConstructorArgs>,
  ): Contract<Methods>;
  /** Names a contract that set-up's calls created from this code, and that has no name yet. The earliest comes first. */
  adopt<Methods extends object = UntypedMethods>(name: string, wasm: string | URL): Contract<Methods>;
  /** Deploys a contract whose functions give fixed answers, in place of one whose Wasm is not at hand. */
  standIn(name: string, answers: Answers, options?: { readonly at?: Address }): Participant;
  /** Deploys a contract whose functions are TypeScript. They can call other contracts, store values and refuse. */
  mock<Methods extends object = UntypedMethods>(
    name: string,
    functions: MockFunctions,
    options?: MockOptions,
  ): Contract<Methods>;
  /** Deploys a SEP-40 price feed that has a price for any asset. */
  mockOracle(name: string, options?: MockOracleOptions): MockOracle;
  /** Deploys the receiver of a flash loan, which repays or not as its mode says. */
  mockBorrower(name: string, options: MockBorrowerOptions): MockBorrower;
  /** Deploys a SEP-41 token with any decimals, which can take a fee on each transfer and freeze a holder. */
  mockToken(name: string, options?: MockTokenOptions): MockToken;
  /** Uploads code and returns its hash, for a factory or an upgrade. */
  upload(wasm: string | URL): Buffer;
  /** Uploads code whose functions do nothing, in place of what a factory would deploy, and returns its hash. */
  uploadBlank(arities: Arities): Buffer;
  /** Swaps a contract's code for a file's or an uploaded hash's, and keeps its state. No function of it runs. */
  upgrade<Methods extends object = UntypedMethods>(
    contract: Address,
    wasm: string | URL | Uint8Array,
  ): Contract<Methods>;
  /** Makes a second ledger: the one that set-up leaves, as `prepare` then changes it. */
  twin(prepare: () => unknown): Twin;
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
  /** What the Wasm compared and verified in the last of these calls, refused or not. They are a quiet probe that everyone signs. */
  operandsOf(calls: () => unknown): Operands;
  /** Simulates calls and returns the entries that they need, signed and unused. Nothing changes. */
  sign(options: SignOptions, calls: () => unknown): AuthEntry[];
  /** Makes calls that only these entries authorise, in any auth mode. An entry may also be XDR, as bytes or base64. */
  submit<T>(entries: readonly (AuthEntry | Uint8Array | string)[], calls: () => T): T;
  /** The entries of all contracts and all code, whether live or not. Listing them restores none. */
  entries(filter?: EntryFilter): LedgerEntry[];
  /** Makes a live entry last at least so many ledgers from now, as anyone on the network may. */
  extendTtl(entry: LedgerEntry, ledgers: number): void;
  /** The hash of the Wasm that a contract runs now. A Stellar Asset Contract has none. */
  wasmHash(contract: Address): Buffer | undefined;
}
