import { xdr } from "@stellar/stellar-sdk/base";
import { sha256 } from "../network.js";
import { idOf } from "./store.js";

export interface Signed {
  readonly hash: Buffer;
  readonly signatures: readonly xdr.DecoratedSignature[];
}

/** A transaction in any of the three kinds of envelope. */
export interface Envelope {
  readonly xdr: xdr.TransactionEnvelope;
  readonly tx: xdr.Transaction;
  readonly inner: Signed;
  readonly bump: Signed | undefined;
  /** Who pays, and the most that they will. */
  readonly payer: xdr.PublicKey;
  readonly fee: bigint;
  readonly sorobanData: xdr.SorobanTransactionData | undefined;
  /** Without a fee bump around it. */
  readonly bytes: number;
}

export type SorobanBody = Extract<
  xdr.OperationBody,
  { type: "invokeHostFunction" | "extendFootprintTtl" | "restoreFootprint" }
>;

export const isSoroban = (body: xdr.OperationBody): body is SorobanBody =>
  ["invokeHostFunction", "extendFootprintTtl", "restoreFootprint"].includes(body.type);

export const sourceOf = ({ tx }: Envelope, { sourceAccount }: xdr.Operation): xdr.PublicKey =>
  idOf(sourceAccount ?? tx.sourceAccount);

function modernised(old: xdr.TransactionV0Envelope): xdr.TransactionV1Envelope {
  const { sourceAccountEd25519, fee, seqNum, timeBounds, memo, operations } = old.tx;
  const tx = new xdr.Transaction({
    sourceAccount: xdr.MuxedAccount.keyTypeEd25519(sourceAccountEd25519),
    fee,
    seqNum,
    memo,
    operations,
    cond: timeBounds ? xdr.Preconditions.precondTime(timeBounds) : xdr.Preconditions.precondNone(),
    ext: xdr.TransactionExt.v0(),
  });
  return new xdr.TransactionV1Envelope({ tx, signatures: old.signatures });
}

export function openEnvelope(envelope: xdr.TransactionEnvelope, networkId: Buffer): Envelope {
  const hashOf = (taggedTransaction: xdr.TransactionSignaturePayloadTaggedTransaction): Buffer =>
    sha256(new xdr.TransactionSignaturePayload({ networkId, taggedTransaction }).toXdr());
  const { TransactionSignaturePayloadTaggedTransaction: Tagged } = xdr;
  const bump = envelope.type === "envelopeTypeTxFeeBump" ? envelope.feeBump : undefined;
  const plain =
    envelope.type === "envelopeTypeTxFeeBump"
      ? envelope.feeBump.tx.innerTx.v1
      : envelope.type === "envelopeTypeTx"
        ? envelope.v1
        : modernised(envelope.v0);
  const { tx, signatures } = plain;
  return {
    xdr: envelope,
    tx,
    inner: { hash: hashOf(Tagged.envelopeTypeTx(tx)), signatures },
    bump: bump && { hash: hashOf(Tagged.envelopeTypeTxFeeBump(bump.tx)), signatures: bump.signatures },
    payer: idOf(bump?.tx.feeSource ?? tx.sourceAccount),
    fee: bump?.tx.fee ?? BigInt(tx.fee),
    sorobanData: tx.ext.type === "sorobanData" ? tx.ext.sorobanData : undefined,
    bytes: xdr.TransactionEnvelope.envelopeTypeTx(plain).toXdr().length,
  };
}
