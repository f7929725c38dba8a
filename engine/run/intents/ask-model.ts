// One question to a model: which arguments might get this call through?
import * as z from "zod";
import { Inconclusive } from "../../core/checks/declarations.js";
import type { RecoveredBridge } from "../../packs/index.js";
import { jsonOf, send } from "../checks/send.js";
import { type Hints, hintValues } from "./hints-file.js";
import type { ModelOptions } from "./model-options.js";

type Stuck = RecoveredBridge["stuck"][number];

const INSTRUCTIONS =
  "A call to a smart contract of an intent bridge was refused, although it is meant to be honest. Suggest values that " +
  'the contract would accept. Reply with JSON only: {"arguments": {"<path>": <value>}}. Give only those that should ' +
  'change. Write an integer as decimal text, bytes as "0x" and hex, and an address as one of the names given. ' +
  "Deadlines cannot be changed.";

const completion = z.object({
  choices: z.tuple([z.object({ message: z.object({ content: z.string() }) })], z.unknown()),
});
const answer = z.object({ arguments: hintValues });

/**
 * @param failed Its earlier answers for this function.
 * @throws Inconclusive where no usable answer comes.
 */
export async function askModel(
  { url, name, key, timeout = "60s" }: ModelOptions,
  stuck: Stuck,
  { errors, addresses }: RecoveredBridge,
  failed: readonly Hints[string][],
  signal: AbortSignal,
): Promise<Hints[string]> {
  const question = {
    function: stuck.name,
    refusal: stuck.refusal,
    arguments: stuck.arguments,
    errors,
    addresses,
    failed,
  };
  const messages = [
    { role: "system", content: INSTRUCTIONS },
    { role: "user", content: JSON.stringify(question) },
  ];
  const endpoint = new URL(url);
  endpoint.pathname = endpoint.pathname.replace(/(\/chat\/completions)?\/*$/, "/chat/completions");
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const body = JSON.stringify({ model: name, messages, temperature: 0 });
  const { status, json } = await send(endpoint, { method: "POST", headers, body, timeout }, signal);
  if (status !== 200) throw new Inconclusive(`it replied with HTTP ${status}`);
  const content = completion.safeParse(json).data?.choices[0].message.content;
  if (content === undefined) throw new Inconclusive("its reply is no chat completion");
  // Models put words or a fence around their JSON.
  const given = answer.safeParse(jsonOf(content.slice(content.indexOf("{"), content.lastIndexOf("}") + 1))).data;
  if (!given) throw new Inconclusive('its answer has no JSON of the form {"arguments": {...}}');
  const usable = Object.entries(given.arguments).filter(([path]) =>
    stuck.arguments.some((it) => it.path === path && it.role !== "deadline"),
  );
  if (usable.length === 0) throw new Inconclusive("its answer names no argument that can be changed");
  return Object.fromEntries(usable);
}
