// Payments of the exact scheme on Algorand. It knows a ledger only through algod's interface, embedded or real.
import { decodeSignedTransaction, SignedTransaction } from "algosdk";
import { MIN_FEE, MOST_IN_GROUP } from "../../../chains/algorand/index.js";
import { Inconclusive } from "../../../core/index.js";
import type { Balances, Parties, Payment, PaymentAdapter, Tampering } from "../universal/adapter.js";
import { withTermChanged } from "../universal/term-tampering.js";
import { requestOf, withPayload } from "../universal/wire.js";
import { FEE_PAYER_TAMPERINGS, tamperedFeePayment } from "./fee-payer-tampering.js";
import type { Funder } from "./funder.js";
import { Observer } from "./observer.js";
import { type AlgorandParties, type AlgorandPayment, payloadOf, type Plan } from "./payment.js";
import type { Sponsors } from "./sponsors.js";
import { type Draft, feePayment, groupOf, transfer } from "./transactions.js";

const TIMEOUT_SECONDS = 60;
/** For a fee payment and a transfer. */
export const ORDINARY_FEE = 2n * MIN_FEE;
/** An id that no network will reach. */
const NO_ASSET = 9_000_000_000_000_000n;

export interface AdapterTerms {
  readonly network: string;
  /** The third is the one that tampering asks for. */
  readonly assets: readonly [usual: bigint, other: bigint, third: bigint];
  /** Whom tampering asks for as the recipient. It has opted in, so that nothing else is wrong with it. */
  readonly stranger: string;
  /** Whom /supported names to pay the fees. Without one, an honest payer pays its own. */
  readonly feePayer: string | undefined;
  readonly inflatedFee: bigint;
  /** A transaction's page is this and its id. */
  readonly explorer: string | undefined;
  readonly gaps: readonly string[] | undefined;
}

export class AlgorandAdapter implements PaymentAdapter {
  readonly network: string;
  readonly strangeNetwork = `algorand:${"nowhere".padEnd(32, "A")}`;
  readonly feePayerTamperings;
  readonly gaps;
  private readonly observer: Observer;
  private readonly payments: AlgorandPayment[] = [];

  constructor(
    readonly funder: Funder,
    readonly sponsors: Sponsors,
    readonly terms: AdapterTerms,
  ) {
    this.network = terms.network;
    this.gaps = terms.gaps;
    this.feePayerTamperings = sponsors.addresses.length > 0 ? FEE_PAYER_TAMPERINGS : [];
    this.observer = new Observer(funder.algod, terms.assets);
  }

  async fund(balance: bigint): Promise<AlgorandParties> {
    const { assets } = this.terms;
    const [payer = "", recipient = "", bystander = ""] = await this.funder.open([
      { holdings: assets.map((id) => [id, balance]), microAlgos: MIN_FEE * BigInt(MOST_IN_GROUP + 1) },
      { holdings: assets.map((id) => [id, 0n]) },
      { holdings: [[assets[0], 0n]] },
    ]);
    return { payer, recipient, bystander };
  }

  /** A draft of the payer's, for its present key to sign. */
  signed(draft: Draft): Draft {
    return { ...draft, key: this.funder.keyOf(draft.sender) };
  }

  /** The payer's drafts, after the sponsor's payment of all the fees. With no sponsor, each pays its own. */
  async plan(sponsor: string | undefined, ...drafts: Draft[]): Promise<Plan> {
    const validity = await this.funder.validity();
    if (sponsor === undefined) return { drafts: drafts.map((it) => ({ ...it, fee: MIN_FEE })), index: 0, validity };
    return { drafts: [feePayment(sponsor, MIN_FEE * BigInt(1 + drafts.length)), ...drafts], index: 1, validity };
  }

  async build(parties: Parties, amount: bigint, which: "usual" | "other" | "none" = "usual"): Promise<AlgorandPayment> {
    const [usual, other] = this.terms.assets;
    const asset = { usual, other, none: NO_ASSET }[which];
    const paying = this.signed(transfer(parties.payer, parties.recipient, asset, amount));
    return this.payment(parties as AlgorandParties, amount, await this.plan(this.terms.feePayer, paying), asset);
  }

