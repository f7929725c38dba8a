// What a suite's body is given as `world`.
import type { Now } from "../../core/chain/chain.js";
import type { Ghost } from "../../core/suite/ghosts.js";
import type { GapLike } from "../../core/time/gap.js";
import type { Account, Actor } from "./actor.js";
import type { Address } from "./address.js";
import type { CallOptions } from "./calls/call-options.js";
import type { Contract, UntypedMethods } from "./client.js";

/**
 * A Solidity file, or a Foundry or Hardhat artifact, relative to the suite's file. One of several contracts in a file
 * is named as in "./Tokens.sol:Gold".
 */
export type ContractSource = string | URL;

export interface BlockTime extends Now {
  /** `block.number`. It is `ledger` as a bigint. */
  readonly block: bigint;
}

export interface TimeOptions {
  readonly block?: bigint | number;
  /** Seconds since 1970. */
  readonly timestamp?: bigint | number;
}

export interface AddChainOptions extends TimeOptions {
  readonly chainId: number;
}

export interface SendOptions extends CallOptions {
  /** Raw calldata, as bytes or as 0x and hex digits. */
  readonly data?: Uint8Array | string;
}

export interface ForkOptions {
  /** The file that keeps what has been read, relative to the suite's. With all that a run reads there, it asks no server. */
  readonly cache: string;
  /** A JSON-RPC server. It is only read from. */
  readonly rpc?: string;
  /** Sent with each request, as for an API key. Neither they nor the URL are stored. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Begins from the latest block, and replaces the cache. */
  readonly refresh?: boolean;
}

export interface ProbeOptions {
  /** Who sends the probe's calls. Without it each call may name any sender, and the default is `world.deployer`. */
  readonly from?: Address;
  /** Time to let pass first. */
  readonly after?: GapLike;
  /** Keeps its calls out of a failure's reads, for a probe that makes many. */
  readonly quiet?: boolean;
}

/** One chain, with its own contracts, balances, id and clock. Gas is counted and costs nothing. */
export interface Blockchain {
  /** `block.chainid`. */
  readonly chainId: bigint;
  readonly now: BlockTime;
  /**
   * Compiles a contract if need be, and deploys it with any libraries that it needs. The constructor's arguments go by
   * name. The address depends only on the name and the sender, which is `world.deployer` by default. For set-up only.
   */
  deploy<Methods extends object = UntypedMethods, ConstructorArgs extends object = object>(
    name: string,
    source: ContractSource,
    args?: NoInfer<ConstructorArgs>,
    options?: CallOptions,
  ): Contract<Methods>;
  /**
   * A client for a contract that exists, such as a proxy or what a factory made. Without a source it has the methods of
   * the code that is there, which must be in a source that set-up has read. Only set-up may give it a name.
   */
  contract<Methods extends object = UntypedMethods>(
    address: Address,
    source?: ContractSource,
    options?: { readonly name?: string },
  ): Contract<Methods>;
  /** Its ether, in wei. */
  balance(address: Address): bigint;
  /** For set-up only. */
  setBalance(address: Address, wei: bigint): void;
  /** Sends ether or raw data to any address, as a call does. It gives the bytes that come back, if any do. */
  send(to: Address, options: SendOptions): Buffer | undefined;
  /** The word in a slot of a contract's storage. */
  storageAt(address: Address, slot: bigint): bigint;
  /** The code at an address. It is empty if there is none. */
  code(address: Address): Buffer;
  /** Sets this chain's block number, its time or both. For set-up only. */
  setTime(time: TimeOptions): void;
}

/** The first chain, any others, and the ghosts. What set-up leaves in them is the start of every case. */
export interface World extends Blockchain {
  /** Who deploys and sends in set-up, unless a call says `from`. `world.actors("deployer")` gives it too. */
  readonly deployer: Actor;
  /** Accounts with 10,000 ether each, on every chain. */
  actors<const Names extends readonly string[]>(...names: Names): { -readonly [Index in keyof Names]: Actor };
  /** Makes any address an actor. It is given no ether. */
  actor(address: Address, options?: { readonly name?: string }): Account;
  /** The address that has this name, or that `deploy` will give it. */
  address(name: string, options?: { readonly from?: Address }): string;
  /** Reads a source and deploys nothing, so that its errors and events are named and a step can give it to `contract`. */
  artifact(source: ContractSource): void;
  /** Adds an empty chain, whose clock begins as the first one's is now. Time then passes on both alike. */
  addChain(options: AddChainOptions): Blockchain;
  /** Makes the first chain a network as it was at one block, with its id and its time. Call it before anything else. */
  fork(options: ForkOptions): void;
  /** Model state that is saved and restored with the chains. The name labels it among a failure's reads. */
  ghost<T>(initial: T, name?: string): Ghost<T>;
  /** Lets blocks pass at five seconds each, or `{ ledgers, seconds }` for both figures. For set-up only. */
  advance(gap: GapLike): void;
  /** Makes calls that see each other's effects, and then rolls them all back. */
  probe<T>(options: ProbeOptions, calls: () => T): T;
}
