import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import type { ServerResponse } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test, type TestContext } from "node:test";
import { built, project, startSquall } from "../../support/project.js";
import { replyWith, serving } from "../../support/servers.js";

const bridge = (name: string) => built(`examples/intents/wasm/${name}.wasm`);
const answer = (content: string) => (response: ServerResponse) =>
  replyWith(response, { choices: [{ message: { content } }] });
const RIGHT = `Try this:\n\`\`\`json\n{"arguments": {"password": "0x${Buffer.from("open sesame").toString("hex")}"}}\n\`\`\``;

async function withModel(t: TestContext, replies: ((response: ServerResponse) => unknown)[], ...flags: string[]) {
  const requests: { url?: string; authorization?: string; body: { model: string; messages: { content: string }[] } }[] =
    [];
  const url = await serving(t, (request, response) => {
    void json(request).then((body) => {
      requests.push({ url: request.url, authorization: request.headers.authorization, body: body as never });
      replies[requests.length - 1]?.(response);
    });
  });
  const here = project(t, { "toll.wasm": built("test/contracts/toll.wasm") });
  const args = ["intents", "toll.wasm", "--model-url", `${url}/v1/`, "--model", "small", ...flags];
  const ask = () => startSquall(here.folder, args, { SQUALL_MODEL_KEY: "k3y" }).finished;
  return { ...here, requests, ask, url };
}

