// A network of one validator: the sandbox, a clock, and a ledger for each transaction.
import { xdr } from "@stellar/stellar-sdk/base";
import type { Now } from "../../../core/chain/chain.js";
import { messageOf } from "../../../core/errors.js";
import { type Gap, SECONDS_PER_LEDGER } from "../../../core/time/gap.js";
import { Stage } from "../../../core/chain/stage.js";
import { createAsset } from "../asset.js";
import { SorobanChain } from "../chain.js";
import { networkNamed } from "../network.js";
import type { LedgerImage } from "../origins/image.js";
import { SetUp } from "../set-up.js";
import { UNKNOWN_TTL } from "../unknown-ttl.js";
import { applyTransaction } from "./apply.js";
import { type Envelope, openEnvelope } from "./envelope.js";
import { LedgerHistory, type Included } from "./history.js";
import type { TransactionVerdict } from "./results.js";
import { idOf, Store, strkeyOf } from "./store.js";
import { findFault } from "./validate.js";

export interface NetworkRules {
  readonly passphrase: string;
  /** The clock by which a transaction's time bounds are judged. */
  readonly timeBounds: "ledger" | "wall";
  /** How often a ledger closes by itself, or 0. */
  readonly tickMilliseconds: number;
  readonly log: (line: string) => void;
}

export type Submission = { readonly hash: string } & (
  | { readonly status: "PENDING" | "DUPLICATE"; readonly included: Included }
  | { readonly status: "ERROR"; readonly verdict: TransactionVerdict }
);

export const wallClock = (): bigint => BigInt(Math.floor(Date.now() / 1000));

export class LocalNetwork {
  readonly chain = new SorobanChain();
  readonly store = new Store(this.chain.sandbox, () => this.chain.now.ledger);
  readonly history: LedgerHistory;
  private readonly sequencedAt = new Map<string, Now>();
  private closedAt = wallClock();

  constructor(
    { now, ttl, limits, entries }: LedgerImage,
    readonly rules: NetworkRules,
  ) {
    const { chain } = this;
    const longest = now.ledger + ttl.max - 1;
    for (const entry of entries)
      chain.sandbox.supply(entry.liveUntil === UNKNOWN_TTL ? { ...entry, liveUntil: longest } : entry, false);
    chain.sandbox.adoptSettings();
    chain.inherit(networkNamed(rules.passphrase), { ttl: { ...ttl, name: "custom" }, limits });
    chain.setTime(now);
    chain.sandbox.publishSettings();
    // Every network has the contract of its native asset.
    const setUp = new SetUp(chain);
    new Stage(chain).within(setUp.scope, () => createAsset(setUp, "XLM", {}));
    chain.forgetCalls();
    this.history = new LedgerHistory(now);
  }

  open(envelope: xdr.TransactionEnvelope): Envelope {
    return openEnvelope(envelope, this.chain.network.id);
  }

  /** Closes ledgers with nothing in them. */
  advance(gap: Gap): Now {
    this.pass(gap);
    this.history.close(this.chain.now);
    return this.chain.now;
  }

  tick(): void {
    try {
      this.advance(this.nextGap());
    } catch (error) {
      this.rules.log(messageOf(error));
    }
  }

  submit(envelope: Envelope): Submission {
    const { chain, store, history, rules } = this;
    const hash = (envelope.bump ?? envelope.inner).hash.toString("hex");
    const known = history.find(hash);
    if (known?.hash === hash && known.at === history.latest) return { status: "DUPLICATE", hash, included: known };
    const gap = this.nextGap();
    const timestamp = rules.timeBounds === "wall" ? wallClock() : chain.now.timestamp + BigInt(gap.seconds);
    const next = { ledger: chain.now.ledger + 1, timestamp };
    const verdict = findFault(envelope, { chain, store, next, sequencedAt: (account) => this.lastSequenced(account) });
    if (verdict) {
      rules.log(`${hash} was refused with ${verdict.code}: ${verdict.reason ?? ""}`);
      return { status: "ERROR", hash, verdict };
    }
    const included = this.atomically(() => {
      this.pass(gap);
      return { ...applyTransaction(envelope, chain, store), envelope, hash, at: chain.now };
    });
    history.close(chain.now, included);
    this.sequencedAt.set(strkeyOf(idOf(envelope.tx.sourceAccount)), next);
    const { reason } = included.verdict;
    rules.log(
      `${hash} ${reason === undefined ? "succeeded" : "failed"} in ledger ${next.ledger}${reason === undefined ? "" : `: ${reason}`}`,
    );
    return { status: "PENDING", hash, included };
  }

  /** A fault of the server's own must not leave half a transaction behind. */
  private atomically<T>(change: () => T): T {
    const start = this.chain.save();
    try {
      return change();
    } catch (error) {
      this.chain.restore(start);
      throw error;
    } finally {
      this.chain.release(start);
      this.store.takeChanges();
    }
  }

  /** The time that has really passed, so that it never outruns a client's clock, but no more than one ledger's. */
  private nextGap(): Gap {
    const most = Math.max(SECONDS_PER_LEDGER, this.rules.tickMilliseconds / 1000) + 1;
    return { ledgers: 1, seconds: Math.floor(Math.max(0, Math.min(most, Number(wallClock() - this.closedAt)))) };
  }

  private pass(gap: Gap): void {
    this.chain.advance(gap);
    this.closedAt = wallClock();
  }

  private lastSequenced({ accountId, ext }: xdr.AccountEntry): Now {
    const second = ext.type === "v1" && ext.v1.ext.type === "v2" ? ext.v1.ext.v2.ext : undefined;
    const { seqLedger = 0, seqTime = 0n } = second?.type === "v3" ? second.v3 : {};
    return this.sequencedAt.get(strkeyOf(accountId)) ?? { ledger: seqLedger, timestamp: seqTime };
  }
}
