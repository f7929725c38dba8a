// Every key here has "s3cret" in it, and no output may.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import type { RequestListener } from "node:http";
import { test, type TestContext } from "node:test";
import { replayOnNetwork, serveRpc, serveVerification, testFacilitator, testIntents } from "../../engine/index.js";
import { x402 } from "../../engine/packs/index.js";
import { SUPPORTED } from "../support/facilitators.js";
import { build } from "../support/in-process.js";
import { project, ROOT, startSquall } from "../support/project.js";
import { post } from "../support/rpc.js";
import { replyWith, serving, sparePort } from "../support/servers.js";

const END = "/path-s3cret?page=query-s3cret";
const HEADERS = { "x-tenant": "Bearer header-s3cret" };
const OUTPUTS = ["--json", "out.json", "--html", "out.html", "--junit", "out.xml"];
const host = `127.0.0.1:${await sparePort()}`;
const MALFORMED = [
  `${host}${END}`,
  `localhost/s3cret`,
  `htp://${host}${END}`,
  `http://me:s3cret@${host}`,
  `http://:s3cret@${host}`,
  `http://127.0.0.1:99999${END}`,
];

function assertSafe(text: string, expected: RegExp) {
  assert.match(text, expected);
  assert.doesNotMatch(text, /s3cret/i);
}

/** All that a command printed and wrote. */
async function outputOf(t: TestContext, args: string[], body?: string, env = {}) {
  const suite = `import { suite } from "squall-fuzz"; suite("a", ({ world, check }) => { ${body} });`;
  const { folder, read } = project(t, body === undefined ? {} : { "a.squall.ts": suite });
  const { stdout, stderr } = await startSquall(folder, args, env).finished;
  const written = readdirSync(folder).filter((name) => !["a.squall.ts", "lab.wasm"].includes(name));
  return [stdout, stderr, ...written.map(read)].join("\n");
}

const echoOf = ({ url = "", headers }: Parameters<RequestListener>[0]) =>
  `no route ${url}, or ${encodeURIComponent(url)}, for ${url.split(/[/?]/)[1]} of ${String(headers["x-tenant"]).slice(7)}`;

test("a wrong option is named, and its value is not shown", async () => {
  const charge = { amount: "1", asset: `C${"A".repeat(55)}`, payTo: `G${"A".repeat(55)}` };
  const url = `http://${host}`;
  const fork = (options: any) => () => build(({ world }) => world.fork(options));
  const pack = (options: any) => () => build((context) => x402(context, options));
  const wrongHeaders = [
    "Authorization: s3cret",
    { "Authorization: s3cret": "" },
    { a: "s3cret\nx" },
    [["a", "s3cret"]],
    new Headers({ a: "s3cret" }),
  ];
  const attempts: (() => unknown)[] = [
    ...MALFORMED.flatMap((it) => [
      fork({ rpc: it }),
      fork(it),
      pack({ url: it }),
      pack(it),
      () => replayOnNetwork("a.squall", { rpc: it }),
      () => testFacilitator({ url: it }),
      () => testIntents("a.wasm", { model: { url: it, name: "m" } }),
      () => testIntents("a.wasm", { model: it as any }),
      () => serveVerification({ allow: [it] }),
      () => serveVerification({ allow: [url], charge: { ...charge, facilitator: it } }),
      () => serveRpc({ allowOrigins: [it] }),
    ]),
    ...wrongHeaders.flatMap((headers) => [fork({ rpc: url, headers }), pack({ url, headers })]),
    fork({ rpc: url, cache: new URL(url + END) }),
    fork({ rpc: url, timeout: url + END }),
    () => x402({ url, headers: HEADERS } as any),
    () => testIntents("a.wasm", { model: { url, name: "m", key: "s3cret\nx" } }),
  ];
  for (const attempt of attempts) {
    await assert.rejects(
      Promise.resolve().then(attempt),
      ({ message }: Error) => (assertSafe(message, /: expected /), true),
    );
  }
  assert.throws(fork({ rpc: url, retries: "many" }), /retries: expected number \(got 'many'\)/);
  assert.throws(fork({ rpc: 8000 }), /\(got 8000\)/);
});

