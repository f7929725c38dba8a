// The checks that a transaction must pass to enter a ledger, in the network's order. One that fails pays nothing.
import type { xdr } from "@stellar/stellar-sdk/base";
import type { Now } from "../../../core/chain/chain.js";
import type { SorobanChain } from "../chain.js";
import { isClassic, isMalformed } from "./classic.js";
import { type Envelope, isSoroban, sourceOf } from "./envelope.js";
import { BASE_FEE, spendable } from "./reserves.js";
import { operationResult, type TxCode, type TransactionVerdict } from "./results.js";
import { LOW, MEDIUM, SignatureChecker } from "./signatures.js";
import { operationFault, resourceFault } from "./soroban-rules.js";
import { idOf, type Store, strkeyOf } from "./store.js";

export interface ValidationContext {
  readonly chain: SorobanChain;
  readonly store: Store;
  /** The ledger that it would enter, and the time by which its bounds are judged. */
  readonly next: Now;
  /** When an account's sequence number last changed. */
  readonly sequencedAt: (account: xdr.AccountEntry) => Now;
}

const refuse = (code: TxCode, reason: string): TransactionVerdict => ({ code, reason });

/** A fee bump counts as an operation. */
export const leastInclusionFee = ({ tx, bump }: Envelope): bigint =>
  BASE_FEE * BigInt(tx.operations.length + (bump ? 1 : 0));

function checkShape(envelope: Envelope, { chain }: ValidationContext): TransactionVerdict | undefined {
  const { tx, sorobanData } = envelope;
  const [first] = tx.operations;
  if (!first) return refuse("txMissingOperation", "it has no operation");
  if (!tx.operations.some(({ body }) => isSoroban(body)))
    return sorobanData && refuse("txMalformed", "it has Soroban data and no Soroban operation");
  if (tx.operations.length > 1) return refuse("txMalformed", "a Soroban operation must be the only one");
  if (!sorobanData) return refuse("txMalformed", "it has no Soroban data. Simulate and assemble it first.");
  const isMuxed = [tx.sourceAccount, first.sourceAccount].some((it) => it?.type === "keyTypeMuxedEd25519");
  if (first.body.type === "invokeHostFunction" && (isMuxed || tx.memo.type !== "memoNone"))
    return refuse("txMalformed", "an invocation can have neither a memo nor a muxed source");
  const fault = resourceFault(envelope, sorobanData, chain);
  return fault === undefined ? undefined : refuse("txSorobanInvalid", fault);
}

function checkBounds(
  { tx: { cond } }: Envelope,
  { next: { ledger, timestamp } }: ValidationContext,
): TransactionVerdict | undefined {
  const more = cond.type === "precondV2" ? cond.v2 : undefined;
  const { minTime = 0n, maxTime = 0n } = (cond.type === "precondTime" ? cond.timeBounds : more?.timeBounds) ?? {};
  const { minLedger = 0, maxLedger = 0 } = more?.ledgerBounds ?? {};
  if (minTime > timestamp) return refuse("txTooEarly", `it is valid from ${minTime}, and the time is ${timestamp}`);
  if (minLedger > ledger)
    return refuse("txTooEarly", `it is valid from ledger ${minLedger}, and the next is ${ledger}`);
  if (maxLedger !== 0 && maxLedger <= ledger)
    return refuse("txTooLate", `it is valid before ledger ${maxLedger}, and the next is ${ledger}`);
  if (maxTime === 0n || maxTime >= timestamp) return undefined;
  const advice = Number(maxTime) * 1000 > Date.now() ? ", which is ahead of the clock. Try --time-bounds wall" : "";
  return refuse("txTooLate", `it is valid until ${maxTime}, and the time is ${timestamp}${advice}`);
}

function checkBid(envelope: Envelope): TransactionVerdict | undefined {
  const { tx, fee, bump, sorobanData } = envelope;
  const resourceFee = sorobanData?.resourceFee ?? 0n;
  const count = BigInt(tx.operations.length);
  const bid = fee - resourceFee;
  const least = leastInclusionFee(envelope);
  if (bid < least)
    return refuse("txInsufficientFee", `it bids ${bid} stroops for inclusion, and the least is ${least}`);
  const isOutbid = bump && bid * count < (BigInt(tx.fee) - resourceFee) * (count + 1n);
  return isOutbid
    ? refuse("txInsufficientFee", "it bids less for each operation than the transaction inside")
    : undefined;
}

function checkFunds({ payer, fee }: Envelope, { store }: ValidationContext): TransactionVerdict | undefined {
  const available = spendable(store.account(payer) as xdr.AccountEntry);
  return available < fee
    ? refuse("txInsufficientBalance", `its fee is ${fee}, and ${available} is above the reserve`)
    : undefined;
}

