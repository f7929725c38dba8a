// What one transaction does to accounts and assets.
import type { Transaction } from "algosdk";
import { need, Unmodelled } from "./refusals.js";
import { NO_ACCOUNT, type State } from "./state.js";

/** What only the ledger can say of a transaction. */
export interface Effects {
  readonly closingAmount?: bigint;
  readonly assetClosingAmount?: bigint;
  /** Of the asset that it created. */
  readonly assetIndex?: bigint;
}

type Fields<Kind extends keyof Transaction> = NonNullable<Transaction[Kind]>;

function debit(state: State, address: string, amount: bigint): void {
  const { microAlgos } = state.account(address);
  need(microAlgos >= amount, `overspend (account ${address}, balance ${microAlgos}, tried to spend ${amount})`);
  state.update(address, { microAlgos: microAlgos - amount });
}

function moveAlgos(state: State, from: string, to: string, amount: bigint): void {
  debit(state, from, amount);
  state.update(to, { microAlgos: state.account(to).microAlgos + amount });
}

function pay(state: State, sender: string, { receiver, amount, closeRemainderTo }: Fields<"payment">): Effects {
  moveAlgos(state, sender, receiver.toString(), amount);
  if (!closeRemainderTo) return {};
  const { microAlgos, holdings } = state.account(sender);
  moveAlgos(state, sender, closeRemainderTo.toString(), microAlgos);
  need(holdings.size === 0, `cannot close: ${holdings.size} outstanding assets`);
  state.accounts.set(sender, NO_ACCOUNT);
  return { closingAmount: microAlgos };
}

/** Anyone may send anyone nothing, of any asset. */
function moveAsset(state: State, asset: bigint, from: string, to: string, amount: bigint): void {
  if (amount === 0n) return;
  const had = state.account(from).holdings.get(asset);
  need(had !== undefined, `asset ${asset} missing from ${from}`);
  need(had >= amount, `underflow on subtracting ${amount} from sender amount ${had}`);
  state.setHolding(from, asset, had - amount);
  const held = state.account(to).holdings.get(asset);
  need(held !== undefined, `receiver error: must optin, asset ${asset} missing from ${to}`);
  state.setHolding(to, asset, held + amount);
}

function transfer(state: State, sender: string, fields: Fields<"assetTransfer">): Effects {
  const { assetIndex: asset, amount, closeRemainderTo } = fields;
  if (fields.assetSender) throw new Unmodelled("clawbacks");
  const receiver = fields.receiver.toString();
  if (amount === 0n && receiver === sender && !state.account(sender).holdings.has(asset)) {
    need(state.asset(asset), `asset ${asset} does not exist or has been deleted`);
    state.setHolding(sender, asset, 0n);
  }
  moveAsset(state, asset, sender, receiver, amount);
  if (!closeRemainderTo) return {};
  need(state.asset(asset)?.creator !== sender, "cannot close asset ID in allocating account");
  const rest = state.account(sender).holdings.get(asset);
  need(rest !== undefined, `asset ${asset} not present in account ${sender}`);
  moveAsset(state, asset, sender, closeRemainderTo.toString(), rest);
  need(state.account(sender).holdings.get(asset) === 0n, `asset ${asset} not zero (${rest}) after closing`);
  state.setHolding(sender, asset, undefined);
  return { assetClosingAmount: rest };
}

function create(state: State, creator: string, fields: Fields<"assetConfig">): Effects {
  const { total, decimals, manager, assetName: name, unitName } = fields;
  if (fields.defaultFrozen) throw new Unmodelled("frozen assets");
  const assetIndex = state.transactionCount + 1n;
  state.assets.set(assetIndex, { creator, total, decimals, manager: manager?.toString(), name, unitName });
  state.setHolding(creator, assetIndex, total);
  return { assetIndex };
}

/** One that names an asset and gives no parameter destroys it. */
function destroy(state: State, sender: string, { assetIndex: id, ...parameters }: Fields<"assetConfig">): Effects {
  if (Object.values(parameters).some(Boolean)) throw new Unmodelled("changes to an asset's roles");
  const asset = state.asset(id);
  need(asset, `asset ${id} does not exist or has been deleted`);
  need(asset.manager === sender, `this transaction should be issued by the manager. It is issued by ${sender}`);
  const held = state.account(asset.creator).holdings.get(id);
  need(held === asset.total, `cannot destroy asset: creator is holding only ${held ?? 0n}/${asset.total}`);
  state.assets.set(id, undefined);
  state.setHolding(asset.creator, id, undefined);
  return {};
}

const UNMODELLED: Readonly<Record<string, string>> = {
  appl: "applications",
  afrz: "frozen assets",
  keyreg: "participation keys",
};

export function applyTransaction(state: State, transaction: Transaction): Effects {
  const { type, fee, rekeyTo, payment, assetTransfer, assetConfig, keyreg } = transaction;
  const sender = transaction.sender.toString();
  debit(state, sender, fee);
  if (rekeyTo) state.update(sender, { signer: rekeyTo.equals(transaction.sender) ? undefined : rekeyTo.toString() });
  if (payment) return pay(state, sender, payment);
  if (assetTransfer) return transfer(state, sender, assetTransfer);
  if (assetConfig) return (assetConfig.assetIndex === 0n ? create : destroy)(state, sender, assetConfig);
  // With no keys it takes the account offline, which every account here is.
  if (keyreg && !Object.values(keyreg).some(Boolean)) return {};
  throw new Unmodelled(UNMODELLED[type] ?? `transactions of the type ${type}`);
}
