// What the home-made facilitator requires of a group before it simulates it.
import { decodeSignedTransaction, decodeUnsignedTransaction, SignedTransaction, type Transaction } from "algosdk";
import { need, type Request as AnyRequest } from "../x402/http.js";
import type { Fault } from "./faults.js";

export const NETWORK = "algorand:SGO1GKSzyE7IEPItTxCByw9x8FmnrCDe";
const FEE_CAP = 16_000n;

export type Request = AnyRequest<{ paymentGroup: string[]; paymentIndex: number }>;

export interface Group {
  readonly members: readonly SignedTransaction[];
  readonly payment: Transaction;
}

function decode(text: string, fault: Fault | undefined): SignedTransaction[] {
  const bytes = Buffer.from(text, "base64");
  try {
    return [decodeSignedTransaction(bytes)];
  } catch {
    if (fault === "skips_undecodable" && bytes.length < 8) return [];
    return [new SignedTransaction({ txn: decodeUnsignedTransaction(bytes) })];
  }
}

function checkOwn(own: readonly Transaction[], fault: Fault | undefined): void {
  for (const { sender, payment, rekeyTo } of fault === "checks_first_only" ? own.slice(0, 1) : own) {
    need(payment ?? fault === "any_type", "wrong_fee_type");
    need(!payment?.amount || fault === "any_fee_amount", "fee_payer_amount");
    need(!payment || payment.receiver.equals(sender) || fault === "any_fee_receiver", "fee_payer_receiver");
    need(!payment?.closeRemainderTo || fault === "allows_close", "fee_payer_close");
    need(!rekeyTo || fault === "allows_rekey", "fee_payer_rekey");
  }
  const fees = own.map(({ fee }) => fee);
  const capped = fault === "caps_each_fee" ? fees : [fees.reduce((total, fee) => total + fee, 0n)];
  need(
    capped.every((fee) => fee <= FEE_CAP),
    "fee_too_high",
  );
}

export function groupIn(request: Request, self: string, fault: Fault | undefined): Group {
  const { x402Version, accepted, payload } = request.paymentPayload;
  const { scheme, network, asset, payTo, amount } = request.paymentRequirements;
  need(x402Version === 2 || fault === "any_version", "wrong_version");
  need(scheme === "exact" && accepted.scheme === "exact", "wrong_scheme");
  need(network === accepted.network && (network === NETWORK || fault === "any_network"), "wrong_network");

  const members = payload.paymentGroup.flatMap((text) => decode(text, fault));
  const transfers = members.filter(({ txn }) => txn.assetTransfer?.receiver.toString() === payTo);
  const paying = fault === "searches_group" ? transfers[0] : members[payload.paymentIndex];
  need(paying?.txn.assetTransfer, "no_transfer");
  const { txn: payment, sgnr } = paying;
  const transfer = paying.txn.assetTransfer;
  need(String(transfer.assetIndex) === asset || fault === "any_asset", "wrong_asset");
  need(transfer.receiver.toString() === payTo || fault === "any_recipient", "wrong_recipient");
  need(transfer.amount === BigInt(amount) || fault === "any_amount", "wrong_amount");
  need(transfers.length <= 1 || fault === "several_payments", "several_payments");
  need(!sgnr || fault !== "senders_key_only", "wrong_signer");

  const own = members.map(({ txn }) => txn).filter(({ sender }) => sender.toString() === self);
  need(own.length > 0 || fault !== "needs_sponsor", "no_fee_payer");
  if (fault !== "unchecked_fee_payer")
    checkOwn(fault === "signs_own_transfer" ? own.filter((it) => it !== payment) : own, fault);
  return { members, payment };
}
