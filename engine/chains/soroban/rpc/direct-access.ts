// What the program that started the server can do to its ledger. None of it can be reached over HTTP.
import { Asset, Keypair, StrKey, xdr } from "@stellar/stellar-sdk/base";
import * as z from "zod";
import { validate } from "../../../core/validate.js";
import { openAccount } from "./classic.js";
import type { LocalNetwork } from "./local-network.js";
import type { DirectAccess } from "./options.js";
import { strkeyOf } from "./store.js";

const OPENING_STROOPS = 100_000_000n;
const MOST = 2n ** 63n - 1n;
const AUTHORIZED = 1;

const account = z
  .string()
  .refine((it) => StrKey.isValidEd25519PublicKey(it), "expected an address that starts with G")
  .transform((it) => Keypair.fromPublicKey(it).xdrAccountId());
const issuedAsset = z
  .string()
  .refine(
    (it) => /^[A-Za-z0-9]{1,12}:\w{56}$/.test(it) && account.safeParse(it.slice(-56)).success,
    "expected CODE:ISSUER",
  )
  .transform((it) => ({
    issuer: account.parse(it.slice(-56)),
    line: xdr.TrustLineAsset.fromXdr(new Asset(it.slice(0, -57), it.slice(-56)).toXdrObject().toXdr()),
  }));

export function directAccessTo({ store, chain, history }: LocalNetwork): DirectAccess {
  const open = (id: xdr.PublicKey): void => {
    if (!store.account(id)) openAccount(store, id, OPENING_STROOPS, chain.now.ledger);
  };
  return {
    balance(address, asset) {
      const id = validate(account, address, "balance");
      return (
        asset === undefined ? store.account(id) : store.trustline(id, validate(issuedAsset, asset, "balance").line)
      )?.balance;
    },
    setBalance(address, stroops, name) {
      const accountId = validate(account, address, "setBalance");
      const balance = validate(z.bigint().min(0n).max(MOST), stroops, "setBalance");
      const { issuer, line: asset } = validate(issuedAsset.optional(), name, "setBalance") ?? {};
      open(accountId);
      if (issuer && asset) {
        const present = store.trustline(accountId, asset);
        const fresh = { accountId, asset, limit: MOST, flags: AUTHORIZED, ext: xdr.TrustLineEntryExt.v0() };
        open(issuer);
        store.putTrustline(Object.assign(fresh, present, { balance }));
        if (!present) store.amendAccount(accountId, ({ numSubEntries }) => ({ numSubEntries: numSubEntries + 1 }));
      } else store.amendAccount(accountId, () => ({ balance }));
      store.takeChanges();
    },
    setSigner(address, signer) {
      const id = validate(account, address, "setSigner");
      const { ed25519 } = validate(account, signer, "setSigner");
      open(id);
      const isOwn = address === signer;
      const signers = isOwn ? [] : [new xdr.Signer({ key: xdr.SignerKey.signerKeyTypeEd25519(ed25519), weight: 1 })];
      store.amendAccount(id, (before) => ({
        signers,
        thresholds: new xdr.Thresholds(isOwn ? "01000000" : "00000000"),
        numSubEntries: before.numSubEntries - before.signers.length + signers.length,
      }));
      store.takeChanges();
    },
    transactions: (after = 0) =>
      history.transactions
        .filter(({ at }) => at.ledger > after)
        .map(({ hash, at, envelope, verdict, result }) => ({
          hash,
          innerHash: envelope.inner.hash.toString("hex"),
          ledger: at.ledger,
          failure: verdict.reason,
          feePayer: strkeyOf(envelope.payer),
          feeBid: envelope.fee,
          feeCharged: result.feeCharged,
          envelope: envelope.xdr.toXdr(),
        })),
  };
}
