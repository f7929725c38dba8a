// Transactions as drafts, so that a group can be altered and then made whole again: a new id, and new signatures.
import { randomBytes } from "node:crypto";
import { computeGroupID, Transaction, type TransactionParams, TransactionType } from "algosdk";
import { type Key, LONGEST_LIFE, MOST_IN_GROUP, type Network } from "../../../chains/algorand/index.js";

export interface Validity {
  readonly firstValid: bigint;
  readonly lastValid: bigint;
  readonly genesisID: string;
  readonly genesisHash: Uint8Array;
}

export interface Draft extends Omit<TransactionParams, "suggestedParams"> {
  readonly sender: string;
  /** The default is none, as another of the group pays. */
  readonly fee?: bigint;
  /** With none it is left unsigned. */
  readonly key?: Key;
}

export interface Member {
  readonly transaction: Transaction;
  /** Signed, or else bare, as the scheme's clients send the facilitator's transactions. */
  readonly bytes: Uint8Array;
  readonly isSigned: boolean;
}

export const validFrom = (round: bigint, { genesis }: Network): Validity => ({
  firstValid: round,
  // A payment that is sent late must still land.
  lastValid: round + LONGEST_LIFE,
  genesisID: genesis.id,
  genesisHash: new Uint8Array(Buffer.from(genesis.hash, "base64")),
});

/** The note tells apart transactions that are otherwise the same. */
export const draft = (sender: string, fields: Omit<Draft, "sender">): Draft => ({
  sender,
  note: new TextEncoder().encode(`squall-${randomBytes(6).toString("hex")}`),
  ...fields,
});

export const pay = (sender: string, receiver: string, amount: bigint, closeRemainderTo?: string): Draft =>
  draft(sender, { type: TransactionType.pay, paymentParams: { receiver, amount, closeRemainderTo } });

export const transfer = (
  sender: string,
  receiver: string,
  assetIndex: bigint,
  amount: bigint,
  closeRemainderTo?: string,
): Draft =>
  draft(sender, {
    type: TransactionType.axfer,
    assetTransferParams: { receiver, assetIndex, amount, closeRemainderTo },
  });

/** It pays a group's fee, and does nothing else. */
export const feePayment = (sender: string, fee: bigint): Draft => ({ ...pay(sender, sender, 0n), fee });

/** @param idOf The drafts to take the group's id from, for a group that is meant to be broken. */
export function groupOf(drafts: readonly Draft[], validity: Validity, idOf = drafts): Member[] {
  const transactionOf = ({ fee = 0n, ...fields }: Draft): Transaction =>
    new Transaction({ ...fields, suggestedParams: { ...validity, fee, minFee: 0, flatFee: true } });
  // The SDK gives no id to a group that is too large, so that one has the id of as many as a group may have.
  const id = idOf.length > 1 ? computeGroupID(idOf.slice(0, MOST_IN_GROUP).map(transactionOf)) : undefined;
  return drafts.map((it) => {
    const transaction = transactionOf(it);
    transaction.group = id;
    return { transaction, bytes: it.key?.sign(transaction) ?? transaction.toByte(), isSigned: it.key !== undefined };
  });
}
