// A payment's transaction, put together by hand so that any part of it can be wrong.
import { randomBytes } from "node:crypto";
import { Address, authorizeEntry, Keypair, nativeToScVal, StrKey, xdr } from "@stellar/stellar-sdk/base";

const INCLUSION_FEE = 100n;
/** The source that x402's own client gives, as the facilitator is to put in its own. */
const NOBODY = StrKey.encodeEd25519PublicKey(Buffer.alloc(32));

export const addressValue = (address: string): xdr.ScVal => new Address(address).toScVal();
export const amountValue = (amount: bigint): xdr.ScVal => nativeToScVal(amount, { type: "i128" });

export const callOf = (contract: string, functionName: string, args: xdr.ScVal[]): xdr.InvokeContractArgs =>
  new xdr.InvokeContractArgs({ contractAddress: new Address(contract).toScAddress(), functionName, args });

export const transferOf = (asset: string, from: string, to: string, amount: bigint): xdr.InvokeContractArgs =>
  callOf(asset, "transfer", [addressValue(from), addressValue(to), amountValue(amount)]);

const invocationOf = (
  call: xdr.InvokeContractArgs,
  beneath: readonly xdr.InvokeContractArgs[],
): xdr.SorobanAuthorizedInvocation =>
  new xdr.SorobanAuthorizedInvocation({
    function: xdr.SorobanAuthorizedFunction.sorobanAuthorizedFunctionTypeContractFn(call),
    subInvocations: beneath.map((it) => invocationOf(it, [])),
  });

/** The scheme allows the first two. They have the same fields, and the signature of the second covers the address too. */
export type CredentialType = "address" | "address_v2" | "address_with_delegates";

const CREDENTIALS: Record<CredentialType, (fields: xdr.SorobanAddressCredentials) => xdr.SorobanCredentials> = {
  address: (fields) => xdr.SorobanCredentials.sorobanCredentialsAddress(fields),
  address_v2: (fields) => xdr.SorobanCredentials.sorobanCredentialsAddressV2(fields),
  address_with_delegates: (addressCredentials) =>
    xdr.SorobanCredentials.sorobanCredentialsAddressWithDelegates(
      new xdr.SorobanAddressCredentialsWithDelegates({ addressCredentials, delegates: [] }),
    ),
};

export interface PaymentEntryTerms {
  /** The default is "address". */
  readonly type?: CredentialType;
  readonly call: xdr.InvokeContractArgs;
  readonly beneath?: readonly xdr.InvokeContractArgs[];
  /** Undefined stands for whoever sends the transaction. */
  readonly address: string | undefined;
  /** Without one it is left unsigned. */
  readonly key: Keypair | undefined;
  readonly passphrase: string;
  readonly expiry: number;
}

export async function entryOf(terms: PaymentEntryTerms): Promise<xdr.SorobanAuthorizationEntry> {
  const { type = "address", call, beneath = [], address, key, passphrase, expiry } = terms;
  const credentials =
    address === undefined
      ? xdr.SorobanCredentials.sorobanCredentialsSourceAccount()
      : CREDENTIALS[type](
          new xdr.SorobanAddressCredentials({
            address: new Address(address).toScAddress(),
            nonce: randomBytes(8).readBigInt64BE(),
            signatureExpirationLedger: expiry,
            signature: xdr.ScVal.scvVoid(),
          }),
        );
  const entry = new xdr.SorobanAuthorizationEntry({ credentials, rootInvocation: invocationOf(call, beneath) });
  return key ? authorizeEntry(entry, key, expiry, passphrase) : entry;
}

const muxed = (address: string): xdr.MuxedAccount => Keypair.fromPublicKey(address).xdrMuxedAccount();

export const invoking = (
  call: xdr.InvokeContractArgs,
  auth: xdr.SorobanAuthorizationEntry[],
  source?: string,
): xdr.Operation =>
  new xdr.Operation({
    sourceAccount: source === undefined ? null : muxed(source),
    body: xdr.OperationBody.invokeHostFunction(
      new xdr.InvokeHostFunctionOp({ hostFunction: xdr.HostFunction.hostFunctionTypeInvokeContract(call), auth }),
    ),
  });

export interface EnvelopeTerms {
  readonly operations: xdr.Operation[];
  readonly source?: string;
  readonly data?: xdr.SorobanTransactionData;
  readonly fee?: bigint;
}

export function envelopeOf({ operations, source = NOBODY, data, fee }: EnvelopeTerms): xdr.TransactionEnvelope {
  const tx = new xdr.Transaction({
    sourceAccount: muxed(source),
    fee: Number(fee ?? INCLUSION_FEE + (data?.resourceFee ?? 0n)),
    seqNum: 1n,
    cond: xdr.Preconditions.precondTime(new xdr.TimeBounds({ minTime: 0n, maxTime: 0n })),
    memo: xdr.Memo.memoNone(),
    operations,
    ext: data ? xdr.TransactionExt.sorobanData(data) : xdr.TransactionExt.v0(),
  });
  return xdr.TransactionEnvelope.envelopeTypeTx(new xdr.TransactionV1Envelope({ tx, signatures: [] }));
}
