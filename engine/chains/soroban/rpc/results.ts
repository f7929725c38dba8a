// A transaction's outcome as the network's XDR.
import { xdr } from "@stellar/stellar-sdk/base";
import type { Envelope } from "./envelope.js";

export type TxCode = Exclude<xdr.InnerTransactionResultResult["type"], "txSuccess" | "txFailed">;

export interface TransactionVerdict {
  /** With an operation's results, or with none. */
  readonly code: TxCode | "txSuccess" | "txFailed";
  readonly operations?: xdr.OperationResult[];
  /** Whether it is about a fee bump, and not the transaction inside. */
  readonly isOfBump?: boolean;
  /** In words, which the network does not give. */
  readonly reason?: string;
}

const snake = (name: string): string => name.replace(/(?<!^)[A-Z]/g, "_$&").toLowerCase();

/** @param code Such as "Underfunded", or one that is not an operation's own, such as "opBadAuth". */
export function operationResult({ type }: xdr.OperationBody, code: string, success?: Buffer): xdr.OperationResult {
  if (code.startsWith("op")) return xdr.OperationResult.fromJson(snake(code));
  const isInvoked = type === "invokeHostFunction" && code === "Success";
  const result = isInvoked ? { success: (success ?? Buffer.alloc(32)).toString("hex") } : snake(code);
  return xdr.OperationResult.fromJson({ op_inner: { [snake(type)]: result } });
}

export function transactionResult(
  envelope: Envelope,
  verdict: TransactionVerdict,
  feeCharged: bigint,
): xdr.TransactionResult {
  const { code, operations = [], isOfBump } = verdict;
  const own =
    code === "txSuccess" || code === "txFailed" ? { [snake(code)]: operations.map((it) => it.toJson()) } : snake(code);
  const inner = {
    transaction_hash: envelope.inner.hash.toString("hex"),
    result: { fee_charged: "0", result: own, ext: "v0" },
  };
  const wrapped = { [code === "txSuccess" ? "tx_fee_bump_inner_success" : "tx_fee_bump_inner_failed"]: inner };
  const result = envelope.bump && !isOfBump ? wrapped : own;
  return xdr.TransactionResult.fromJson({ fee_charged: String(feeCharged), result, ext: "v0" });
}

export function diagnosticOf(reason: string): xdr.DiagnosticEvent {
  const body = new xdr.ContractEventV0({ topics: [xdr.ScVal.scvSymbol("error")], data: xdr.ScVal.scvString(reason) });
  const event = new xdr.ContractEvent({
    ext: xdr.ExtensionPoint.v0(),
    contractId: null,
    type: xdr.ContractEventType.diagnostic,
    body: xdr.ContractEventBody.v0(body),
  });
  return new xdr.DiagnosticEvent({ inSuccessfulContractCall: false, event });
}
