// A check is data: payments to make, and the order in which to send them. One judge reads them all.
import type { CheckContext } from "../../../core/index.js";
import type { Balances, FeePayerTampering, Payment, PaymentAdapter, Tampering } from "./adapter.js";
import type { Endpoint, Facilitator, Supported } from "./facilitator.js";

export const PRICE = 1_000_000n;
/** Enough that a second debit would not fail for want of funds. */
export const PURSE = 100n * PRICE;

/** A facilitator and the chain that it has been pointed at. */
export interface Rig<Chain extends PaymentAdapter = PaymentAdapter> {
  readonly context: CheckContext;
  readonly chain: Chain;
  readonly facilitator: Facilitator;
  readonly supported: Supported;
  /** Whether it is meant to take any asset. */
  readonly otherAssets: "accepted" | "refused" | undefined;
  /** The most that it should pay in fees for a payment, where the user said. */
  readonly maxFee: bigint | undefined;
  /** How long to watch for a transfer after the last reply. */
  readonly lateMilliseconds: number;
  /** What to look at when an honest payment is refused. */
  readonly advice: string;
  /** Every payment so far, with what the ledger showed after its last reply. */
  readonly audited: { readonly payment: Payment; readonly balances: Balances }[];
  /** What has been found wrong with honest payments, so that not every check reports it. */
  readonly knownFaults: Set<string>;
}

export interface FeeLimit {
  readonly most: bigint;
  /** Where it comes from, to follow the figure. */
  readonly basis: string;
}

export interface ScenarioSubject {
  readonly payment: Payment;
  /** Why it must be refused, to follow "a payment". */
  readonly flaw?: string;
  /** Whether it may be refused although it has no flaw. */
  readonly isOptional?: boolean;
  /** A warning for when it is settled. */
  readonly unease?: string;
  readonly feeLimit?: FeeLimit;
  /** What the ledger showed at first, for a payment that an earlier subject's requests may move. */
  readonly before?: Balances;
  /** Kinds of fault that are not to be told of it. */
  readonly excused?: readonly string[];
}

export interface Request {
  readonly endpoint: Endpoint;
  readonly tamperings?: readonly Tampering[];
  /** Whether it sends an honest payment of other parties instead. */
  readonly isAnother?: boolean;
}

/** The requests of a round are sent at once, and the next round waits for their replies. */
export type RequestRounds = readonly (readonly Request[])[];

export interface Scenario<Chain extends PaymentAdapter = PaymentAdapter> {
  readonly name: string;
  /** Several are tried one after another. */
  readonly prepare: (rig: Rig<Chain>) => Promise<ScenarioSubject | ScenarioSubject[]>;
  /** The default is settle and then verify, so that settle is on its own. */
  readonly rounds?: RequestRounds;
  /** Its flaw would lapse as other payments close ledgers, so it is not fuzzed. */
  readonly isFleeting?: boolean;
  /** The rule is that its payment be taken, so to refuse it is a violation. The name then says what the payment is. */
  readonly isRequired?: boolean;
}

export interface Procedure<Chain extends PaymentAdapter = PaymentAdapter> {
  readonly scenarios: readonly Scenario<Chain>[];
  /** Runs after the scenarios. */
  readonly afterwards?: (rig: Rig<Chain>) => Promise<unknown>;
}

export interface Rule extends Procedure {
  readonly id: string;
  readonly title: string;
  readonly source: string;
}

export const VERIFY: Request = { endpoint: "verify" };
export const SETTLE: Request = { endpoint: "settle" };

export const honest = async ({ chain }: Pick<Rig, "chain">): Promise<ScenarioSubject> => ({
  payment: await chain.build(await chain.fund(PURSE), PRICE),
});

const FEE_PAYER_TEXTS: Readonly<Record<FeePayerTampering["feePayer"], string>> = {
  amount: "an amount in the fee payer's transaction",
  receiver: "another receiver in the fee payer's transaction",
  close: "a close of the fee payer's account",
  rekey: "a rekey of the fee payer's account",
  fee: "an inflated fee for the fee payer",
  splice: "a spliced transaction that spends the fee payer's funds",
};

/** It follows "with". */
export function tamperingText(tampering: Tampering): string {
  if ("feePayer" in tampering) return FEE_PAYER_TEXTS[tampering.feePayer];
  return `the ${tampering.term} changed${tampering.copies === "both" ? "" : " in the requirements alone"}`;
}
