// Requests to the RPC server, over HTTP on loopback. None of the seeds changes the ledger, so each can be sent twice.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Account, Address, Contract, nativeToScVal, TransactionBuilder, xdr } from "@stellar/stellar-sdk";
import { ROOT } from "../../bench/figures.js";
import { serveRpc } from "../../engine/services/servers.js";
import { JSON_DELIMITERS, type MakeTarget, texts } from "../target.js";

interface Answer {
  readonly jsonrpc?: string;
  readonly result?: unknown;
  readonly error?: { readonly code: number; readonly message: string };
}

const INTERNAL_ERROR = -32_603;
const call = (method: string, params?: unknown): object => ({ jsonrpc: "2.0", id: 1, method, params });

/** Each simulation draws its own, as on a network. */
const withoutNonces = (key: string, value: unknown): unknown =>
  /^(transactionData|auth|stateChanges)(Json)?$/.test(key) ? "(has nonces)" : value;

export const target: MakeTarget = async (isPlanted) => {
  const server = await serveRpc({ from: join(ROOT, "examples/token/token.squall.ts"), suite: "token", tick: "never" });
  const { token = "", alice = "" } = server.addresses;
  const options = { fee: "100", networkPassphrase: server.passphrase, timebounds: { minTime: 0, maxTime: 0 } };
  const operation = new Contract(token).call("mint", new Address(alice).toScVal(), nativeToScVal(5n, { type: "i128" }));
  // It is not signed.
  const transaction = new TransactionBuilder(new Account(alice, "0"), options).addOperation(operation).build().toXdr();
  const filters = [
    { type: "contract", contractIds: [token], topics: [[xdr.ScVal.scvSymbol("mint").toXdr("base64"), "*", "**"]] },
  ];
  const requests = [
    call("getLedgerEntries", { keys: [new Contract(token).getFootprint().toXdr("base64")], xdrFormat: "json" }),
    call("simulateTransaction", { transaction, resourceConfig: { instructionLeeway: 1000 }, authMode: "record" }),
    call("sendTransaction", { transaction }),
    call("getTransaction", { hash: "ab".repeat(32) }),
    call("getEvents", { startLedger: server.now.ledger, filters, pagination: { limit: 10 } }),
    ["getHealth", "getNetwork", "getLatestLedger", "getFeeStats"].map((method) => call(method)),
  ];
  return {
    seeds: texts(...requests.map((it) => JSON.stringify(it))),
    delimiters: [...JSON_DELIMITERS, ...texts("A", "AAAA", "////", "=")],
    nested: (depth) =>
      Buffer.from(
        JSON.stringify(call("getEvents", { filters: 0 })).replace(":0", `:${"[".repeat(depth)}${"]".repeat(depth)}`),
      ),
    async evaluate(body) {
      const response = await fetch(server.url, { method: "POST", body: new Uint8Array(body) });
      const text = await response.text();
      // A request with no id is a notification, and gets no answer.
      if (response.status === 204) return { digest: text };
      const answers = [
        JSON.parse(isPlanted ? text.replace("-32602", String(INTERNAL_ERROR)) : text) as Answer | Answer[],
      ].flat();
      for (const { jsonrpc, result, error } of answers) {
        assert.ok(jsonrpc === "2.0" && (result === undefined) !== (error === undefined), "an answer is not JSON-RPC's");
        assert.ok(error?.code !== INTERNAL_ERROR, `the server itself failed: ${error?.message ?? ""}`);
      }
      const refusals = answers.flatMap(({ error }) => error?.message ?? []);
      return refusals.length > 0 ? { refusals } : { digest: JSON.stringify(answers, withoutNonces) };
    },
    close: () => server.close(),
  };
};
