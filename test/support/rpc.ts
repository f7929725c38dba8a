// Servers on loopback: Squall's own, and a go-between that can misbehave.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { TestContext } from "node:test";
import { Account, Keypair, rpc, TransactionBuilder, type xdr } from "@stellar/stellar-sdk";
import { type RpcOptions, serveRpc } from "../../dist/lib/index.js";

export async function post(url: string, body: string, headers = {}) {
  const response = await fetch(url, { method: "POST", body, headers });
  return { status: response.status, headers: response.headers, body: await response.json() };
}

export async function network(t: TestContext, options: RpcOptions = {}) {
  const served = await serveRpc({ tick: "never", ...options });
  t.after(() => served.close());
  const server = new rpc.Server(served.url, { allowHttp: true });
  const networkPassphrase = served.passphrase;
  const ask = async (method: string, params?: unknown) =>
    (await post(served.url, JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }))).body;
  async function funded() {
    const key = Keypair.random();
    await server.fundAddress(key.publicKey());
    return key;
  }
  async function draft(source: Keypair, operations: xdr.Operation | xdr.Operation[], more: object = {}) {
    const account = await server.getAccount(source.publicKey()).catch(() => new Account(source.publicKey(), "1"));
    const builder = new TransactionBuilder(account, {
      fee: "100",
      networkPassphrase,
      timebounds: { minTime: 0, maxTime: 0 },
      ...more,
    });
    for (const operation of [operations].flat()) builder.addOperation(operation);
    return builder.build();
  }
  /** Gives the result's code, or its operations' codes. */
  async function send(transaction: Parameters<rpc.Server["sendTransaction"]>[0], ...keys: Keypair[]) {
    transaction.sign(...keys);
    const sent = await server.sendTransaction(transaction);
    const found = sent.status === "ERROR" ? undefined : await server.getTransaction(sent.hash);
    assert.notEqual(found?.status, "NOT_FOUND");
    const result = ((found as any)?.resultXdr ?? sent.errorResult).toJson();
    const words = JSON.stringify(result.result).match(/"[a-z_]+"/g) ?? [];
    const code = words
      .map((it) => it.slice(1, -1))
      .filter((it) => !/^(op_inner|result|fee_charged|transaction_hash|ext)$/.test(it));
    return {
      status: found?.status ?? sent.status,
      code: code.join(" "),
      fee: BigInt(result.fee_charged),
      found: found as any,
    };
  }
  return { served, server, networkPassphrase, ask, funded, draft, send };
}

type Meddle = (request: any, response: ServerResponse, forward: () => Promise<any>) => unknown;

/** `meddle` returns the body to send, or nothing if it has dealt with the response. */
export async function goBetween(t: TestContext, target: string, meddle: Meddle = (_, __, forward) => forward()) {
  const requests: any[] = [];
  const server = createServer((incoming, response) => {
    void text(incoming).then(async (body) => {
      requests.push({ ...JSON.parse(body), at: performance.now(), headers: incoming.headers });
      const answer = await meddle(requests.at(-1), response, async () => (await post(target, body)).body);
      if (answer !== undefined) response.setHeader("content-type", "application/json").end(JSON.stringify(answer));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}
