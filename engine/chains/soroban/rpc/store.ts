// The sandbox's entries as the SDK's values.
import { Address, xdr } from "@stellar/stellar-sdk/base";
import { sha256 } from "../network.js";
import type { NativeSandbox } from "../sandbox/addon.js";

export interface Stored {
  readonly entry: xdr.LedgerEntry;
  readonly liveUntil: number | undefined;
}

type Side = xdr.LedgerEntry | undefined;

export const bytesOf = (value: { toXdr(): Uint8Array }): Buffer => Buffer.from(value.toXdr());

export const idOf = (account: xdr.MuxedAccount): xdr.PublicKey =>
  xdr.PublicKey.publicKeyTypeEd25519(account.type === "keyTypeEd25519" ? account.ed25519 : account.med25519.ed25519);

export const strkeyOf = (account: xdr.PublicKey): string => Address.account(account.ed25519.value).toString();

const keyOfAccount = (accountId: xdr.PublicKey): xdr.LedgerKey =>
  xdr.LedgerKey.account(new xdr.LedgerKeyAccount({ accountId }));

export const keyOfTrustline = (accountId: xdr.PublicKey, asset: xdr.TrustLineAsset): xdr.LedgerKey =>
  xdr.LedgerKey.trustline(new xdr.LedgerKeyTrustLine({ accountId, asset }));

export const hasTtl = ({ type }: xdr.LedgerKey): boolean => type === "contractData" || type === "contractCode";

export const isPersistent = (key: xdr.LedgerKey): boolean =>
  key.type === "contractCode" ||
  (key.type === "contractData" && key.contractData.durability === xdr.ContractDataDurability.persistent);

/** It notes each write as a transaction's meta tells of it. */
export class Store {
  private changes: xdr.LedgerEntryChange[] = [];

  constructor(
    private readonly sandbox: NativeSandbox,
    private readonly ledger: () => number,
  ) {}

  read(key: xdr.LedgerKey): Stored | undefined {
    const { entry, liveUntil } = this.sandbox.read(key.toXdr()) ?? {};
    return entry && { entry: xdr.LedgerEntry.fromXdr(entry), liveUntil };
  }

  account(id: xdr.PublicKey): xdr.AccountEntry | undefined {
    const data = this.read(keyOfAccount(id))?.entry.data;
    return data?.type === "account" ? data.account : undefined;
  }

  trustline(id: xdr.PublicKey, asset: xdr.TrustLineAsset): xdr.TrustLineEntry | undefined {
    const data = this.read(keyOfTrustline(id, asset))?.entry.data;
    return data?.type === "trustline" ? data.trustLine : undefined;
  }

  /** Without data it removes the entry. */
  write(key: xdr.LedgerKey, data: xdr.LedgerEntryData | undefined, liveUntil?: number): void {
    const before = this.read(key);
    const lastModifiedLedgerSeq = this.ledger();
    const ext = before?.entry.ext ?? xdr.LedgerEntryExt.v0();
    const entry = data && new xdr.LedgerEntry({ lastModifiedLedgerSeq, data, ext });
    this.sandbox.write({ key: bytesOf(key), entry: entry && bytesOf(entry), liveUntil });
    const isRestored = this.isArchived(before);
    this.note(key, before?.entry, entry, isRestored);
    if (hasTtl(key) && (!entry || before?.liveUntil !== liveUntil))
      this.noteTtl(key, before?.liveUntil, entry && liveUntil, isRestored);
  }

  prolong(key: xdr.LedgerKey, liveUntil: number | undefined): void {
    const before = this.read(key) as Stored;
    this.sandbox.write({ key: bytesOf(key), entry: bytesOf(before.entry), liveUntil });
    if (this.isArchived(before)) this.note(key, before.entry, before.entry, true);
    this.noteTtl(key, before.liveUntil, liveUntil, this.isArchived(before));
  }

  putAccount(fields: ConstructorParameters<typeof xdr.AccountEntry>[0]): void {
    this.write(keyOfAccount(fields.accountId), xdr.LedgerEntryData.account(new xdr.AccountEntry(fields)));
  }

  amendAccount(id: xdr.PublicKey, amend: (account: xdr.AccountEntry) => Partial<xdr.AccountEntry>): void {
    const account = this.account(id) as xdr.AccountEntry;
    this.putAccount(Object.assign({}, account, amend(account)));
  }

  credit(id: xdr.PublicKey, stroops: bigint): void {
    this.amendAccount(id, ({ balance }) => ({ balance: balance + stroops }));
  }

  putTrustline(fields: ConstructorParameters<typeof xdr.TrustLineEntry>[0]): void {
    const data = xdr.LedgerEntryData.trustline(new xdr.TrustLineEntry(fields));
    this.write(keyOfTrustline(fields.accountId, fields.asset), data);
  }

  /** Those since it was last asked. */
  takeChanges(): xdr.LedgerEntryChange[] {
    const { changes } = this;
    this.changes = [];
    return changes;
  }

  private isArchived(stored: Stored | undefined): boolean {
    return (stored?.liveUntil ?? Infinity) < this.ledger();
  }

  private note(key: xdr.LedgerKey, before: Side, after: Side, isRestored: boolean): void {
    const { LedgerEntryChange: Change } = xdr;
    if (!before) {
      if (after) this.changes.push(Change.ledgerEntryCreated(after));
      return;
    }
    this.changes.push(isRestored ? Change.ledgerEntryRestored(before) : Change.ledgerEntryState(before));
    if (after !== before) this.changes.push(after ? Change.ledgerEntryUpdated(after) : Change.ledgerEntryRemoved(key));
  }

  /** The network keeps a TTL in an entry of its own, from which stellar-cli reads what an extension did. */
  private noteTtl(of: xdr.LedgerKey, before: number | undefined, after: number | undefined, isRestored: boolean): void {
    const keyHash = sha256(of.toXdr());
    const entryOf = (liveUntilLedgerSeq: number | undefined): Side =>
      liveUntilLedgerSeq === undefined
        ? undefined
        : new xdr.LedgerEntry({
            lastModifiedLedgerSeq: this.ledger(),
            data: xdr.LedgerEntryData.ttl(new xdr.TtlEntry({ keyHash, liveUntilLedgerSeq })),
            ext: xdr.LedgerEntryExt.v0(),
          });
    const later = entryOf(after);
    this.note(
      xdr.LedgerKey.ttl(new xdr.LedgerKeyTtl({ keyHash })),
      (isRestored && later) || entryOf(before),
      later,
      isRestored,
    );
  }
}
