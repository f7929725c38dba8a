import assert from "node:assert/strict";
import { test } from "node:test";
import { run } from "../../../engine/index.js";
import { idsThat, said } from "../../support/facilitators.js";
import { project } from "../../support/project.js";
import { sparePort } from "../../support/servers.js";

/** A chain of cheques, with its facilitator in the same process. It uses only what the package exports. */
const suiteOn = (port: number) => `import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { suite } from "squall-fuzz";
import { type PaymentAdapter, type PaymentChain, type PaymentRequest, withTermChanged, x402 } from "squall-fuzz/packs";

interface Cheque { payer: string; payTo: string; amount: string; asset: string }

function cheques(cashesAgain: boolean): PaymentChain {
  const held = new Map<string, bigint>();
  const cashed = new Set<string>();
  const network = "cheques:test";
  const adapter: PaymentAdapter = {
    network,
    strangeNetwork: "cheques:nowhere",
    async fund(balance) {
      const parties = { payer: "payer" + held.size, recipient: "recipient" + held.size };
      held.set(parties.payer, balance).set(parties.recipient, 0n);
      return parties;
    },
    async build(parties, amount, asset = "usual") {
      const terms = { payTo: parties.recipient, amount: String(amount), asset };
      const accepted = { ...terms, scheme: "exact", network, maxTimeoutSeconds: 60, extra: {} };
      const paymentPayload = { x402Version: 2, accepted, payload: { ...terms, payer: parties.payer } };
      return { parties, asset, amount, request: { x402Version: 2, paymentPayload, paymentRequirements: accepted } };
    },
    tamper: (payment, tampering) =>
      "term" in tampering ? withTermChanged(payment, tampering, { network: "cheques:nowhere", asset: "third", payTo: "stranger" }) : payment,
    confirm: async (id, { parties }) => (id === parties.payer && cashed.has(id) ? "succeeded" : "absent"),
    balances: async ({ parties }) => ({
      payer: held.get(parties.payer) ?? 0n,
      recipient: held.get(parties.recipient) ?? 0n,
      others: {},
      fees: 0n,
      highestBid: 0n,
      failedTransactions: 0,
    }),
    explorerLink: () => undefined,
  };
  function answer(route: string | undefined, { paymentPayload, paymentRequirements: required }: PaymentRequest) {
    const { payer, payTo, amount, asset } = paymentPayload.payload as Cheque;
    const isAsRequired = [network, payTo, amount, asset].join() === [required.network, required.payTo, required.amount, required.asset].join();
    const isValid = isAsRequired && asset === "usual" && (held.get(payer) ?? 0n) >= BigInt(amount) && (cashesAgain || !cashed.has(payer));
    if (route === "/verify" || !isValid) return { isValid, success: false };
    held.set(payer, (held.get(payer) ?? 0n) - BigInt(amount)).set(payTo, (held.get(payTo) ?? 0n) + BigInt(amount));
    cashed.add(payer);
    return { success: true, transaction: payer, network };
  }
  return {
    name: "cheques",
    async open({ defer }) {
      const server = createServer(async (incoming, response) => {
        const isListing = incoming.url === "/supported";
        const body = isListing ? { kinds: [{ network }] } : answer(incoming.url, (await json(incoming)) as PaymentRequest);
        response.writeHead(200, { connection: "close" }).end(JSON.stringify(body));
      });
      await once(server.listen(${port}, "127.0.0.1"), "listening");
      defer(() => once(server.close(), "close"));
      return { env: {}, connect: async () => ({ adapter, advice: "It must take cheques." }) };
    },
  };
}

const options = { url: "http://127.0.0.1:${port}", lateWait: "1ms" };
suite("sound", (context) => x402(context, { ...options, chain: cheques(false) }));
suite("cashes again", (context) => x402(context, { ...options, chain: cheques(true) }));`;

test("a user's own chain gets the checks that know no chain, and the report names it", async (t) => {
  const { folder } = project(t, { "a.squall.ts": suiteOn(await sparePort()) });
  const [sound, faulty] = await run(folder, { workers: 1 });
  assert.deepEqual([said(sound), sound.chain], ["", "cheques"]);
  assert.deepEqual(idsThat("held", sound), ["L1", "U1", "U2", "U3", "U4", "U5", "L2"]);
  assert.deepEqual(idsThat("violated", faulty), ["U2", "U3"]);
});
