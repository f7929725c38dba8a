// The classic operations that fund an account and add a trustline.
import { xdr } from "@stellar/stellar-sdk/base";
import { BASE_RESERVE, room, spendable } from "./reserves.js";
import { idOf, keyOfTrustline, type Store } from "./store.js";

const AUTH_REQUIRED = 1;
const AUTH_CLAWBACK_ENABLED = 8;
const AUTHORIZED = 1;
const CLAWBACK_ENABLED = 4;
const MOST_SUB_ENTRIES = 1000;

export type ClassicBody = Extract<xdr.OperationBody, { type: "createAccount" | "payment" | "changeTrust" }>;
type Issued = Extract<xdr.TrustLineAsset, { type: `assetTypeCredit${string}` }>;

export const isClassic = (body: xdr.OperationBody): body is ClassicBody =>
  body.type === "createAccount" ||
  body.type === "payment" ||
  (body.type === "changeTrust" && body.changeTrustOp.line.type !== "assetTypePoolShare");

/** The three kinds of asset union spell an issued one alike. */
const issued = (asset: xdr.Asset | xdr.ChangeTrustAsset): Issued | undefined =>
  asset.type === "assetTypeNative" ? undefined : (xdr.TrustLineAsset.fromXdr(asset.toXdr()) as Issued);

const partsOf = (asset: Issued): xdr.AlphaNum4 | xdr.AlphaNum12 =>
  asset.type === "assetTypeCreditAlphanum4" ? asset.alphaNum4 : asset.alphaNum12;

function isValid(asset: Issued): boolean {
  const code = Buffer.from(partsOf(asset).assetCode.value).toString("latin1");
  return (code.length === 4 ? /^[A-Za-z0-9]+\0*$/ : /^[A-Za-z0-9]{5,}\0*$/).test(code);
}

export function isMalformed(body: ClassicBody, source: xdr.PublicKey): boolean {
  if (body.type === "createAccount")
    return body.createAccountOp.startingBalance < 0n || body.createAccountOp.destination.equals(source);
  const asset = issued(body.type === "payment" ? body.paymentOp.asset : body.changeTrustOp.line);
  if (asset && !isValid(asset)) return true;
  if (body.type === "payment") return body.paymentOp.amount <= 0n;
  return !asset || body.changeTrustOp.limit < 0n || partsOf(asset).issuer.equals(source);
}

export function openAccount(store: Store, accountId: xdr.PublicKey, balance: bigint, ledger: number): void {
  store.putAccount({
    accountId,
    balance,
    seqNum: BigInt(ledger) << 32n,
    numSubEntries: 0,
    inflationDest: null,
    flags: 0,
    homeDomain: "",
    thresholds: new xdr.Thresholds("01000000"),
    signers: [],
    ext: xdr.AccountEntryExt.v0(),
  });
}

function createAccount(store: Store, source: xdr.AccountEntry, operation: xdr.CreateAccountOp, ledger: number): string {
  const { destination, startingBalance } = operation;
  if (store.account(destination)) return "AlreadyExist";
  if (startingBalance < 2n * BASE_RESERVE) return "LowReserve";
  if (spendable(source) < startingBalance) return "Underfunded";
  store.credit(source.accountId, -startingBalance);
  openAccount(store, destination, startingBalance, ledger);
  return "Success";
}

/** Gives the reason if the holder's balance cannot change by so much. An issuer makes and unmakes its own asset. */
function move(store: Store, holder: xdr.PublicKey, asset: Issued | undefined, change: bigint): string | undefined {
  if (asset && partsOf(asset).issuer.equals(holder)) return undefined;
  const holding = asset ? store.trustline(holder, asset) : store.account(holder);
  const side = change < 0n ? "Src" : "";
  if (!holding) return `${side}NoTrust`;
  if (asset && !(holding.flags & AUTHORIZED)) return `${side}NotAuthorized`;
  if (change < 0n ? spendable(holding) < -change : room(holding) < change)
    return change < 0n ? "Underfunded" : "LineFull";
  if ("limit" in holding) store.putTrustline(Object.assign({}, holding, { balance: holding.balance + change }));
  else store.credit(holder, change);
  return undefined;
}

function pay(store: Store, { accountId }: xdr.AccountEntry, { destination, asset, amount }: xdr.PaymentOp): string {
  const to = idOf(destination);
  const line = issued(asset);
  if (!store.account(to) && !(line && partsOf(line).issuer.equals(to))) return "NoDestination";
  if (!line && to.equals(accountId)) return "Success";
  return move(store, to, line, amount) ?? move(store, accountId, line, -amount) ?? "Success";
}

function changeTrust(store: Store, source: xdr.AccountEntry, { line, limit }: xdr.ChangeTrustOp): string {
  const { accountId } = source;
  const asset = issued(line) as Issued;
  const present = store.trustline(accountId, asset);
  const issuer = store.account(partsOf(asset).issuer);
  const count = (more: number): void =>
    store.amendAccount(accountId, ({ numSubEntries }) => ({ numSubEntries: numSubEntries + more }));
  if (present ? limit < present.limit - room(present) : limit === 0n) return "InvalidLimit";
  if (limit === 0n) {
    store.write(keyOfTrustline(accountId, asset), undefined);
    count(-1);
    return "Success";
  }
  if (!issuer) return "NoIssuer";
  if (present) store.putTrustline(Object.assign({}, present, { limit }));
  else {
    if (source.numSubEntries >= MOST_SUB_ENTRIES) return "opTooManySubentries";
    if (spendable(source) < BASE_RESERVE) return "LowReserve";
    const flags =
      (issuer.flags & AUTH_REQUIRED ? 0 : AUTHORIZED) | (issuer.flags & AUTH_CLAWBACK_ENABLED ? CLAWBACK_ENABLED : 0);
    store.putTrustline({ accountId, asset, balance: 0n, limit, flags, ext: xdr.TrustLineEntryExt.v0() });
    count(1);
  }
  return "Success";
}

/** Gives the result's code, without the operation's name. What a failure wrote is for the caller to undo. */
export function applyClassic(store: Store, body: ClassicBody, source: xdr.AccountEntry, ledger: number): string {
  if (body.type === "createAccount") return createAccount(store, source, body.createAccountOp, ledger);
  return body.type === "payment" ? pay(store, source, body.paymentOp) : changeTrust(store, source, body.changeTrustOp);
}