test("a finding is saved, replayed, exported and shown, and reads as fixed once the guard is back", async (t) => {
  const { squall, write, read, folder, report } = project(t, { "bridge.wasm": bridge("ferry_fill_lapsed") });
  const { status, stdout } = await squall("intents", "bridge.wasm", "--json", "run.json", "--html", "run.html");
  assert.equal(status, 1);
  assert.match(stdout, /Added to set-up.*\n {2}add_route\(chain: "\w+"\)/);
  assert.match(stdout, /guards seen to refuse: .*land \d+\/\d+/);
  assert.match(stdout, /Repeat with: squall intents bridge.wasm --seed \d+ --cases 128\n/);
  assert.match(read("run.html"), /<caption>Settlement exposures/);
  assert.equal(report().pack, "intents");
  const [saved] = readdirSync(folder).filter((name) => name.endsWith(".squall"));
  assert.match(
    read(saved),
    /pack: intents\n\n(setup .*\n)+\nbob land\(order: 1, due: 17280\)\nwait .*\nbob land\(order: 1\)\nfound violation land.lapsed_replay\nfound on .*\n$/,
  );
  assert.equal((await squall("export", "--from", "run.json", "--out", "repro.rs")).status, 0);
  assert.equal(read("repro.rs").match(/bridge\.try_land\(/g)?.length, 2);
  assert.equal((await squall("replay", saved)).status, 1);
  write("bridge.wasm", bridge("ferry"));
  assert.match((await squall("replay", saved)).stdout, /fixed/);
});

test("a contract that is no bridge gets its nearest candidates, and exit 3", async (t) => {
  const { squall } = project(t, { "pool.wasm": built("bench/published/comet.wasm"), "a.squall.ts": "" });
  const { status, stdout } = await squall("intents", "pool.wasm");
  assert.equal(status, 3);
  assert.match(stdout, /The nearest candidates.*\n.*\n {2}\w+ +[1-5] +.*amount 1[^]*no order found/);
  const refusals = await Promise.all([
    squall("intents"),
    squall("intents", "a.squall.ts"),
    squall("intents", "pool.wasm", "--model", "m"),
  ]);
  assert.deepEqual(
    refusals.map((it) => it.status),
    [2, 2, 2],
  );
  assert.match(
    refusals.map(({ stderr }) => stderr).join(),
    /name the bridge[^]*a.squall.ts is no Wasm or Solidity file[^]*both --model-url and --model/,
  );
  assert.match((await squall("intents", "--rules")).stdout, /\n {2}uniqueness +integer, bytes, text +nonce\|/);
});

test("init --intents writes the suite that the command runs", async (t) => {
  const { squall } = project(t, { "htlc.wasm": bridge("htlc_early_refund") });
  assert.equal((await squall("init", "--intents", "htlc.wasm")).status, 0);
  assert.match(
    (await squall("run", "htlc.intents.squall.ts", "--no-save")).stdout,
    /✗ invariant "refund.early_refund"/,
  );
});

test("a refund whose caller is an argument is tried early by everyone", async (t) => {
  const { squall } = project(t, { "holdback.wasm": built("test/contracts/holdback.wasm") });
  const { stdout } = await squall("intents", "holdback.wasm", "--seed", "1", "--no-save");
  assert.deepEqual(
    stdout
      .match(/\w+\.early_refund +(violated|held( with warnings)?)/g)
      ?.map((it) => it.replace(/ +/, " "))
      .sort(),
    ["cancel.early_refund held with warnings", "reclaim.early_refund violated", "refund.early_refund held"],
  );
});

test("a model is asked until the contract accepts its arguments, which are then saved and need no model", async (t) => {
  const wrong = answer('{"verdict": "held", "arguments": {"password": "0x00"}}');
  const { ask, requests, read, squall } = await withModel(t, [answer("I cannot say."), wrong, answer(RIGHT)]);
  const { status, stderr } = await ask();
  assert.equal(status, 0);
  assert.match(
    stderr,
    /no arguments for post: its answer has no JSON[^]*were refused[^]*were accepted[^]*Saved toll.hints.json/,
  );
  assert.deepEqual(
    [requests[0].url, requests[0].authorization, requests[0].body.model],
    ["/v1/chat/completions", "Bearer k3y", "small"],
  );
  assert.match(requests[2].body.messages[1].content, /WrongPassword.*"failed":\[\{"password":"0x00"\}\]/);
  assert.match(read("toll.hints.json"), /"format": "squall-hints-v1"/);
  assert.deepEqual([(await ask()).status, (await squall("intents", "toll.wasm")).status, requests.length], [0, 0, 3]);
});

test("slow, failing and malformed replies use up its tries, and leave the run inconclusive", async (t) => {
  const replies = [
    () => undefined,
    (response: ServerResponse) => replyWith(response, {}, 500),
    (response: ServerResponse) => response.end("<html>"),
    answer('{"arguments": {"timeout_minutes": 1, "nonsense": 2}}'),
    answer('{"arguments": {"password": true, "amount": "0x", "payer": "nobody"}}'),
    answer(RIGHT),
  ];
  const { ask, requests, folder } = await withModel(t, replies, "--model-tries", "5", "--model-timeout", "1s");
  const { status, stderr } = await ask();
  assert.deepEqual([status, requests.length, existsSync(join(folder, "toll.hints.json"))], [3, 5, false]);
  assert.match(
    stderr,
    /no reply within 1s[^]*HTTP 500[^]*no chat completion[^]*no argument that can be changed[^]*were refused/,
  );
  assert.doesNotMatch(stderr, /k3y/);
});

test("no model is asked unless one is named, and damaged hints are an error", async (t) => {
  const { folder, requests, url, write, squall } = await withModel(t, [answer(RIGHT)]);
  const env = { OPENAI_BASE_URL: url, OPENAI_API_KEY: "k3y", SQUALL_MODEL_KEY: "k3y" };
  assert.deepEqual(
    [(await startSquall(folder, ["intents", "toll.wasm"], env).finished).status, requests.length],
    [3, 0],
  );
  write("toll.hints.json", '{"format": "squall-hints-v1", "functions": {"post": {"password": []}}}');
  const { status, stderr } = await squall("intents", "toll.wasm");
  assert.equal(status, 2);
  assert.match(stderr, /toll.hints.json is a damaged file of hints: at functions.post.password/);
});
