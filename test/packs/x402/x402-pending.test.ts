// `settlement_pending`: a transaction has been sent, and its outcome is not yet known.
import assert from "node:assert/strict";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { test, type TestContext } from "node:test";
import { type Report, serveVerification, testFacilitator } from "../../../engine/index.js";
import type { Fault } from "../../../examples/x402/faults.js";
import { homeMade } from "../../support/facilitators.js";
import { post } from "../../support/rpc.js";
import { replyWith, serving, sparePort } from "../../support/servers.js";

const rpcPort = await sparePort();
const pending = (transaction: string) => ({
  success: false,
  errorReason: "settlement_pending",
  transaction,
  network: "stellar:testnet",
});

type Settle = (forward: () => Promise<any>, body: string) => Promise<any>;

/** The home-made facilitator, with its replies to settle changed. */
async function examined(t: TestContext, only: string[], settle: Settle, fault?: Fault) {
  const inner = await homeMade(t, rpcPort, fault);
  const url = await serving(t, (request, response) => {
    void text(request).then(async (body) => {
      const forward = async () =>
        (await fetch(inner + String(request.url), body ? { method: "POST", body } : {})).json();
      const reply = request.url === "/settle" ? await settle(forward, body) : await forward();
      replyWith(response, reply, reply.errorReason === "settlement_pending" ? 500 : 200);
    });
  });
  const report = (await testFacilitator({ url, only, rpcPort })) as Report;
  const concerns = [...report.findings, ...report.warnings].map(({ violation }) => violation);
  return [report.outcome.status, ...[...concerns, ...report.doubts].map(({ message }) => message)].join("\n");
}

const neverConfirming: Settle = async (forward) => {
  const reply = await forward();
  return reply.success ? pending(reply.transaction) : reply;
};

test("a facilitator that reports pending, and success when asked again, holds", async (t) => {
  const receipts = new Map<string, object>();
  const reconciling: Settle = async (forward, body) => {
    const earlier = receipts.get(body);
    if (earlier && receipts.delete(body)) return earlier;
    const reply = await forward();
    if (reply.success) receipts.set(body, reply);
    return reply.success ? pending(reply.transaction) : reply;
  };
  assert.equal(await examined(t, ["L1", "U2", "S11", "S16"], reconciling), "held");
});

test("a transfer that comes after a pending reply is waited for, and is not late", async (t) => {
  const slow: Settle = (forward) => {
    void sleep(200).then(forward);
    return Promise.resolve(pending(""));
  };
  assert.equal(await examined(t, ["L1"], slow), "held");
});

test("to refuse a pending payment that has since been made is a warning", async (t) => {
  assert.match(await examined(t, ["U2"], neverConfirming), /^held\n.*turns away a payer who has paid\.$/);
});

test("pending is no refusal, and no excuse for sending a flawed payment", async (t) => {
  const evasive: Settle = async (forward) => {
    const reply = await forward();
    return reply.success ? reply : pending("ab");
  };
  assert.match(await examined(t, ["S14"], evasive), /^inconclusive\n.*as pending, and no transaction came/);
  assert.match(
    await examined(t, ["S6"], neverConfirming, "sub_invocations"),
    /^violated\nIt sent a transaction for a payment that authorises a second transfer/,
  );
});

/** A paid service whose facilitator gives these replies to settle. Verify passes only until the first. */
async function paywall(t: TestContext, replies: object[]) {
  let settles = 0;
  const facilitator = await serving(t, ({ url }, response) => {
    if (url === "/verify") replyWith(response, { isValid: settles === 0, invalidReason: "spent" });
    else replyWith(response, (url === "/settle" && replies[settles++]) || {});
  });
  const charge = { amount: "1", asset: `C${"A".repeat(55)}`, payTo: `G${"A".repeat(55)}`, facilitator };
  const service = await serveVerification({ allow: [facilitator], rpcPort, charge });
  t.after(() => service.close());
  const payment = Buffer.from('{"x402Version":2,"accepted":{},"payload":{"transaction":"x"}}').toString("base64");
  const order = JSON.stringify({ url: facilitator, only: ["L1"] });
  return async () => {
    const { status, body } = await post(`${service.url}/verify-facilitator`, order, { "payment-signature": payment });
    return [status, body.transaction];
  };
}

const SUCCESS = { success: true, transaction: "ab" };

test("the paywall asks again about a pending payment, and serves it once", async (t) => {
  const pay = await paywall(t, [pending("ab"), SUCCESS, SUCCESS]);
  assert.deepEqual([(await pay())[0], (await pay())[0]], [200, 402]);
});

test("a payer whose payment stays pending, or gets no answer, is served on coming back", async (t) => {
  const pay = await paywall(t, [pending("ab"), pending("ab"), pending("ab"), {}, SUCCESS]);
  assert.deepEqual([await pay(), await pay(), (await pay())[0]], [[503, "ab"], [502, "ab"], 200]);
});

test("a new payment is asked for only if the pending transaction itself is said to have failed", async (t) => {
  const pay = await paywall(t, [
    pending("ab"),
    { success: false, errorReason: "nonce_used", transaction: "" },
    { success: false, errorReason: "failed", transaction: "ab" },
  ]);
  assert.deepEqual([await pay(), (await pay())[0]], [[502, "ab"], 402]);
});
