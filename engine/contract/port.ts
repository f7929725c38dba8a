// All that inference and the detectors know of a running chain. Each chain implements it once, for a suite's `world`.
import type { Call } from "../core/chain/call.js";
import type { Now } from "../core/chain/chain.js";
import type { Participant } from "../core/chain/participant.js";
import type { Attempt, Stage } from "../core/chain/stage.js";
import { SuiteError } from "../core/errors.js";
import type { Fields } from "../core/values/plain-data.js";
import type { Effects } from "./effects.js";
import type { Installer } from "./installer.js";
import type { ContractInterface } from "./interface.js";
import type { NamedKeys } from "./keys.js";
import type { Operands } from "./operands.js";
import type { SourceFacts } from "./source-facts.js";
import type { StoredEntry } from "./storage.js";

export interface CallRequest {
  readonly contract: Participant;
  readonly function: string;
  readonly args: Fields;
  /**
   * Who sends it, on a chain where a call has one sender. The default is the present scope's first signer. A chain that
   * records who had to sign ignores it, so to learn whose authority a call used, read `Effects.authorizers`.
   */
  readonly sender?: string;
  /** The chain's own coin to send with it, for a function that `isPayable`. */
  readonly attached?: bigint;
  /** Sends it to the contract's copy on the chain that `openFarChain` made. */
  readonly isFar?: boolean;
}

/** The chain's own coin, where that is no token. */
export interface NativeCoin {
  /** What contracts take in place of a token's address to mean it. The first is the address of nobody. */
  readonly spellings: readonly Participant[];
  /** For set-up only. */
  grant(holder: Participant, amount: bigint): void;
}

export interface AddressRules {
  /** Whether it is an address as text, in the one spelling that the chain's results have. An alias is not. */
  readonly isAddress: (value: unknown) => value is string;
  /** Whether a key controls it, and no code. */
  readonly isAccount: (address: string) => boolean;
  /** The address that holds what is sent to an actor, a contract or an alias. Any other text is returned as it is. */
  readonly baseOf: (value: Participant | string) => string;
  /** Further addresses that pay into this one, such as Stellar's muxed ones, the simplest first. */
  readonly aliasesOf: (address: string) => readonly string[];
  /** The number by which an alias differs from its base, such as a muxed address's id. */
  readonly aliasIdOf?: (value: unknown) => bigint | undefined;
  /** An address as a contract would hold it in bytes. */
  readonly bytesOf: (address: string) => Uint8Array;
  /** How a contract may print an address, where that is not as results have it. */
  readonly checksummed?: (address: string) => string;
  /** The address that has this name, or an unused one that follows from it. Set-up's calls give it the name. */
  readonly named: (name: string) => string;
}

export interface Cryptography {
  /** The hash functions that contracts have, by name, the likeliest first. */
  readonly hashes: ReadonlyMap<string, (bytes: Uint8Array) => Uint8Array>;
  /** A value of one of the contract's records, in the bytes that the contract would hash. */
  readonly encode: (contract: Participant, record: string, value: unknown) => Uint8Array;
  /** Whether a contract learns a signer's address from a signature of 65 bytes. That address is then the key. */
  readonly recoversSigners?: boolean;
  /** Undefined unless the key is an actor's. */
  readonly sign: (key: Uint8Array, message: Uint8Array) => Uint8Array | undefined;
  /** Absent on a chain that cannot tell what a contract is about to verify. */
  readonly keys?: NamedKeys;
}

export interface EntryLifetimes {
  /** The most ledgers that an entry can be made to last, counting the present one. */
  readonly longest: number;
  /** Makes these entries last at least so many ledgers more, as anyone may. */
  extend(ids: readonly string[], ledgers: number): void;
}

/**
 * "storage": stored values with their names and types, in `entriesOf` and `Effects.writes`.
 * "limits": a call that uses a few hundred entries is refused as `over_limit`, and `Effects.entriesUsed` counts them.
 * "payments": all that the contract is paid and pays is in tokens, whose balances can be read.
 */
export type Capability = "storage" | "limits" | "payments";

/** "custom" is one whose functions the suite wrote. */
export type MockKind = "oracle" | "borrower" | "token" | "custom";

/** As the `sample` of `entriesOf`, it lists them all. */
export const EVERY_ENTRY = 2 ** 32 - 1;

