// Runs a transaction that has passed its checks. It pays its fee and uses up its sequence number whatever happens.
import { xdr } from "@stellar/stellar-sdk/base";
import type { SorobanChain } from "../chain.js";
import { sha256 } from "../network.js";
import { applyClassic, isClassic } from "./classic.js";
import { type Envelope, sourceOf } from "./envelope.js";
import { diagnosticOf, operationResult, transactionResult, type TransactionVerdict } from "./results.js";
import { idOf, type Store, strkeyOf } from "./store.js";
import { leastInclusionFee } from "./validate.js";

/** As sandbox/src/transaction/apply.rs writes it. */
interface Applied {
  readonly failure: { readonly code: string; readonly reason: string } | null;
  readonly returnValue: string | null;
  readonly events: readonly string[];
  readonly diagnostics: readonly string[];
  readonly writes: readonly { key: string; entry: string | null; liveUntil: number | null; ttlOnly: boolean }[];
  readonly eventBytes: number;
  readonly rentFee: number;
}

interface Effect {
  readonly code: string;
  readonly reason?: string;
  readonly returnValue?: xdr.ScVal;
  readonly events?: xdr.ContractEvent[];
  readonly diagnostics?: xdr.DiagnosticEvent[];
  readonly rent?: bigint;
  /** With the rent. */
  readonly refundableFee?: bigint;
}

export interface Receipt {
  readonly verdict: TransactionVerdict;
  readonly result: xdr.TransactionResult;
  readonly meta: xdr.TransactionMetaV4;
  readonly feeChanges: xdr.LedgerEntryChange[];
}

class Application {
  private readonly fixedFee: bigint;

  constructor(
    private readonly envelope: Envelope,
    private readonly chain: SorobanChain,
    private readonly store: Store,
  ) {
    [this.fixedFee] = this.resourceFees(0);
  }

  run(): Receipt {
    const { envelope, store, chain } = this;
    const { tx, payer, sorobanData } = this.envelope;
    const inclusion = leastInclusionFee(envelope);
    const resourceFee = sorobanData?.resourceFee ?? 0n;
    store.credit(payer, -inclusion - resourceFee);
    const feeChanges = store.takeChanges();
    store.amendAccount(idOf(tx.sourceAccount), () => ({ seqNum: tx.seqNum }));
    const txChangesBefore = store.takeChanges();
    const start = chain.save();
    const effects = tx.operations.map((it) => ({ ...this.perform(it), body: it.body, changes: store.takeChanges() }));
    const failure = effects.find(({ code }) => code !== "Success");
    if (failure) chain.restore(start);
    chain.release(start);

    const { returnValue = null, diagnostics = [], rent = 0n, refundableFee = 0n } = effects[0] ?? {};
    if (sorobanData) store.credit(payer, resourceFee - this.fixedFee - refundableFee);
    const operations = effects.map(({ body, code, returnValue, events = [] }) => {
      const preimage = returnValue && new xdr.InvokeHostFunctionSuccessPreImage({ returnValue, events });
      return operationResult(body, code, preimage && sha256(preimage.toXdr()));
    });
    const reason = failure && `${failure.body.type}: ${failure.reason ?? failure.code}`;
    const verdict: TransactionVerdict = { code: failure ? "txFailed" : "txSuccess", operations, reason };
    const ext = xdr.ExtensionPoint.v0();
    const fees = new xdr.SorobanTransactionMetaExtV1({
      ext,
      totalNonRefundableResourceFeeCharged: this.fixedFee,
      totalRefundableResourceFeeCharged: refundableFee,
      rentFeeCharged: rent,
    });
    const meta = new xdr.TransactionMetaV4({
      ext,
      txChangesBefore,
      operations: failure
        ? []
        : effects.map(({ changes, events = [] }) => new xdr.OperationMetaV2({ ext, changes, events })),
      txChangesAfter: store.takeChanges(),
      sorobanMeta: sorobanData
        ? new xdr.SorobanTransactionMetaV2({ ext: xdr.SorobanTransactionMetaExt.v1(fees), returnValue })
        : null,
      events: [],
      diagnosticEvents: reason === undefined ? diagnostics : [...diagnostics, diagnosticOf(reason)],
    });
    const result = transactionResult(envelope, verdict, inclusion + this.fixedFee + refundableFee);
    return { verdict, result, meta, feeChanges };
  }

  private resourceFees(eventBytes: number): [fixed: bigint, events: bigint] {
    const { sorobanData, bytes } = this.envelope;
    const [fixed, events] = sorobanData
      ? this.chain.sandbox.resourceFee(sorobanData.toXdr(), bytes, eventBytes)
      : [0, 0];
    return [BigInt(fixed), BigInt(events)];
  }

  private perform(operation: xdr.Operation): Effect {
    const { body } = operation;
    const source = this.store.account(sourceOf(this.envelope, operation));
    if (!source) return { code: "opNoAccount" };
    if (isClassic(body)) return { code: applyClassic(this.store, body, source, this.chain.now.ledger) };
    return this.performSoroban(body, strkeyOf(source.accountId));
  }

  private performSoroban(body: xdr.OperationBody, source: string): Effect {
    const { store, chain, envelope } = this;
    const data = this.envelope.sorobanData as xdr.SorobanTransactionData;
    const applied = JSON.parse(chain.sandbox.apply(body.toXdr(), source, data.toXdr(), envelope.inner.hash)) as Applied;
    const diagnostics = applied.diagnostics.map((it) => xdr.DiagnosticEvent.fromXdr(it, "base64"));
    if (applied.failure) return { ...applied.failure, diagnostics };
    const rent = BigInt(applied.rentFee);
    const refundableFee = rent + this.resourceFees(applied.eventBytes)[1];
    const offered = data.resourceFee - this.fixedFee;
    if (refundableFee > offered) {
      const reason = `rent and events cost ${refundableFee} stroops, and the resource fee leaves ${offered} for them`;
      return { code: "InsufficientRefundableFee", reason, diagnostics };
    }
    for (const write of applied.writes) {
      const key = xdr.LedgerKey.fromXdr(write.key, "base64");
      const liveUntil = write.liveUntil ?? undefined;
      if (write.ttlOnly) store.prolong(key, liveUntil);
      else
        store.write(
          key,
          write.entry === null ? undefined : xdr.LedgerEntry.fromXdr(write.entry, "base64").data,
          liveUntil,
        );
    }
    const returnValue = applied.returnValue === null ? undefined : xdr.ScVal.fromXdr(applied.returnValue, "base64");
    const events = applied.events.map((it) => xdr.ContractEvent.fromXdr(it, "base64"));
    return { code: "Success", returnValue, events, diagnostics, rent, refundableFee };
  }
}

export const applyTransaction = (envelope: Envelope, chain: SorobanChain, store: Store): Receipt =>
  new Application(envelope, chain, store).run();
