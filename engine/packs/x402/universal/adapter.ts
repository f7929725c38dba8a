// All that the universal checks know of a chain.
import type { PaymentRequest } from "./wire.js";

export const TERMS = ["network", "asset", "recipient", "amount"] as const;

/** One term is asked for anew, in the seller's requirements or in the payer's copy too. What was signed stays. */
export interface Tampering {
  readonly term: (typeof TERMS)[number];
  readonly copies: "requirements" | "both";
}

export const TAMPERINGS: readonly Tampering[] = TERMS.flatMap((term) =>
  (["both", "requirements"] as const).map((copies) => ({ term, copies })),
);

/** They take part in one payment and no other. */
export interface Parties {
  readonly payer: string;
  readonly recipient: string;
}

export interface Payment {
  readonly parties: Parties;
  readonly asset: string;
  readonly amount: bigint;
  readonly request: PaymentRequest;
}

/** What the ledger shows of one payment. */
export interface Balances {
  /** In the payment's asset. */
  readonly payer: bigint;
  readonly recipient: bigint;
  /** Every other balance that it could touch, under a name for a reader. */
  readonly others: Readonly<Record<string, bigint>>;
  /** Of the facilitator's transactions for it. */
  readonly fees: bigint;
  readonly highestBid: bigint;
  readonly failedTransactions: number;
}

export interface PaymentAdapter {
  readonly network: string;
  /** A network that no facilitator should list. Tampering asks for it. */
  readonly strangeNetwork: string;
  /** A new payer, who holds so much of each asset, and a new recipient. */
  fund(balance: bigint): Promise<Parties>;
  /** Properly signed. The "other" asset is a real one, and "none" is an address with no token. */
  build(parties: Parties, amount: bigint, asset?: "usual" | "other" | "none"): Promise<Payment>;
  tamper(payment: Payment, tampering: Tampering): Payment;
  /** Waits a while for the transaction, and says what it is to this payment. */
  confirm(transaction: string, payment: Payment): Promise<"succeeded" | "failed" | "another's" | "absent">;
  balances(payment: Payment): Promise<Balances>;
  explorerLink(transaction: string): string | undefined;
}
