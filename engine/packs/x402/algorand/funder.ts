// The account that pays for a run. It opens the accounts of each payment, and on a real node closes them again.
import { SignedTransaction, TransactionType } from "algosdk";
import {
  type Algod,
  Key,
  type Ledger,
  MIN_BALANCE,
  MIN_FEE,
  type Network,
  type Receipt,
  RefusedByNode,
} from "../../../chains/algorand/index.js";
import { Inconclusive } from "../../../core/index.js";
import { draft, type Draft, groupOf, pay, transfer, validFrom, type Validity } from "./transactions.js";

export const ASSET_SUPPLY = 10n ** 18n;
export const ASSET_DECIMALS = 6;

export interface Endowment {
  /** What it holds of each asset, to each of which it opts in. */
  readonly holdings?: readonly (readonly [asset: bigint, amount: bigint])[];
  /** Above its minimum balance. */
  readonly microAlgos?: bigint;
}

export class Funder {
  readonly address: string;
  /** The key that signs for each account that it has opened, and for itself. */
  private readonly keys = new Map<string, Key>();
  private readonly createdAssets: bigint[] = [];

  /** @param embedded Where the node is Squall's own, any account can be made to act. */
  constructor(
    readonly algod: Algod,
    readonly network: Network,
    readonly key: Key,
    private readonly embedded?: Ledger,
  ) {
    this.address = key.address;
    this.keys.set(key.address, key);
  }

  keyOf(address: string): Key | undefined {
    return this.keys.get(address);
  }

  canActFor(address: string): boolean {
    return this.embedded !== undefined || this.keys.has(address);
  }

  async validity(): Promise<Validity> {
    return validFrom(await this.algod.lastRound(), this.network);
  }

  /** One group, for which it pays the fees, and whose first receipt it gives. Its sender's key signs each draft. */
  async send(drafts: readonly Draft[]): Promise<Receipt> {
    const paid = drafts[0]?.sender === this.address ? drafts : [pay(this.address, this.address, 0n), ...drafts];
    const signed = paid.map((it, at) => ({
      key: this.keys.get(it.sender),
      ...it,
      fee: at === 0 ? MIN_FEE * BigInt(paid.length) : 0n,
    }));
    const group = groupOf(signed, await this.validity());
    if (this.embedded) {
      const unsigned = group.map(({ transaction }) => new SignedTransaction({ txn: transaction }));
      try {
        this.embedded.submit(unsigned, { allowEmptySignatures: true, fixSigners: true });
      } catch (thrown) {
        throw new Inconclusive(`the ledger could not be made ready: ${(thrown as Error).message}`);
      }
      this.embedded.closeRound();
    } else await this.algod.send(group.map(({ bytes }) => bytes)).catch((thrown: unknown) => this.explain(thrown));
    const receipt = await this.algod.receipt(group[0]?.transaction.txID() ?? "");
    if (!receipt) throw new Inconclusive(`${this.algod.title} took a transaction, and then dropped it`);
    return receipt;
  }

  /** Gives their addresses. */
  async open(endowments: readonly Endowment[], keys = endowments.map(() => new Key())): Promise<string[]> {
    for (const key of keys) this.keys.set(key.address, key);
    const addresses = keys.map(({ address }) => address);
    await this.send(
      endowments.flatMap(({ holdings = [], microAlgos = 0n }, at) => {
        const address = addresses[at] ?? "";
        const funding = pay(this.address, address, MIN_BALANCE * BigInt(1 + holdings.length) + microAlgos);
        return [funding, ...holdings.flatMap(([asset, amount]) => this.optIn(address, asset, amount))];
      }),
    );
    return addresses;
  }

  /** The account must have the minimum balance for it. */
  optIn(address: string, asset: bigint, amount: bigint): Draft[] {
    const credit = amount > 0n ? [transfer(this.address, address, asset, amount)] : [];
    return [transfer(address, address, asset, 0n), ...credit];
  }

  /** Gives an account of its own a new key. The old one is then of no use. */
  async rekey(address: string): Promise<void> {
    const key = new Key();
    await this.send([{ ...pay(address, address, 0n), rekeyTo: key.address }]);
    this.keys.set(address, key);
  }

  async createAsset(unitName: string): Promise<bigint> {
    const assetConfigParams = { total: ASSET_SUPPLY, decimals: ASSET_DECIMALS, unitName, manager: this.address };
    const { assetIndex } = await this.send([draft(this.address, { type: TransactionType.acfg, assetConfigParams })]);
    if (assetIndex === undefined) throw new Inconclusive(`${this.algod.title} gave no id for a new asset`);
    this.createdAssets.push(assetIndex);
    return assetIndex;
  }

  /** Takes back all that its accounts hold, since their keys end with the run. One that fails keeps no other open. */
  async closeAll(): Promise<void> {
    const opened = [...this.keys.keys()].filter((address) => address !== this.address);
    const faults: unknown[] = [];
    // A network takes seconds for each round, so many go into one.
    for (let from = 0; from < opened.length; from += 64) {
      const closings = await Promise.allSettled(opened.slice(from, from + 64).map((address) => this.close(address)));
      faults.push(...closings.flatMap((it): unknown[] => (it.status === "rejected" ? [it.reason] : [])));
    }
    if (faults.length > 0)
      throw new Inconclusive(`${faults.length} accounts could not be closed: ${(faults[0] as Error).message}`);
    const destruction = (assetIndex: bigint): Draft =>
      draft(this.address, { type: TransactionType.acfg, assetConfigParams: { assetIndex } });
    if (this.createdAssets.length > 0) await this.send(this.createdAssets.map(destruction));
  }

  private async close(address: string): Promise<void> {
    const { amount, assets = [] } = await this.algod.account(address);
    if (amount === 0n) return;
    const holdings = assets.map(({ assetId }) => transfer(address, this.address, assetId, 0n, this.address));
    await this.send([...holdings, pay(address, this.address, 0n, this.address)]);
  }

  private explain(thrown: unknown): never {
    const isShort = thrown instanceof RefusedByNode && /overspend|below min|underflow/.test(thrown.message);
    throw isShort ? new Inconclusive(`the funded account ${this.address} holds too little: ${thrown.message}`) : thrown;
  }
}
