import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { Keypair } from "@stellar/stellar-sdk";
import { type ServiceOptions, serveRpc, serveVerification } from "../../../engine/index.js";
import { StellarAdapter } from "../../../engine/packs/x402/stellar/adapter.js";
import { FEE_FUNDS, Sandbox } from "../../../engine/packs/x402/stellar/sandbox.js";
import { reportSchema } from "../../../engine/protocol/report.js";
import { until } from "../../editor/support/until.js";
import { homeMade, SUPPORTED } from "../../support/facilitators.js";
import { project } from "../../support/project.js";
import { post } from "../../support/rpc.js";
import { replyWith, serving, sparePort } from "../../support/servers.js";

async function service(t: TestContext, options: ServiceOptions) {
  const served = await serveVerification(options);
  t.after(() => served.close());
  return (body: unknown, headers = {}) =>
    post(`${served.url}/verify-facilitator`, typeof body === "string" ? body : JSON.stringify(body), headers);
}

const decoded = (header: string | null) => JSON.parse(Buffer.from(header ?? "", "base64").toString());

test("squall serve replies with the report, on loopback, and ends on a signal", async (t) => {
  const rpcPort = await sparePort();
  const port = await sparePort();
  const url = await homeMade(t, rpcPort, "any_version");
  const server = project(t).start("serve", "--allow", url, "--port", String(port), "--rpc-port", String(rpcPort));
  try {
    await server.printed(`Listening on http://127.0.0.1:${port}`);
    const { status, body } = await post(
      `http://127.0.0.1:${port}/verify-facilitator`,
      JSON.stringify({ url: `${url}/`, only: ["U2", "S1"] }),
    );
    assert.deepEqual(
      [status, reportSchema.parse(body).invariants.map((it) => it.status), body.file],
      [200, ["held", "violated"], url],
    );
  } finally {
    process.kill(server.pid, "SIGTERM");
  }
  assert.equal((await server.finished).status, 0);
});

test("it asks nothing of a server that is not on its list, by name or by redirect", async (t) => {
  let asked = 0;
  const other = await serving(t, (_, response) => replyWith(response, { asked: ++asked }));
  const allowed = await serving(t, (_, response) => response.writeHead(307, { location: `${other}/supported` }).end());
  const ask = await service(t, { allow: [`${allowed}/x402`], rpcPort: await sparePort() });
  const refusals: [unknown, number, object?][] = [
    [{ url: other }, 403],
    [{ url: allowed }, 403],
    [{ url: `${allowed}/x402/../admin` }, 403],
    [{ url: `${allowed}/x402?to=${other}` }, 403],
    [{ url: `${allowed}@${other.slice("http://".length)}/x402` }, 403],
    [{ url: `${allowed}/x402` }, 403, { origin: other }],
    [{ url: `${allowed}/x402`, command: "true" }, 400],
    [{ url: `${allowed}/x402`, only: ["U9"] }, 400],
    [{ url: `${allowed}/x402`, only: [] }, 400],
    ["{", 400],
    [{ url: "x".repeat(20_000) }, 413],
  ];
  for (const [body, wanted, headers] of refusals) {
    const reply = await ask(body, headers);
    assert.deepEqual([reply.status, typeof reply.body.error], [wanted, "string"], JSON.stringify(body).slice(0, 99));
  }
  const { body } = await ask({ url: `${allowed}/x402`, only: ["U1"] });
  assert.match(body.doubts[0].message, /HTTP 307, a redirect, which is not followed/);
  assert.equal(asked, 0);
});

test("it bounds the tests that run at once, and how long one takes", async (t) => {
  const waiting: (() => unknown)[] = [];
  const slow = await serving(
    t,
    (incoming, response) =>
      void waiting.push(() => replyWith(response, incoming.url?.endsWith("/supported") ? {} : SUPPORTED)),
  );
  const ask = await service(t, { allow: [slow, `${slow}/other`], rpcPort: await sparePort(), jobs: 1 });
  const first = ask({ url: slow, only: ["U1"] });
  const release = await until(() => waiting.shift());
  assert.deepEqual([(await ask({ url: slow })).status, (await ask({ url: `${slow}/other` })).status], [429, 429]);
  release();
  assert.equal((await first).status, 200);

  const hasty = await (await service(t, { allow: [slow], rpcPort: await sparePort(), time: "2s" }))({ url: slow });
  // On a busy machine the time may end before the checks begin.
  assert.match(hasty.body.error ?? hasty.body.doubts[0].message, /did not begin within 2s|the run was interrupted/);
});

test("the paid route answers 402 without payment, and serves once for each that settles", async (t) => {
  const bank = await serveRpc({ tick: "never", timeBounds: "wall" });
  const key = Keypair.random();
  const rpcPort = await sparePort();
  t.after(() => bank.close());
  const sandbox = new Sandbox(bank);
  const usdc = await sandbox.issue(`USDC:${Keypair.random().publicKey()}`);
  const wallet = new StellarAdapter(sandbox, [usdc, usdc, usdc]);
  const parties = await wallet.fund(1000n);
  bank.setBalance(key.publicKey(), FEE_FUNDS);
  const facilitator = await homeMade(t, Number(new URL(bank.url).port), undefined, key);
  const url = await homeMade(t, rpcPort);
  const charge = { amount: "100", asset: usdc.contract, payTo: parties.recipient, facilitator };
  const ask = await service(t, { allow: [url], rpcPort, charge });
  const order = { url, only: ["U2"] };
  const paying = async (amount: bigint) => ({
    "payment-signature": Buffer.from(
      JSON.stringify((await wallet.build(parties, amount)).request.paymentPayload),
    ).toString("base64"),
  });
  const takings = () => bank.balance(parties.recipient, usdc.name);

  const unpaid = await ask(order);
  assert.equal(unpaid.status, 402);
  assert.deepEqual(decoded(unpaid.headers.get("payment-required")).accepts, [
    (await wallet.build(parties, 100n)).request.paymentRequirements,
  ]);
  const payment = await paying(100n);
  const refused = [
    await ask(order, { "payment-signature": "!" }),
    await ask(order, await paying(99n)),
    await ask({ url: facilitator }, payment),
  ];
  assert.deepEqual([...refused.map(({ status }) => status), takings()], [402, 402, 403, 0n]);

  const [served, ...rest] = (await Promise.all([ask(order, payment), ask(order, payment)])).sort(
    (a, b) => a.status - b.status,
  );
  assert.deepEqual([served.status, served.body.outcome.status, rest[0].status > 400], [200, "held", true]);
  assert.equal(decoded(served.headers.get("payment-response")).transaction, bank.transactions().at(-1)?.hash);
  assert.deepEqual([(await ask(order, payment)).status, takings()], [402, 100n]);

  const echoing = await serving(t, (_, response) =>
    replyWith(response, { isValid: true, success: true, transaction: "ab" }),
  );
  const trusting = await service(t, { allow: [url], rpcPort, charge: { ...charge, facilitator: echoing } });
  assert.deepEqual(
    [(await trusting(order, payment)).status, (await trusting(order, payment)).body.error],
    [200, "this payment has already been served"],
  );
});
