// Payments of the exact scheme on Stellar, and what the sandbox shows of them.
import { randomBytes } from "node:crypto";
import { Keypair, StrKey, Transaction, type xdr } from "@stellar/stellar-sdk/base";
import { Inconclusive } from "../../../chains/soroban/index.js";
import type { SentTransaction } from "../../../chains/soroban/rpc/index.js";
import type { Balances, Parties, Payment, PaymentAdapter, TermTampering } from "../universal/adapter.js";
import { Patience } from "../universal/patience.js";
import { withTermChanged } from "../universal/term-tampering.js";
import { requestOf } from "../universal/wire.js";
import type { Sandbox, PaymentToken } from "./sandbox.js";
import {
  entryOf,
  type PaymentEntryTerms,
  envelopeOf,
  type EnvelopeTerms,
  invoking,
  transferOf,
} from "./transaction.js";

const TIMEOUT_SECONDS = 60;
/** What the scheme falls back on. */
const LEDGER_SECONDS = 5;
export const TIMEOUT_LEDGERS = TIMEOUT_SECONDS / LEDGER_SECONDS;
/** How long a payer's signature is good for, after which no network would take the transfer. */
const SIGNED_SECONDS = TIMEOUT_SECONDS / 2;

export interface StellarParties extends Parties {
  readonly key: Keypair;
  /** One whom the payer may sign for in the recipient's place. */
  readonly bystander: string;
  /** One whom tampering asks for. It is not the bystander, or two wrongs could make a right. */
  readonly stranger: string;
  readonly since: number;
}

/** How a payment differs from an honest one. All else is done properly, so that only the one rule can refuse it. */
export interface Deviation {
  /** The contract that the requirements name. */
  readonly asset?: string;
  readonly call?: xdr.InvokeContractArgs;
  readonly entry?: Partial<PaymentEntryTerms> | "none";
  readonly moreEntries?: readonly Partial<PaymentEntryTerms>[];
  readonly operationSource?: string;
  /** For a call that works only once this account sends it. */
  readonly simulateAs?: string;
  readonly envelope?: (honest: Required<Pick<EnvelopeTerms, "operations" | "data">>) => Partial<EnvelopeTerms>;
}

export class StellarAdapter implements PaymentAdapter {
  readonly network = "stellar:testnet";
  readonly strangeNetwork = "stellar:nowhere";
  /** Those that the facilitator is known to sign or pay with. */
  readonly accounts = new Set<string>();
  /** A call that would fail cannot be simulated, and declares these, so that the network would take it and its fee. */
  private ordinaryResources: xdr.SorobanTransactionData | undefined;
  private readonly patience = new Patience();

  /** @param tokens The third is the one that tampering asks for. */
  constructor(
    readonly sandbox: Sandbox,
    readonly tokens: readonly [usual: PaymentToken, other: PaymentToken, third: PaymentToken],
  ) {}

  fund(balance: bigint): Promise<StellarParties> {
    const { served } = this.sandbox;
    const key = Keypair.random();
    const fresh = (): string => StrKey.encodeEd25519PublicKey(randomBytes(32));
    const parties = { payer: key.publicKey(), recipient: fresh(), bystander: fresh(), stranger: fresh() };
    for (const address of Object.values(parties))
      for (const { name } of this.tokens) served.setBalance(address, address === parties.payer ? balance : 0n, name);
    return Promise.resolve({ ...parties, key, since: served.now.ledger });
  }

  build(parties: Parties, amount: bigint, asset: "usual" | "other" | "none" = "usual"): Promise<Payment> {
    const assets = {
      usual: this.tokens[0].contract,
      other: this.tokens[1].contract,
      none: StrKey.encodeContract(randomBytes(32)),
    };
    return this.deviate(parties as StellarParties, amount, { asset: assets[asset] });
  }

