// What a node shows of a payment.
import type { Algod, Receipt } from "../../../chains/algorand/index.js";
import { sum } from "../../../core/index.js";
import type { Balances, PaymentAdapter } from "../universal/adapter.js";
import { Patience } from "../universal/patience.js";
import type { AlgorandPayment } from "./payment.js";
import { spentBy } from "./sponsors.js";

const TRANSACTION_ID = /^[A-Z2-7]{51}[AQ]$/;

export class Observer {
  /** A node forgets a transaction after 1,000 rounds. */
  private readonly confirmed = new Map<string, Receipt>();
  private readonly patience = new Patience();

  /** @param assets The first is the usual one. */
  constructor(
    private readonly algod: Algod,
    private readonly assets: readonly [bigint, ...bigint[]],
  ) {}

  /** Of each of its transactions that is on the ledger. A group that fails is in no block, and costs nothing. */
  async receipts({ groups }: AlgorandPayment): Promise<Receipt[]> {
    const ids = new Set(groups.flatMap(({ members }) => members.map(({ transaction }) => transaction.txID())));
    const receipts = await Promise.all([...ids].map((id) => this.receipt(id)));
    return receipts.filter((it) => it !== undefined);
  }

  async confirm(id: string, { groups }: AlgorandPayment): ReturnType<PaymentAdapter["confirm"]> {
    if (!TRANSACTION_ID.test(id) || !(await this.patience.awaiting(() => this.receipt(id)))) return "absent";
    return groups.some(({ members, index }) => members[index]?.transaction.txID() === id) ? "succeeded" : "another's";
  }

  /** A group that lands between the reads would give half a picture, so they are made again until none does. */
  async balances(payment: AlgorandPayment): Promise<Balances> {
    for (let receipts = await this.receipts(payment); ;) {
      const balances = await this.read(payment, receipts);
      const latest = await this.receipts(payment);
      if (latest.length === receipts.length) return balances;
      receipts = latest;
    }
  }

  private async read({ parties, asset, alongside = 0n }: AlgorandPayment, receipts: Receipt[]): Promise<Balances> {
    const paidIn = this.assets.find((id) => String(id) === asset) ?? this.assets[0];
    const sentBy = (address: string): Receipt[] => receipts.filter(({ txn }) => txn.txn.sender.toString() === address);
    const feesOf = (paid: readonly Receipt[]): bigint => sum(paid.map(({ txn }) => txn.txn.fee));
    const sponsored = receipts.filter((it) => !sentBy(parties.payer).includes(it));
    const holdingsOf = async (who: string, address: string): Promise<Map<string, bigint>> => {
      const { amount, assets = [] } = await this.algod.account(address);
      // A payer who has no sponsor pays its own fee, which is as it should be.
      const held = new Map([[`${who}'s microAlgos`, amount + feesOf(sentBy(address))]]);
      for (const id of this.assets)
        held.set(`${who}'s asset ${id}`, assets.find(({ assetId }) => assetId === id)?.amount ?? 0n);
      return held;
    };
    const all = await Promise.all([
      holdingsOf("the payer", parties.payer),
      holdingsOf("the recipient", parties.recipient),
      holdingsOf("a bystander", parties.bystander),
    ]);
    const others = new Map(all.flatMap((held) => [...held]));
    const take = (name: string): bigint => {
      const amount = others.get(name) ?? 0n;
      others.delete(name);
      return amount;
    };
    const moved = receipts.length > 0 ? alongside : 0n;
    return {
      payer: take(`the payer's asset ${paidIn}`) + moved,
      recipient: take(`the recipient's asset ${paidIn}`) - moved,
      others: { ...Object.fromEntries(others), "the facilitator's microAlgos": -sum(sponsored.map(spentBy)) },
      fees: feesOf(sponsored),
      highestBid: feesOf(sponsored),
      failedTransactions: 0,
    };
  }

  private async receipt(id: string): Promise<Receipt | undefined> {
    const receipt = this.confirmed.get(id) ?? (await this.algod.receipt(id));
    if (receipt) this.confirmed.set(id, receipt);
    return receipt;
  }
}
