import { randomBytes } from "node:crypto";
import { xdr } from "@stellar/stellar-sdk/base";
import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import type { PreflightOptions } from "../sandbox/addon.js";
import { type Envelope, isSoroban, sourceOf } from "./envelope.js";
import type { LocalNetwork } from "./local-network.js";
import { bytesOf, strkeyOf } from "./store.js";
import { encoded, ifValid, type XdrFormat, method, xdrFormat } from "./wire.js";

/** As sandbox/src/transaction/preflight.rs writes it. */
interface Preflight {
  readonly error?: string;
  readonly transactionData?: string;
  readonly events?: readonly string[];
  readonly result?: { readonly xdr: string; readonly auth: readonly string[] };
  readonly changes?: readonly { readonly key: string; readonly before: string | null; readonly after: string | null }[];
}

interface SimulationOptions extends Pick<PreflightOptions, "addressV2" | "instructionLeeway"> {
  readonly authMode: string;
}

const AUTH_MODES = ["enforce", "record", "record_allow_nonroot"] as const;

export function preflight(
  envelope: Envelope,
  { authMode: asked, ...wishes }: SimulationOptions,
  { chain }: LocalNetwork,
): Preflight {
  const { operations, memo } = envelope.tx;
  const [operation] = operations;
  if (!operation || operations.length > 1) return { error: "Transaction contains more than one operation" };
  const { body } = operation;
  const invocation = body.type === "invokeHostFunction" ? body.invokeHostFunctionOp : undefined;
  if (memo.type !== "memoNone")
    return { error: "Transaction contains a memo. Soroban transactions do not support memos." };
  const hasEntries = Boolean(invocation?.auth.length);
  const authMode = AUTH_MODES.find((it) => it === (asked || (hasEntries ? "enforce" : "record")));
  if (!authMode) return { error: `optional 'authMode' must be one of ${AUTH_MODES.join(",")} when included` };
  if (!isSoroban(body)) return { error: `Transaction contains unsupported operation type: ${body.type}` };
  if (!invocation && asked) return { error: "cannot set authMode with non-InvokeHostFunction operations" };
  if (!invocation && !envelope.sorobanData)
    return { error: `To simulate ${body.type}, SorobanTransactionData must be provided` };
  if (hasEntries && authMode !== "enforce")
    return { error: `cannot set authMode to '${authMode}' with an auth footprint` };
  const footprint =
    envelope.sorobanData?.resources.footprint ?? new xdr.LedgerFootprint({ readOnly: [], readWrite: [] });
  const request = {
    operation: bytesOf(body),
    source: strkeyOf(sourceOf(envelope, operation)),
    footprint: bytesOf(footprint),
  };
  try {
    // The seed decides the nonces, and two simulations must not share one.
    return JSON.parse(chain.sandbox.preflight({ ...request, ...wishes, authMode, seed: randomBytes(32) })) as Preflight;
  } catch (error) {
    return { error: messageOf(error) };
  }
}

function describe({ error, transactionData, events, result, changes }: Preflight, format: XdrFormat): object {
  const data =
    transactionData === undefined ? undefined : xdr.SorobanTransactionData.fromXdr(transactionData, "base64");
  const entryOf = (base64: string | null): xdr.LedgerEntry | undefined =>
    base64 === null ? undefined : xdr.LedgerEntry.fromXdr(base64, "base64");
  const returned = result && {
    [format === "json" ? "returnValue" : "xdr"]: xdr.ScVal.fromXdr(result.xdr, "base64"),
    auth: result.auth.map((it) => xdr.SorobanAuthorizationEntry.fromXdr(it, "base64")),
  };
  const stateChanges = changes?.map(({ key, before, after }) => ({
    type: before === null ? "created" : after === null ? "deleted" : "updated",
    ...(format === "json" ? {} : { before, after }),
    ...encoded(format, {
      key: xdr.LedgerKey.fromXdr(key, "base64"),
      ...(format === "json" && { before: entryOf(before), after: entryOf(after) }),
    }),
  }));
  return {
    error,
    ...encoded(format, {
      transactionData: data,
      events: events?.map((it) => xdr.DiagnosticEvent.fromXdr(it, "base64")),
    }),
    minResourceFee: data && String(data.resourceFee),
    results: returned && [encoded(format, returned)],
    stateChanges: stateChanges?.length ? stateChanges : undefined,
  };
}

/** Whatever is wrong with the transaction is told in the result, and is no JSON-RPC error. */
export const simulateTransaction = method(
  {
    transaction: z.string(),
    resourceConfig: z.object({ instructionLeeway: z.uint32().default(0) }).default({ instructionLeeway: 0 }),
    authMode: z.string().default(""),
    useUpgradedAuth: z.boolean().default(false),
    xdrFormat,
  },
  ({ transaction, resourceConfig, authMode, useUpgradedAuth: addressV2, xdrFormat: format }, network) => {
    const envelope = ifValid(() => xdr.TransactionEnvelope.fromXdr(transaction, "base64"));
    const outcome = envelope
      ? preflight(network.open(envelope), { ...resourceConfig, authMode, addressV2 }, network)
      : { error: "Could not unmarshal transaction" };
    return { ...describe(outcome, format), latestLedger: network.history.latest.ledger };
  },
);
