// One question to a model: which arguments might get this call through?
import type { Hints } from "../../contract/target.js";
import { Inconclusive } from "../../core/checks/declarations.js";
import { withoutRequest } from "../../core/checks/request-secrets.js";
import type { RecoveredBridge } from "../../packs/index.js";
import { send } from "../checks/send.js";
import { clipped } from "../../wording/text.js";
import type { ModelOptions } from "./model-options.js";
import { argumentsIn, errorTextOf } from "./model-reply.js";

type Stuck = RecoveredBridge["stuck"][number];

const INSTRUCTIONS =
  "A call to a smart contract of an intent bridge was refused, although it is meant to be honest. Suggest values that " +
  'the contract would accept. Reply with JSON only: {"arguments": {"<path>": <value>}}. Give only those that should ' +
  'change. Write an integer as decimal text, bytes as "0x" and hex, and an address as one of the names given. ' +
  "Deadlines cannot be changed.";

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
  // No temperature is sent, as reasoning models refuse any but their own.
  const body = JSON.stringify({ model: name, messages });
  const reply = await send(endpoint, { method: "POST", headers, body, timeout }, signal);
  const errorText = errorTextOf(reply);
  if (errorText !== undefined) {
    const quoted = clipped(withoutRequest(errorText, url, headers).replace(/\s+/g, " ").trim());
    throw new Inconclusive(`it replied with HTTP ${reply.status}${quoted ? `, "${quoted}"` : ""}`);
  }
  const usable = Object.entries(argumentsIn(reply.json)).filter(([path]) =>
    stuck.arguments.some((it) => it.path === path && it.role !== "deadline"),
  );
  if (usable.length === 0) throw new Inconclusive("its answer names no argument that can be changed");
  return Object.fromEntries(usable);
}
