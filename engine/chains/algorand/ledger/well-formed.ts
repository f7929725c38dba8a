// What a group must satisfy whatever the ledger holds.
import { Address, computeGroupID, type SignedTransaction, Transaction, verifyMultisig } from "algosdk";
import { sum } from "../../../core/values/arithmetic.js";
import { isSignedBy } from "../key.js";
import { LONGEST_LIFE, MIN_FEE, MOST_IN_GROUP } from "../protocol.js";
import { atIndex, need, Unmodelled } from "./refusals.js";

/** Newer protocols take a longer note for a higher fee. */
const LONGEST_NOTE = 1024;
const MOST_DECIMALS = 19;
const LONGEST_TEXTS = { assetName: 32, unitName: 8, assetURL: 96 } as const;

export const isUnsigned = ({ sig, msig, lsig, pqsig }: SignedTransaction): boolean => !(sig ?? msig ?? lsig ?? pqsig);

export function checkSignature({ txn, sig, msig, lsig, pqsig, sgnr = txn.sender }: SignedTransaction): void {
  if (lsig) throw new Unmodelled("logic signatures");
  if (pqsig) throw new Unmodelled("post-quantum signatures");
  if (msig) need(verifyMultisig(txn.bytesToSign(), msig, sgnr.publicKey), "multisig validation failed");
  else {
    need(sig, "signedtxn has no sig");
    need(isSignedBy(sgnr, txn, sig), "At least one signature didn't pass verification");
  }
}

function checkFields({ sender, firstValid, lastValid, note, payment, assetTransfer, assetConfig }: Transaction): void {
  need(!sender.equals(Address.zeroAddress()), "transaction cannot have zero sender");
  need(firstValid <= lastValid, `transaction invalid range (${firstValid}--${lastValid})`);
  need(lastValid - firstValid <= LONGEST_LIFE, `transaction window size excessive (${firstValid}--${lastValid})`);
  if (note.length > LONGEST_NOTE) throw new Unmodelled(`notes of over ${LONGEST_NOTE} bytes`);
  need(!payment?.closeRemainderTo?.equals(sender), `transaction cannot close account to its sender ${String(sender)}`);
  need(assetTransfer?.assetIndex !== 0n || assetTransfer.amount === 0n, "asset ID cannot be zero");
  if (!assetConfig) return;
  need(assetConfig.decimals <= MOST_DECIMALS, `transaction asset decimals is too high (max is ${MOST_DECIMALS})`);
  for (const [field, most] of Object.entries(LONGEST_TEXTS)) {
    const text = assetConfig[field as keyof typeof LONGEST_TEXTS] ?? "";
    need(Buffer.byteLength(text) <= most, `transaction ${field} too big: over ${most}`);
  }
}

function withoutGroup(transaction: Transaction): Transaction {
  const copy = Transaction.fromEncodingData(transaction.toEncodingData());
  copy.group = undefined;
  return copy;
}

function checkGroupId(transactions: readonly Transaction[]): void {
  if (transactions.length === 1 && !transactions[0]?.group) return;
  const right = Buffer.from(computeGroupID(transactions.map(withoutGroup)));
  transactions.forEach(({ group }, index) => {
    need(group, `transactionGroup: [${index}] had zero Group but was submitted in a group of ${transactions.length}`);
    need(right.equals(group), `transactionGroup: incomplete group: [${index}] has another group's id`);
  });
}

export function checkWellFormed(transactions: readonly Transaction[]): void {
  const size = transactions.length;
  need(size > 0, "empty txgroup");
  need(size <= MOST_IN_GROUP, `group size ${size} exceeds maximum ${MOST_IN_GROUP}`);
  transactions.forEach((transaction, index) => atIndex(index, () => checkFields(transaction)));
  checkGroupId(transactions);
  const fees = sum(transactions, ({ fee }) => fee);
  need(
    fees >= MIN_FEE * BigInt(size),
    `txgroup had ${fees} in fees, which is less than the minimum ${size} * ${MIN_FEE}`,
  );
}
