// Gives an address 10,000 XLM, by a transaction like any other.
import {
  Account,
  Address,
  Asset,
  Keypair,
  nativeToScVal,
  Operation,
  StrKey,
  TransactionBuilder,
  xdr,
} from "@stellar/stellar-sdk/base";
import { seedOf } from "../keys.js";
import { openAccount } from "./classic.js";
import type { Envelope } from "./envelope.js";
import type { LocalNetwork } from "./local-network.js";
import { BASE_FEE } from "./reserves.js";
import { transactionResult } from "./results.js";
import { preflight } from "./simulate.js";

const GIFT_XLM = "10000";
const GIFT_STROOPS = 100_000_000_000n;
const KEY = Keypair.fromRawEd25519Seed(seedOf("set-up", "friendbot"));

export interface Reply {
  readonly status: number;
  readonly body: object;
}

const problem = (detail: string, extras?: object): Reply => ({
  status: 400,
  body: { title: "Bad Request", status: 400, detail, extras },
});

export class Friendbot {
  constructor(private readonly network: LocalNetwork) {
    openAccount(network.store, KEY.xdrAccountId(), 2n ** 61n, network.chain.now.ledger);
    network.store.takeChanges();
  }

  fund(address: string): Reply {
    const isAccount = StrKey.isValidEd25519PublicKey(address);
    if (!isAccount && !StrKey.isValidContract(address))
      return problem("addr must be an address that starts with G or C", { invalid_field: "addr" });
    const account = isAccount ? this.network.store.account(Keypair.fromPublicKey(address).xdrAccountId()) : undefined;
    if (account && account.balance >= GIFT_STROOPS)
      return problem("createAccountAlreadyExist: account already funded to starting balance");
    const envelope = account
      ? this.signed(Operation.payment({ destination: address, asset: Asset.native(), amount: GIFT_XLM }))
      : isAccount
        ? this.signed(Operation.createAccount({ destination: address, startingBalance: GIFT_XLM }))
        : this.transferTo(address);
    if (typeof envelope === "string") return problem(envelope);
    const submission = this.network.submit(envelope);
    if (submission.status === "ERROR") {
      const result_xdr = transactionResult(envelope, submission.verdict, 0n).toXdr("base64");
      return problem(submission.verdict.reason ?? "", { result_xdr });
    }
    const { hash, at, verdict, result, meta } = submission.included;
    if (verdict.reason !== undefined) return problem(verdict.reason);
    const encoded = {
      envelope_xdr: envelope.xdr.toXdr("base64"),
      result_xdr: result.toXdr("base64"),
      result_meta_xdr: xdr.TransactionMeta.v4(meta).toXdr("base64"),
    };
    return { status: 200, body: { successful: true, hash, ledger: at.ledger, ...encoded } };
  }

  /** Or why it cannot be made. */
  private transferTo(to: string): Envelope | string {
    const args = [
      ...[KEY.publicKey(), to].map((it) => new Address(it).toScVal()),
      nativeToScVal(GIFT_STROOPS, { type: "i128" }),
    ];
    const call = { contract: Asset.native().contractId(this.network.rules.passphrase), function: "transfer", args };
    const wishes = { authMode: "", addressV2: false, instructionLeeway: 0 };
    const {
      error = "",
      result,
      transactionData,
    } = preflight(this.signed(Operation.invokeContractFunction(call)), wishes, this.network);
    if (!result) return error;
    const auth = result.auth.map((it) => xdr.SorobanAuthorizationEntry.fromXdr(it, "base64"));
    return this.signed(Operation.invokeContractFunction({ ...call, auth }), transactionData);
  }

  private signed(operation: xdr.Operation, sorobanData?: string): Envelope {
    const { store, rules } = this.network;
    const source = new Account(KEY.publicKey(), String(store.account(KEY.xdrAccountId())?.seqNum));
    const builder = new TransactionBuilder(source, {
      fee: String(BASE_FEE),
      networkPassphrase: rules.passphrase,
      sorobanData,
    });
    const transaction = builder.addOperation(operation).setTimeout(0).build();
    transaction.sign(KEY);
    return this.network.open(transaction.toEnvelope());
  }
}
