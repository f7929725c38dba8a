// All that the universal checks know of a chain.
import type { CheckContext } from "../../../core/index.js";
import type { Supported } from "./facilitator.js";
import type { PaymentRequest } from "./wire.js";

export const TERMS = ["network", "asset", "recipient", "amount"] as const;

/** One term is asked for anew, in the seller's requirements or in the payer's copy too. What was signed stays. */
export interface TermTampering {
  readonly term: (typeof TERMS)[number];
  readonly copies: "requirements" | "both";
}

/**
 * Where the payer writes the transaction that pays the fee, it is made to do more, or another of the facilitator's is
 * spliced in. The payer signs the result, so that only the facilitator can refuse it.
 */
export interface FeePayerTampering {
  readonly feePayer: "amount" | "receiver" | "close" | "rekey" | "fee" | "splice";
}

export type Tampering = TermTampering | FeePayerTampering;

export const TERM_TAMPERINGS: readonly TermTampering[] = TERMS.flatMap((term) =>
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

/** A chain as the checks use it. When its own ledger fails, it throws `Inconclusive`, as any other error is a finding. */
export interface PaymentAdapter {
  readonly network: string;
  /** A network that no facilitator should list. Tampering asks for it. */
  readonly strangeNetwork: string;
  /** A new payer, who holds so much of each asset, and a new recipient. */
  fund(balance: bigint): Promise<Parties>;
  /** Properly signed. The "other" asset is a real one, and "none" is an address with no token. */
  build(parties: Parties, amount: bigint, asset?: "usual" | "other" | "none"): Promise<Payment>;
  /** It is given a change of any term, and those in `feePayerTamperings`. */
  tamper(payment: Payment, tampering: Tampering): Payment;
  readonly feePayerTamperings?: readonly FeePayerTampering[];
  /** Waits a while for the transaction, and says what it is to this payment. */
  confirm(transaction: string, payment: Payment): Promise<"succeeded" | "failed" | "another's" | "absent">;
  balances(payment: Payment): Promise<Balances>;
  explorerLink(transaction: string): string | undefined;
  /** Once a payment has been judged, undoes what it did to the facilitator, which the next would otherwise meet. */
  restore?(payment: Payment): Promise<void>;
  /** It grows whenever the ledger is asked what it cannot answer. A refusal that comes meanwhile proves nothing. */
  readonly gaps?: readonly string[];
}

/** A ledger that is ready for a facilitator to start on. */
export interface PaymentLedger<Adapter extends PaymentAdapter = PaymentAdapter> {
  /** For the facilitator's command, besides PORT. */
  readonly env: Readonly<Record<string, string>>;
  /** Is called once the facilitator has answered, and funds the accounts that it lists. */
  connect(supported: Supported): Promise<{
    readonly adapter: Adapter;
    /** What to look at when an honest payment is refused. */
    readonly advice: string;
  }>;
}

/** What the `chain` option takes, for a chain that Squall does not have. */
export interface PaymentChain {
  /** For the report, such as "solana". */
  readonly name: string;
  /** Is called once in a run. What it starts, it ends through `context.defer`. */
  open(context: CheckContext): Promise<PaymentLedger>;
}