test("a slip on the command line does not get its URL or header quoted", async (t) => {
  const url = `http://${host}${END}`;
  const slips: [string[], RegExp][] = [
    [["replay", "--rpc", "localhost/s3cret"], /--rpc <url>': expected a URL/],
    [["replay", `--rcp=${url}`], /unknown option '--rcp=\.\.\.'/],
    [["replay", url], /http:\/\/127\.0\.0\.1:\d+\/\.\.\. cannot be read/],
    [["init", url], /cannot be read|does not exist/],
    [["run", "--snapshot", url, "--contract", `C${"A".repeat(55)}`], /^error: /m],
    [["run", `${host}${END}`], /does not exist/],
    [["run", "--timeout", url], /--timeout <duration>' argument/],
    [[url], /unknown command/],
    [["intents", "a.wasm", "--model-url", `me:s3cret@${host}`], /--model-url <url>': expected a URL/],
    [["serve", "--allow", url], /allow.0: expected a URL/],
    [["serve", "--allow", `http://${host}`, "--pay-facilitator", url], /--pay-facilitator <url>': expected a URL/],
    [["x402", "fuzz", url, `http://${host}`], /no such check/],
    [["x402", "test", "-HAuthorization: s3cret"], /unknown option '-H\.\.\.'/],
    [["x402", "test", "--wait", "Authorization: s3cret"], /argument 'Authorization: \[removed\]'/],
    [["run", "my.contracts/a.wasm"], /my\.contracts\/a\.wasm does not exist/],
  ];
  for (const [args, expected] of slips) assertSafe(await outputOf(t, args), expected);
});

test("an RPC server's echo of a request is not passed on, by a fork or a replay", async (t) => {
  const inBody = await serving(t, (request, response) =>
    replyWith(response, { jsonrpc: "2.0", id: 1, error: { code: -32601, message: echoOf(request) } }),
  );
  const inStatus = await serving(t, (request, response) => response.writeHead(403, echoOf(request)).end());
  for (const url of [inBody, inStatus]) {
    const body = `world.fork(${JSON.stringify({ rpc: url + END, headers: HEADERS, retries: 0 })});`;
    assertSafe(await outputOf(t, ["run", ...OUTPUTS], body), /getNetwork failed at \S+ after 1 try: .*no route/);
  }
  const repro = `${ROOT}test/formats/asset.bob-has-under-150.3ba064db.squall`;
  assertSafe(await outputOf(t, ["replay", repro, "--rpc", inBody + END]), /the replay stopped at \S+: no route/);
});

test("a check's failed request shows only its origin, and its evidence no header or key", async (t) => {
  const echoing = await serving(t, (request, response) => response.writeHead(404).end(echoOf(request)));
  const headers = JSON.stringify(HEADERS);
  const body = `
    check("down", { run: ({ request }) => request("http://${host}${END}", { headers: ${headers} }) });
    check("password", { run: ({ request }) => request("http://me:s3cret@${host}") });
    check("header", { run: ({ request }) => request("${echoing}", { headers: { a: "s3cret\\nx" } }) });
    check("variable", { run: async ({ request }) => (await request(process.env.SHOP + "/goods", { headers: ${headers} })).status === 200 });
    check("part", { run: async ({ request }) => (await request("${echoing}/" + process.env.KEY)).status === 200 });
    check("generated", { run: async ({ request }) => (await request("${echoing}/a1b2c3d4e5f6a7b8s3cret")).status === 200 });
    check("named", { run: async ({ request, secret }) => { const url = new URL("${echoing}/s3cret?q=s3cret"); secret(url); await request(url); return false; } });
    ${JSON.stringify(MALFORMED)}.forEach((url, at) => check("fetch " + at, { run: () => fetch(url) }));
    check("fetch's header", { run: () => fetch("${echoing}", { headers: { a: "s3cret\\nx" } }) });`;
  const env = { SHOP: `${echoing}/shop-s3cret`, KEY: "part-s3cret" };
  const output = await outputOf(t, ["run", ...OUTPUTS], body, env);
  assertSafe(output, /GET http:\/\/127\.0\.0\.1:\d+ got no reply: connection refused/);
  assert.match(output, /GET \/\[removed\]\/goods +404 no route/);
});

test("a facilitator's path, query and headers are in no result of its checks", async (t) => {
  const echoing = await serving(t, (request, response) => {
    if (request.url?.includes("/supported")) replyWith(response, SUPPORTED);
    else replyWith(response, { isValid: request.url?.includes("/verify"), success: true, error: echoOf(request) });
  });
  const flags = ["--only", "L1", "--rpc-port", "0", "--header", `x-tenant: ${HEADERS["x-tenant"]}`, ...OUTPUTS];
  assertSafe(await outputOf(t, ["x402", "test", echoing + END, ...flags]), /POST \/\[removed\]\/settle\?\[removed\]/);
  assertSafe(await outputOf(t, ["x402", "test", `http://${host}${END}`, ...flags]), /\/\.\.\.\/supported got no reply/);
});

test("the service tells a payer nothing of its facilitator's path", async (t) => {
  const echoing = await serving(t, (request, response) => replyWith(response, { error: echoOf(request) }, 400));
  const charge = {
    amount: "1",
    asset: `C${"A".repeat(55)}`,
    payTo: `G${"A".repeat(55)}`,
    facilitator: `${echoing}/s3cret`,
  };
  const service = await serveVerification({ allow: [echoing], charge });
  t.after(() => service.close());
  const payment = Buffer.from('{"x402Version":2,"accepted":{},"payload":{}}').toString("base64");
  const order = JSON.stringify({ url: echoing });
  const { body } = await post(`${service.url}/verify-facilitator`, order, { "payment-signature": payment });
  assertSafe(JSON.stringify(body), /the payment was refused: no route/);
});
