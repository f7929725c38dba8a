// What the home-made facilitator requires of a payment before it simulates it.
import { Address, inspectAuthEntry, Networks, scValToNative, Transaction, type xdr } from "@stellar/stellar-sdk";
import type { Fault } from "./faults.js";
import { need, type Request as AnyRequest } from "./http.js";

export const NETWORK = "stellar:testnet";

export type Request = AnyRequest<{ transaction: string }>;

export interface Transfer {
  readonly asset: string;
  readonly from: string;
  readonly to: string;
  readonly amount: bigint;
  readonly isApproval: boolean;
  readonly func: xdr.HostFunction;
  readonly auth: xdr.SorobanAuthorizationEntry[];
  readonly clientsFee: string;
}

export function transferIn(request: Request, self: string, ledger: number, fault: Fault | undefined): Transfer {
  const { x402Version, accepted, payload } = request.paymentPayload;
  const { scheme, network } = request.paymentRequirements;
  const required = fault === "trusts_accepted" ? accepted : request.paymentRequirements;
  need(x402Version === 2 || fault === "any_version", "wrong_version");
  need(scheme === "exact" && accepted.scheme === "exact", "wrong_scheme");
  need(network === accepted.network && (network === NETWORK || fault === "any_network"), "wrong_network");

  const { operations, source, fee: clientsFee } = new Transaction(payload.transaction, Networks.TESTNET);
  const [operation] = operations;
  need(operations.length === 1 || fault === "first_operation", "extra_operation");
  need(
    operation?.type === "invokeHostFunction" && operation.func.type === "hostFunctionTypeInvokeContract",
    "no_invocation",
  );
  need(![source, operation.source].includes(self) || fault === "own_source", "own_source");

  const { contractAddress, functionName, args } = operation.func.invokeContract;
  const isApproval = fault === "takes_approvals" && functionName.toString() === "approve";
  need(isApproval || (functionName.toString() === "transfer" && args.length === 3), "no_transfer");
  const [from, to, amount] = args.map(scValToNative) as [string, string, bigint];
  const asset = Address.fromScAddress(contractAddress).toString();
  need(asset === required.asset, "wrong_asset");
  need(to === required.payTo || fault === "any_recipient", "wrong_recipient");
  need(amount === BigInt(required.amount) || fault === "any_amount", "wrong_amount");

  const { func, auth = [] } = operation;
  for (const entry of auth) {
    const { address, signed, signatureExpirationLedger: expiry } = inspectAuthEntry(entry);
    if (fault === "source_credentials" ? !address : fault === "own_entry" && address === self) continue;
    const isV2 = entry.credentials.type === "sorobanCredentialsAddressV2";
    if (isV2 && (fault === "skips_v2" || (fault === "skips_further_v2" && entry !== auth[0]))) continue;
    need(!isV2 || fault !== "refuses_v2", "wrong_credentials");
    need(
      entry.credentials.type !== "sorobanCredentialsAddressWithDelegates" || fault === "takes_delegates",
      "wrong_credentials",
    );
    need(address === from && from !== self && signed, "wrong_signer");
    need(entry.rootInvocation.subInvocations.length === 0 || fault === "sub_invocations", "sub_invocation");
    need(Number(expiry) <= ledger + Math.ceil(required.maxTimeoutSeconds / 5) || fault === "any_expiry", "late_expiry");
  }
  return { asset, from, to, amount, isApproval, func, auth, clientsFee };
}
