// Reads the reply of an OpenAI-compatible server.
import * as z from "zod";
import type { Hints } from "../../contract/target.js";
import { type HttpReply, Inconclusive } from "../../core/checks/declarations.js";
import { jsonOf } from "../checks/send.js";
import { hintValues } from "./hints-file.js";

/** An answer is flat and comes last, so only this many of the last braces of each kind are tried. */
const MOST_BRACES = 16;

const errorText = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
]);
/** Some servers give a list of parts, with the reasoning in a part of another type. */
const parts = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((list) => list.map(({ type, text = "" }) => (type === "text" ? text : "")).join(""));
const choice = z.object({
  message: z.object({ content: z.union([z.string(), parts]).nullish() }),
  finish_reason: z.unknown().optional(),
});
const completion = z.object({ choices: z.tuple([choice], z.unknown()) });
const answer = z.object({ arguments: hintValues });

/** Undefined unless the reply is an error. Some gateways send one with status 200. */
export function errorTextOf({ status, text, json }: HttpReply): string | undefined {
  return errorText.safeParse(json).data ?? (status === 200 ? undefined : text);
}

/** A chat template may supply the opening tag, and a reply that was cut short lacks the closing one. */
function withoutReasoning(content: string): string {
  const afterReasoning = content.split(/<\/think(?:ing)?>/i).at(-1) ?? "";
  return afterReasoning.split(/<think(?:ing)?>/i)[0] ?? "";
}

/** Models put words or a fence around their JSON, and the words may have braces too. */
function lastAnswerIn(text: string): Hints[string] | undefined {
  const lastPlacesOf = (brace: RegExp): number[] =>
    Array.from(text.matchAll(brace), ({ index }) => index)
      .slice(-MOST_BRACES)
      .reverse();
  const ends = lastPlacesOf(/\}/g);
  for (const start of lastPlacesOf(/\{/g)) {
    for (const end of ends) {
      const { data } = answer.safeParse(jsonOf(text.slice(start, end + 1)));
      if (data) return data.arguments;
    }
  }
  return undefined;
}

/** @throws Inconclusive if the reply has no answer. */
export function argumentsIn(reply: unknown): Hints[string] {
  const [first] = completion.safeParse(reply).data?.choices ?? [];
  if (!first) throw new Inconclusive("its reply is no chat completion");
  const given = lastAnswerIn(withoutReasoning(first.message.content ?? ""));
  if (given) return given;
  if (first.finish_reason === "length") throw new Inconclusive("it ran out of tokens before it answered");
  throw new Inconclusive('its answer has no JSON of the form {"arguments": {...}}');
}