function checkSequence(
  { tx: { seqNum, cond } }: Envelope,
  source: xdr.AccountEntry,
  around: ValidationContext,
): TransactionVerdict | undefined {
  const more = cond.type === "precondV2" ? cond.v2 : undefined;
  const { next } = around;
  const last = around.sequencedAt(source);
  if (source.seqNum >= seqNum || source.seqNum < (more?.minSeqNum ?? seqNum - 1n))
    return refuse("txBadSeq", `its sequence number is ${seqNum}, and the account's next is ${source.seqNum + 1n}`);
  const isHasty =
    more &&
    ((more.minSeqAge > 0n && next.timestamp - last.timestamp < more.minSeqAge) ||
      next.ledger - last.ledger < more.minSeqLedgerGap);
  return isHasty ? refuse("txBadMinSeqAgeOrGap", "the account's last transaction is too recent") : undefined;
}

const noAccount = (id: xdr.PublicKey): TransactionVerdict =>
  refuse("txNoAccount", `there is no account ${strkeyOf(id)}`);
const unsigned = (id: xdr.PublicKey): string => `it lacks the signatures of ${strkeyOf(id)} for this network`;

const checkUnused = ({ hasUnused }: SignatureChecker): TransactionVerdict | undefined =>
  hasUnused ? refuse("txBadAuthExtra", "it has a signature that is not needed") : undefined;

function checkOperations(
  envelope: Envelope,
  checker: SignatureChecker,
  { store, chain }: ValidationContext,
): TransactionVerdict | undefined {
  const faultOf = (operation: xdr.Operation): [code: string, reason: string] | undefined => {
    const { body } = operation;
    const id = sourceOf(envelope, operation);
    const account = store.account(id);
    const level = isClassic(body) || body.type === "invokeHostFunction" ? MEDIUM : LOW;
    // An earlier operation may make the account.
    if (!(account ? checker.meets(account, level) : checker.isSignedByKey(id))) return ["opBadAuth", unsigned(id)];
    const fault = isSoroban(body)
      ? operationFault(body, envelope.sorobanData as xdr.SorobanTransactionData, chain)
      : isClassic(body) && isMalformed(body, id) && `its ${body.type} is malformed`;
    return fault ? ["Malformed", fault] : undefined;
  };
  const faults = envelope.tx.operations.map(faultOf);
  const [, reason] = faults.find(Boolean) ?? [];
  const operations = envelope.tx.operations.map(({ body }, at) => operationResult(body, faults[at]?.[0] ?? "Success"));
  return reason === undefined ? undefined : { code: "txFailed", operations, reason };
}

function checkTransaction(envelope: Envelope, around: ValidationContext): TransactionVerdict | undefined {
  const { tx, bump } = envelope;
  const id = idOf(envelope.tx.sourceAccount);
  const source = around.store.account(id);
  const checker = new SignatureChecker(envelope.inner);
  const early =
    checkShape(envelope, around) ?? checkBounds(envelope, around) ?? (bump ? undefined : checkBid(envelope));
  if (early || !source) return early ?? noAccount(id);
  const extra = (tx.cond.type === "precondV2" ? tx.cond.v2.extraSigners : []).map((key) => ({ key, weight: 1 }));
  const isSigned = (): boolean =>
    checker.meets(source, LOW) && (extra.length === 0 || checker.reaches(extra, extra.length));
  return (
    checkSequence(envelope, source, around) ??
    (isSigned() ? undefined : refuse("txBadAuth", unsigned(id))) ??
    (bump ? undefined : checkFunds(envelope, around)) ??
    checkOperations(envelope, checker, around) ??
    checkUnused(checker)
  );
}

function checkBump(envelope: Envelope, around: ValidationContext): TransactionVerdict | undefined {
  const { bump, payer } = envelope;
  const account = around.store.account(envelope.payer);
  if (!bump) return undefined;
  const checker = new SignatureChecker(bump);
  const verdict =
    checkBid(envelope) ??
    (account ? undefined : noAccount(payer)) ??
    (checker.meets(account as xdr.AccountEntry, LOW) ? undefined : refuse("txBadAuth", unsigned(payer))) ??
    checkFunds(envelope, around) ??
    checkUnused(checker);
  return verdict && { ...verdict, isOfBump: true };
}

/** Why the network would not take it. */
export const findFault = (envelope: Envelope, around: ValidationContext): TransactionVerdict | undefined =>
  checkBump(envelope, around) ?? checkTransaction(envelope, around);