export interface WorldPort {
  /** Words that a contract might use for this chain, the likeliest first. */
  readonly chainNames: readonly string[];
  /** The number by which contracts know this chain, if it has one. */
  readonly chainId?: bigint;
  /** Why the state that set-up began from may not be the network's own. */
  readonly stateDoubt?: string;
  readonly coin?: NativeCoin;
  readonly installer?: Installer;
  /** For messages: what its token standards are called, and how they declare the function that gives a balance. */
  readonly tokenStandards: { readonly fungible: string; readonly nonFungible: string; readonly balance: string };
  /** Whether a call has one sender, whom its contract can see. If not, a function's arguments name who must sign. */
  readonly hasSender: boolean;
  /** What the chain calls a ledger, if not that. */
  readonly blockNoun?: string;
  /** Whether set-up began from what a test left, which no calls may be able to bring about. */
  readonly beganFromTest?: boolean;
  /** For probes and checkpoints. In `stage.quietProbe(undefined, …)` everyone signs. */
  readonly stage: Stage;
  readonly now: Now;
  readonly addresses: AddressRules;
  readonly cryptography: Cryptography;
  /** Undefined on a chain whose storage never expires. */
  readonly lifetimes: EntryLifetimes | undefined;
  /** Why the chain cannot give this for the contract, as a clause for the report. Undefined if it can. */
  lacks(capability: Capability, contract: Participant): string | undefined;

  /** The same object for the same code. */
  interfaceOf(contract: Participant): ContractInterface;
  /** Undefined unless the contract's source is at hand. */
  sourceFactsOf?(contract: Participant): SourceFacts | undefined;
  /**
   * For set-up only. Adds a chain with this id, on which all that set-up has done is done again, at the same addresses.
   * It says whether it could.
   * @param translate Gives what an argument or a field of that name is to be there.
   */
  openFarChain?(chainId: bigint, translate: (name: string, value: unknown) => unknown): boolean;
  /** A client for the contract that is there now, whoever made it. */
  contractAt(address: string): Participant | undefined;
  /** What kind of mock is there, if one is. A chain that has no mocks leaves it out. */
  mockAt?(address: string): MockKind | undefined;
  /** Whether a stand-in or blank code is there, which consents where the real contract would check or record. */
  isIdleAt?(address: string): boolean;
  /**
   * Within a probe, makes a token as anyone may, a different one for each number. The holder issues it if it can, and
   * can then pay any amount of it.
   */
  readonly newToken?: (
    nth: number,
    holder: string | undefined,
  ) => { readonly address: string; readonly issuer: string };
  /** Undefined for a contract that is built into the chain. */
  codeHashOf(contract: Participant): Uint8Array | undefined;
  /** Whether the chain itself sees to it that `Effects.transfers` has all that this token moves, and nothing else. */
  reportsTransfers(token: Participant): boolean;
  /** Those that have not lapsed. Of the entries that a snapshot or a fork gave, it lists about `sample`. */
  entriesOf(contract: Participant, sample: number): readonly StoredEntry[];
  /**
   * Undefined unless the ledger is a fork, which cannot list what it has not read. What it gives finds, by its id, an
   * entry that is unknown now and that a later call has used, as that entry is now.
   */
  unreadEntries?(): ((id: string) => StoredEntry | undefined) | undefined;

  /** Making a call whose arguments do not fit is a mistake in the suite. */
  fits(request: CallRequest): boolean;
  /** The arguments of a call that fits, in order, as a contract that passes the call on takes them. */
  untypedArgumentsOf?(request: CallRequest): readonly unknown[];
  /** Makes a call in the present scope, which must allow writes. A refusal is returned, and not thrown. */
  call(request: CallRequest): Effects;
  /** As `call`, when only the result is wanted. In a scope that allows no writes it changes nothing. */
  read(request: CallRequest): Attempt<unknown>;
  /** For a call that a step or set-up made. Undefined for an operation of the network's own, in which no contract ran. */
  effectsOf(call: Call): Effects | undefined;
  /** What the last of these calls compared, in a probe. Undefined on a chain that cannot see into its contracts. */
  readonly operandsOf: ((calls: () => unknown) => Operands) | undefined;
}

// Kept outside the worlds, whose properties are public.
const ports = new WeakMap<object, WorldPort>();

export function registerPort(world: object, port: WorldPort): void {
  ports.set(world, port);
}

/** @param what The pack or function that asks, for the error. */
export function portOf(world: object, what: string): WorldPort {
  const port = ports.get(world);
  if (!port) throw new SuiteError(`${what} does not work on this suite's chain`);
  return port;
}
