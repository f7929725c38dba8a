// The ledgers that have closed, for as long as an RPC server keeps them.
import { xdr } from "@stellar/stellar-sdk/base";
import type { Now } from "../../../core/chain/chain.js";
import { sha256 } from "../network.js";
import { addon } from "../sandbox/addon.js";
import type { Receipt } from "./apply.js";
import type { Envelope } from "./envelope.js";
import { BASE_FEE, BASE_RESERVE } from "./reserves.js";

/** Seven days, as Stellar RPC has by default. */
export const RETENTION = 120_960;

export interface Included extends Receipt {
  readonly envelope: Envelope;
  readonly hash: string;
  readonly at: Now;
}

const NO_HASH = Buffer.alloc(32);

export class LedgerHistory {
  /** Oldest first. Each has a ledger to itself. */
  readonly transactions: Included[] = [];
  private readonly byHash = new Map<string, Included>();
  /** A wait closes many ledgers at once, and only the last is here. */
  private readonly closes: Now[];

  constructor(start: Now) {
    this.closes = [start];
  }

  get latest(): Now {
    return this.closes.at(-1) as Now;
  }

  get oldest(): Now {
    const [first, second = first] = this.closes as [Now, Now?];
    const ledger = Math.max(first.ledger, this.latest.ledger - RETENTION + 1);
    const share = (ledger - first.ledger) / Math.max(1, second.ledger - first.ledger);
    return {
      ledger,
      timestamp: first.timestamp + BigInt(Math.floor(Number(second.timestamp - first.timestamp) * share)),
    };
  }

  find(hash: string): Included | undefined {
    return this.byHash.get(hash);
  }

  close(now: Now, included?: Included): void {
    this.closes.push(now);
    if (included) {
      this.transactions.push(included);
      this.byHash.set(included.hash, included).set(included.envelope.inner.hash.toString("hex"), included);
    }
    const first = now.ledger - RETENTION + 1;
    while ((this.closes[1]?.ledger ?? Infinity) <= first) this.closes.shift();
    while ((this.transactions[0]?.at.ledger ?? Infinity) < first) {
      const { hash, envelope } = this.transactions.shift() as Included;
      for (const known of [hash, envelope.inner.hash.toString("hex")]) this.byHash.delete(known);
    }
  }

  /** There is no consensus and no bucket list here, so their hashes are zeros. */
  describeLatest(): { readonly id: Buffer; readonly header: xdr.LedgerHeader; readonly meta: xdr.LedgerCloseMeta } {
    const { ledger, timestamp } = this.latest;
    const included = this.transactions.slice(-1).filter(({ at }) => at.ledger === ledger);
    const header = new xdr.LedgerHeader({
      ledgerVersion: addon().protocol(),
      ledgerSeq: ledger,
      ext: xdr.LedgerHeaderExt.v0(),
      previousLedgerHash: NO_HASH,
      txSetResultHash: NO_HASH,
      bucketListHash: NO_HASH,
      totalCoins: 0n,
      feePool: 0n,
      inflationSeq: 0,
      idPool: 0n,
      maxTxSetSize: 1,
      baseFee: Number(BASE_FEE),
      baseReserve: Number(BASE_RESERVE),
      scpValue: new xdr.StellarValue({
        txSetHash: NO_HASH,
        closeTime: timestamp,
        upgrades: [],
        ext: xdr.StellarValueExt.stellarValueBasic(),
      }),
      skipList: Array.from({ length: 4 }, () => new xdr.Hash(NO_HASH)),
    });
    const id = sha256(header.toXdr());
    const txProcessing = included.map(
      ({ hash, result, feeChanges, meta }) =>
        new xdr.TransactionResultMeta({
          result: new xdr.TransactionResultPair({ transactionHash: hash, result }),
          feeProcessing: feeChanges,
          txApplyProcessing: xdr.TransactionMeta.v4(meta),
        }),
    );
    const closed = new xdr.LedgerCloseMetaV0({
      ledgerHeader: new xdr.LedgerHeaderHistoryEntry({ hash: id, header, ext: xdr.LedgerHeaderHistoryEntryExt.v0() }),
      txSet: new xdr.TransactionSet({ previousLedgerHash: NO_HASH, txs: included.map(({ envelope }) => envelope.xdr) }),
      txProcessing,
      upgradesProcessing: [],
      scpInfo: [],
    });
    return { id, header, meta: xdr.LedgerCloseMeta.v0(closed) };
  }
}
