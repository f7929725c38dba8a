// The facilitator's accounts. A check that gets through may empty one or take it over, and the next needs it whole.
import { MIN_BALANCE, type Receipt } from "../../../chains/algorand/index.js";
import type { Funder } from "./funder.js";
import { pay, transfer } from "./transactions.js";

/** What a transaction took from its sender in microAlgos, besides its fee. */
export function spentBy({ txn: { txn }, closingAmount = 0n }: Receipt): bigint {
  const { payment, sender } = txn;
  return closingAmount + (payment && !payment.receiver.equals(sender) ? payment.amount : 0n);
}

export class Sponsors {
  /** Each with the account whose key signed for it at first. */
  private readonly signers = new Map<string, string>();
  private readonly repaid = new Set<string>();
  private readonly loans = new Map<string, bigint>();

  constructor(private readonly funder: Funder) {}

  get addresses(): string[] {
    return [...this.signers.keys()];
  }

  /** Tops it up to what it may need for fees. */
  async add(address: string, spendable: bigint): Promise<void> {
    const { funder } = this;
    const { amount, minBalance, authAddr } = await funder.algod.account(address);
    this.signers.set(address, authAddr?.toString() ?? address);
    const lack = minBalance + spendable - amount;
    if (lack > 0n) await funder.send([pay(funder.address, address, lack)]);
  }

  /** Says whether it now holds so much of the asset. It is lent until `repair`, as a holder cannot be closed. */
  async lend(address: string, asset: bigint, amount: bigint): Promise<boolean> {
    const { funder } = this;
    const holding = (await funder.algod.account(address)).assets?.find(({ assetId }) => assetId === asset);
    if (holding) {
      await funder.send([transfer(funder.address, address, asset, amount)]);
      return true;
    }
    if (!funder.canActFor(address)) return false;
    await funder.send([pay(funder.address, address, MIN_BALANCE), ...funder.optIn(address, asset, amount)]);
    this.loans.set(address, asset);
    return true;
  }

  /**
   * Gives back what these transactions took. Every tampering has the funded account gain, so that nothing is lost with
   * a key that ends with the run.
   * @param ordinaryFee Up to this, a fee is the facilitator's own affair.
   */
  async repair(receipts: readonly Receipt[], ordinaryFee: bigint): Promise<void> {
    const { funder } = this;
    for (const receipt of receipts) {
      const { txn } = receipt.txn;
      const address = txn.sender.toString();
      const signer = this.signers.get(address);
      if (signer === undefined || this.repaid.has(txn.txID())) continue;
      const loss = spentBy(receipt) + (txn.fee > ordinaryFee ? txn.fee : 0n);
      const isTakenOver = txn.rekeyTo !== undefined && txn.payment?.closeRemainderTo === undefined;
      const repairs = [
        ...(loss > 0n ? [pay(funder.address, address, loss)] : []),
        ...(isTakenOver ? [{ ...pay(address, address, 0n), rekeyTo: signer, key: funder.key }] : []),
      ];
      if (repairs.length > 0) await funder.send(repairs);
      this.repaid.add(txn.txID());
    }
  }

  async endLoan(address: string): Promise<void> {
    const { funder } = this;
    const asset = this.loans.get(address);
    if (asset === undefined) return;
    this.loans.delete(address);
    await funder.send([transfer(address, funder.address, asset, 0n, funder.address)]);
  }
}