  async deviate(parties: StellarParties, amount: bigint, deviation: Deviation): Promise<Payment> {
    const { payer, recipient, key } = parties;
    const { passphrase, now } = this.sandbox.served;
    const {
      asset = this.tokens[0].contract,
      call = transferOf(asset, payer, recipient, amount),
      entry,
      moreEntries = [],
    } = deviation;
    // Well inside the bound, which a facilitator may reckon from slower ledgers.
    const terms = { call, address: payer, key, passphrase, expiry: now.ledger + SIGNED_SECONDS / LEDGER_SECONDS };
    const entries = [...(entry === "none" ? [] : [entry]), ...moreEntries].map((it) => entryOf({ ...terms, ...it }));
    const operations = [invoking(call, await Promise.all(entries), deviation.operationSource)];
    const draft = new Transaction(envelopeOf({ operations, source: deviation.simulateAs }), passphrase);
    const data = (await this.sandbox.resourcesOf(draft)) ?? this.ordinaryResources;
    if (!data) throw new Inconclusive("an honest payment fails in the sandbox");
    this.ordinaryResources ??= data;
    const transaction = envelopeOf({ operations, data, ...deviation.envelope?.({ operations, data }) }).toXdr("base64");
    const requirements = {
      scheme: "exact",
      network: this.network,
      amount: String(amount),
      asset,
      payTo: recipient,
      maxTimeoutSeconds: TIMEOUT_SECONDS,
      extra: { areFeesSponsored: true },
    };
    return { parties, asset, amount, request: requestOf(requirements, { transaction }) };
  }

  tamper(payment: Payment, tampering: TermTampering): Payment {
    const { stranger } = payment.parties as StellarParties;
    const instead = { network: this.strangeNetwork, asset: this.tokens[2].contract, payTo: stranger };
    return withTermChanged(payment, tampering, instead);
  }

  async confirm(transaction: string, payment: Payment): ReturnType<PaymentAdapter["confirm"]> {
    const isNamed = ({ hash, innerHash }: SentTransaction): boolean =>
      [hash, innerHash].includes(transaction.toLowerCase());
    const outcome = await this.patience.awaiting(() => {
      const own = this.sentFor(payment).find(isNamed);
      if (own) return own.failure === undefined ? "succeeded" : "failed";
      return this.sandbox.served.transactions().some(isNamed) ? "another's" : undefined;
    });
    return outcome ?? "absent";
  }

  balances(payment: Payment): Promise<Balances> {
    const { payer, recipient, bystander, stranger } = payment.parties as StellarParties;
    const sent = this.sentFor(payment);
    const paidIn = (this.tokens.find(({ contract }) => contract === payment.asset) ?? this.tokens[0]).name;
    const held = (address: string, name: string | undefined): bigint =>
      this.sandbox.served.balance(address, name) ?? 0n;
    const holders = {
      "the payer": payer,
      "the recipient": recipient,
      "a bystander": bystander,
      "a stranger": stranger,
    };
    const others = Object.entries(holders).flatMap(([who, address]) =>
      [undefined, ...this.tokens.map(({ name }) => name)]
        .filter((name) => name !== paidIn || ![payer, recipient].includes(address))
        .map((name) => [`${who}'s ${name?.split(":")[0] ?? "XLM"}`, held(address, name)] as const),
    );
    for (const { feePayer } of sent) this.accounts.add(feePayer);
    return Promise.resolve({
      payer: held(payer, paidIn),
      recipient: held(recipient, paidIn),
      others: Object.fromEntries(others),
      fees: sent.reduce((total, { feeCharged }) => total + feeCharged, 0n),
      highestBid: sent.reduce((most, { feeBid }) => (feeBid > most ? feeBid : most), 0n),
      failedTransactions: sent.filter(({ failure }) => failure !== undefined).length,
    });
  }

  /** No explorer knows the sandbox. */
  explorerLink(): undefined {
    return undefined;
  }

  /** The parties are new and send nothing, so a transaction that names one is the facilitator's, whoever paid for it. */
  private sentFor({ parties }: Payment): SentTransaction[] {
    const { payer, recipient, bystander, stranger, since } = parties as StellarParties;
    const keys = [payer, recipient, bystander, stranger].map((it) => StrKey.decodeEd25519PublicKey(it));
    return this.sandbox.served
      .transactions(since)
      .filter(({ envelope }) => keys.some((key) => Buffer.from(envelope).includes(Buffer.from(key))));
  }
}