  /** The requirements are those of an honest payment, whatever the plan does. */
  payment(
    parties: AlgorandParties,
    amount: bigint,
    plan: Plan,
    asset = this.terms.assets[0],
    members = groupOf(plan.drafts, plan.validity),
  ): AlgorandPayment {
    const feePayer = plan.drafts[this.sponsorIndexOf(plan)]?.sender ?? this.terms.feePayer;
    const requirements = {
      scheme: "exact",
      network: this.network,
      amount: String(amount),
      asset: String(asset),
      payTo: parties.recipient,
      maxTimeoutSeconds: TIMEOUT_SECONDS,
      extra: { feePayer },
    };
    const request = requestOf(requirements, payloadOf(members, plan.index));
    const payment = { parties, asset: String(asset), amount, request, plan, groups: [{ members, index: plan.index }] };
    this.payments.push(payment);
    return payment;
  }

  tamper(given: Payment, tampering: Tampering): AlgorandPayment {
    const payment = given as AlgorandPayment;
    const { assets, stranger, inflatedFee } = this.terms;
    if ("term" in tampering)
      return withTermChanged(payment, tampering, {
        network: this.strangeNetwork,
        asset: String(assets[2]),
        payTo: stranger,
      });
    const { drafts, index, validity } = this.sponsored(payment.plan);
    const at = this.sponsorIndexOf({ drafts });
    const theft = { thief: this.funder.address, inflatedFee };
    const [altered, ...spliced] = tamperedFeePayment(drafts[at] as Draft, tampering, theft);
    const plan = { drafts: [...drafts.map((it, place) => (place === at ? altered : it)), ...spliced], index, validity };
    const members = groupOf(plan.drafts, validity);
    payment.groups.push({ members, index });
    return { ...payment, plan, request: withPayload(payment.request, payloadOf(members, index)) };
  }

  /** A group that the ledger would refuse anyway says nothing of the facilitator's own checks. */
  async requireValid({ groups }: AlgorandPayment): Promise<void> {
    const signed = (groups.at(-1)?.members ?? []).map(({ transaction, bytes, isSigned }) =>
      isSigned ? decodeSignedTransaction(bytes) : new SignedTransaction({ txn: transaction }),
    );
    const reason = await this.funder.algod.whyRefused(signed);
    if (reason) throw new Inconclusive(`the ledger would refuse it, whatever the facilitator checks: ${reason}`);
  }

  confirm(transaction: string, payment: Payment): ReturnType<PaymentAdapter["confirm"]> {
    return this.observer.confirm(transaction, payment as AlgorandPayment);
  }

  balances(payment: Payment): Promise<Balances> {
    return this.observer.balances(payment as AlgorandPayment);
  }

  explorerLink(transaction: string): string | undefined {
    const { explorer } = this.terms;
    return explorer === undefined ? undefined : explorer + encodeURIComponent(transaction);
  }

  async restore(given: Payment): Promise<void> {
    const payment = given as AlgorandPayment;
    await this.sponsors.repair(await this.observer.receipts(payment), ORDINARY_FEE);
    for (const { sender } of payment.plan.drafts) await this.sponsors.endLoan(sender);
  }

  /** A group may have been sent after its payment was judged, or the run cut short before that. */
  async restoreAll(): Promise<void> {
    for (const payment of this.payments) await this.restore(payment);
  }

  private sponsorIndexOf({ drafts }: Pick<Plan, "drafts">): number {
    return drafts.findIndex(({ sender }) => this.sponsors.addresses.includes(sender));
  }

  private sponsored(plan: Plan): Plan {
    if (this.sponsorIndexOf(plan) >= 0) return plan;
    const [sponsor = ""] = this.sponsors.addresses;
    return { ...plan, drafts: [feePayment(sponsor, MIN_FEE), ...plan.drafts], index: plan.index + 1 };
  }
}
