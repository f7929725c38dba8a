// Accounts and assets, and a draft of changes to them that a refused group leaves no trace of.
import { MIN_BALANCE } from "../protocol.js";

export interface Account {
  readonly microAlgos: bigint;
  /** Whose key signs for it, once it has been rekeyed. */
  readonly signer?: string;
  /** By asset. It has opted in to each. */
  readonly holdings: ReadonlyMap<bigint, bigint>;
}

export interface Asset {
  readonly creator: string;
  readonly total: bigint;
  readonly decimals: number;
  readonly manager?: string;
  readonly name?: string;
  readonly unitName?: string;
}

export const NO_ACCOUNT: Account = { microAlgos: 0n, holdings: new Map() };

export const minBalanceOf = ({ holdings }: Account): bigint => MIN_BALANCE * BigInt(1 + holdings.size);

export class State {
  readonly accounts = new Map<string, Account>();
  /** A destroyed asset is undefined, so that a draft hides its parent's. */
  readonly assets = new Map<bigint, Asset | undefined>();
  /** The last round of each lease, by its sender and bytes. */
  readonly leases = new Map<string, bigint>();
  readonly transactionIds = new Set<string>();
  /** A new asset's id is the count of transactions so far, with its own. */
  transactionCount: bigint;

  constructor(private readonly parent?: State) {
    this.transactionCount = parent?.transactionCount ?? 0n;
  }

  account(address: string): Account {
    return this.accounts.get(address) ?? this.parent?.account(address) ?? NO_ACCOUNT;
  }

  asset(id: bigint): Asset | undefined {
    return this.assets.has(id) ? this.assets.get(id) : this.parent?.asset(id);
  }

  leaseEnd(lease: string): bigint | undefined {
    return this.leases.get(lease) ?? this.parent?.leaseEnd(lease);
  }

  hasTransaction(id: string): boolean {
    return this.transactionIds.has(id) || (this.parent?.hasTransaction(id) ?? false);
  }

  update(address: string, change: Partial<Account>): void {
    this.accounts.set(address, { ...this.account(address), ...change });
  }

  /** With no amount, the account no longer holds the asset. */
  setHolding(address: string, asset: bigint, amount: bigint | undefined): void {
    const holdings = new Map(this.account(address).holdings);
    if (amount === undefined) holdings.delete(asset);
    else holdings.set(asset, amount);
    this.update(address, { holdings });
  }

  absorb(draft: State): void {
    for (const [address, account] of draft.accounts) this.accounts.set(address, account);
    for (const [id, asset] of draft.assets) this.assets.set(id, asset);
    for (const [lease, end] of draft.leases) this.leases.set(lease, end);
    for (const id of draft.transactionIds) this.transactionIds.add(id);
    this.transactionCount = draft.transactionCount;
  }
}
