// sendTransaction and getTransaction.
import { xdr } from "@stellar/stellar-sdk/base";
import * as z from "zod";
import { isClassic } from "./classic.js";
import { isSoroban } from "./envelope.js";
import { diagnosticOf, transactionResult } from "./results.js";
import { leastInclusionFee } from "./validate.js";
import { encoded, ifValid, invalidParams, method, rangeOf, xdrFormat } from "./wire.js";

const HASH_DIGITS = 64;
const SUPPORTED = "invokeHostFunction, extendFootprintTtl, restoreFootprint, createAccount, payment and changeTrust";

export const sendTransaction = method(
  { transaction: z.string(), xdrFormat },
  ({ transaction, xdrFormat: format }, network) => {
    const given = ifValid(() => xdr.TransactionEnvelope.fromXdr(transaction, "base64"));
    if (!given) throw invalidParams("invalid_xdr");
    const envelope = network.open(given);
    const { latest } = network.history;
    const { type } = envelope.tx.operations.find(({ body }) => !isSoroban(body) && !isClassic(body))?.body ?? {};
    const refused = type === "changeTrust" ? "changeTrust of a pool's shares" : type;
    if (refused) throw invalidParams(`squall rpc does not run the operation ${refused}. It runs ${SUPPORTED}.`);
    const submission = network.submit(envelope);
    // Nothing is charged. As on the network, the result gives the fee that would do.
    const failure = submission.status === "ERROR" && {
      errorResultXdr: transactionResult(
        envelope,
        submission.verdict,
        leastInclusionFee(envelope) + (envelope.sorobanData?.resourceFee ?? 0n),
      ),
      diagnosticEventsXdr: [diagnosticOf(submission.verdict.reason ?? "")],
    };
    return {
      status: submission.status,
      hash: submission.hash,
      // Those from before its own ledger, from which a client will look for its events.
      latestLedger: latest.ledger,
      latestLedgerCloseTime: String(latest.timestamp),
      ...(failure && encoded(format, failure)),
    };
  },
);

export const getTransaction = method({ hash: z.string(), xdrFormat }, ({ hash, xdrFormat: format }, { history }) => {
  if (hash.length !== HASH_DIGITS) throw invalidParams(`unexpected hash length (${hash.length})`);
  if (!/^[\da-f]+$/i.test(hash)) throw invalidParams("incorrect hash: it is not hexadecimal");
  const included = history.find(hash.toLowerCase());
  if (!included) return { ...rangeOf(history), status: "NOT_FOUND", txHash: hash };
  const { envelope, verdict, result, meta, at } = included;
  return {
    ...rangeOf(history),
    status: verdict.code === "txSuccess" ? "SUCCESS" : "FAILED",
    txHash: hash,
    applicationOrder: 1,
    feeBump: envelope.bump !== undefined,
    ...encoded(format, {
      envelopeXdr: envelope.xdr,
      resultXdr: result,
      resultMetaXdr: xdr.TransactionMeta.v4(meta),
      diagnosticEventsXdr: meta.diagnosticEvents,
    }),
    events: encoded(format, {
      transactionEventsXdr: [],
      contractEventsXdr: meta.operations.map(({ events }) => events),
    }),
    ledger: at.ledger,
    createdAt: String(at.timestamp),
  };
});
