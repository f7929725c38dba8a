// One question to a scripted server that answers as real ones do.
import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { test, type TestContext } from "node:test";
import { fc, Inconclusive } from "../../../engine/index.js";
import { askModel } from "../../../engine/run/intents/ask-model.js";
import { argumentsIn } from "../../../engine/run/intents/model-reply.js";
import { serving } from "../../support/servers.js";

const ANSWER = '{"arguments": {"fee": "7"}}';
const DRAFT = '{"arguments": {"fee": "1"}}';
const saying = (content: unknown, more = {}) => ({ choices: [{ message: { content }, ...more }] });

async function asked(t: TestContext, reply: (body: any) => [status: number, body: unknown]) {
  const url = await serving(t, (request, response) => {
    void json(request).then((question) => {
      const [status, body] = reply(question);
      response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body));
    });
  });
  const stuck: any = { name: "post", arguments: [{ path: "fee" }] };
  const model = { url: `${url}/THEPATH?key=THEQUERY`, name: "small", key: "k3y" };
  return askModel(model, stuck, {} as any, [], t.signal).catch((error: unknown) => (error as Error).message);
}

test("a model that refuses a temperature is sent none", async (t) => {
  assert.deepEqual(await asked(t, (body) => ("temperature" in body ? [400, {}] : [200, saying(ANSWER)])), { fee: "7" });
});

test("the answer is found after reasoning, and among other braces", async (t) => {
  const contents = [
    `<think>The form is { ... }. Perhaps ${DRAFT}?</think>\n${ANSWER}`,
    `An open { brace, and ${DRAFT}</think>${ANSWER}`,
    `<THINKING>{</THINKING>\`\`\`json\n${ANSWER}\n\`\`\``,
    `For Order { fee }, not ${DRAFT} but ${ANSWER}, as {fee} must be odd.`,
    [
      { type: "thinking", thinking: [{ text: DRAFT }] },
      { type: "text", text: ANSWER },
    ],
  ];
  for (const content of contents) assert.deepEqual(await asked(t, () => [200, saying(content)]), { fee: "7" });
});

test("reasoning is never taken for the answer", async (t) => {
  const cutShort = { finish_reason: "length" };
  assert.match(JSON.stringify(await asked(t, () => [200, saying(`<think>${DRAFT}</think>No idea.`)])), /has no JSON/);
  assert.match(JSON.stringify(await asked(t, () => [200, saying(`<think>${DRAFT}`, cutShort)])), /ran out of tokens/);
  assert.match(JSON.stringify(await asked(t, () => [200, saying(null, cutShort)])), /ran out of tokens/);
});

test("whatever is reasoned or said before it, the answer is found, and no reply is a crash", () => {
  const pieces = fc.oneof(fc.string(), fc.constantFrom("{", "}", '"', "<think>", "</think>", DRAFT));
  const noise = fc.array(pieces, { maxLength: 60 }).map((it) => it.join(""));
  fc.assert(
    fc.property(noise, fc.jsonValue(), (text, other) => {
      assert.deepEqual(argumentsIn(saying(`${text}</think>${ANSWER}`)), { fee: "7" });
      assert.throws(() => argumentsIn(saying(`</think><think>${text.replaceAll("</", "")}`)), Inconclusive);
      assert.throws(() => argumentsIn(other), Inconclusive);
    }),
  );
});

test("an error's own text is shown, without the key or the URL that it echoes", async (t) => {
  const replies: [number, unknown, string][] = [
    [400, { error: { message: "no such\nmodel" } }, ', "no such model"'],
    [404, { error: "pull it first" }, ', "pull it first"'],
    [200, { error: { message: "no credit" } }, ', "no credit"'],
    [401, "bad key k3y at /THEPATH/chat?key=THEQUERY", ', "bad key [removed] at /[removed]/chat?key=[removed]"'],
    [500, `${"x".repeat(195)} THEPATH`, `, "${"x".repeat(195)} [rem…"`],
    [503, "", ""],
  ];
  for (const [status, body, quoted] of replies)
    assert.equal(await asked(t, () => [status, body]), `it replied with HTTP ${status}${quoted}`);
});
