// What a worker asks of its parent for a fork. Calls are synchronous, so it waits for each answer.

/** Questions and answers pass over this file descriptor, each as one line of JSON. */
export const FORK_FD = 5;

export interface ForkSource {
  /** Absent for Soroban. */
  readonly chain?: "evm";
  /** Absolute. It is what tells one fork from another. */
  readonly cache: string;
  readonly rpc: string | undefined;
  readonly headers: Readonly<Record<string, string>>;
  readonly timeoutMilliseconds: number;
  readonly retries: number;
  readonly refresh: boolean;
  /** Whether the command named the server, and so asks about the network as it now is. */
  readonly hasNoSuite?: boolean;
}

/** The server of a run with no suite. Only the parent knows it. */
export type ForkServer = Pick<ForkSource, "cache" | "rpc" | "headers" | "refresh">;

export interface ForkHead {
  readonly network_passphrase: string;
  readonly protocol: number;
  readonly ledger: number;
  readonly timestamp: number;
}

export interface EvmForkHead {
  readonly chain_id: number;
  readonly ledger: number;
  readonly timestamp: number;
  /** Why the cache, which the command asked to have checked, could not be. */
  readonly doubt?: string;
}

export type AnyForkHead = ForkHead | EvmForkHead;

/** XDR is in base64. On the EVM a key is an address, or that and a slot, and an entry is hex. */
export interface FetchedEntry {
  readonly key: string;
  /** Null when the network said that it has none. */
  readonly entry: string | null;
  readonly live_until?: number;
  /** The network's latest ledger at that moment. */
  readonly fetched_at: number;
  /** Of an absent entry: others had changed since the fork's ledger, so it may have been there beside them. */
  readonly may_be_removed?: boolean;
}

export interface ForkLink {
  open(source: ForkSource): AnyForkHead;
  /** Gives the first key's entry. The rest are likely to be asked for next. */
  fetch(source: ForkSource, keys: readonly string[]): FetchedEntry;
}

export interface ForkQuestion {
  readonly source: ForkSource;
  /** Without any, it asks for the head. */
  readonly keys?: readonly string[];
}
