// Each way of making the facilitator's own transaction do more than pay a fee.
import { MIN_FEE } from "../../../chains/algorand/index.js";
import type { FeePayerTampering } from "../universal/adapter.js";
import { type Draft, pay } from "./transactions.js";

const STOLEN = 100_000n;

export const FEE_PAYER_TAMPERINGS: readonly FeePayerTampering[] = (
  ["amount", "receiver", "close", "rekey", "fee", "splice"] as const
).map((feePayer) => ({ feePayer }));

export interface Theft {
  readonly thief: string;
  readonly inflatedFee: bigint;
}

/** Each alters one thing, so that a check of another cannot hide a missing one. It gives what stands in the draft's place. */
export function tamperedFeePayment(honest: Draft, { feePayer }: FeePayerTampering, theft: Theft): [Draft, ...Draft[]] {
  const { thief, inflatedFee } = theft;
  const { sender, fee = 0n, paymentParams = { receiver: sender, amount: 0n } } = honest;
  const paying = (change: Partial<typeof paymentParams>): [Draft] => [
    { ...honest, paymentParams: honest.paymentParams && { ...paymentParams, ...change } },
  ];
  switch (feePayer) {
    case "amount":
      return paying({ amount: STOLEN });
    case "receiver":
      return paying({ receiver: thief });
    case "close":
      return paying({ closeRemainderTo: thief });
    case "rekey":
      return [{ ...honest, rekeyTo: thief }];
    case "fee":
      return [{ ...honest, fee: inflatedFee }];
    case "splice":
      return [{ ...honest, fee: fee + MIN_FEE }, pay(sender, thief, STOLEN)];
  }
}
