import { SuiteError } from "../core/errors.js";
import { FIELD_RULES, FUNCTION_RULES, ORDER_SCORE, WEIGHTS } from "../packs/intents/interface/rules.js";
import { testIntents } from "../run/intents/test-intents.js";
import { colorsFor, table } from "../terminal/text.js";
import { present, type RunFlags } from "./run-command.js";
import { WORDS } from "../infer/words/table.js";

export interface IntentsFlags extends RunFlags {
  readonly rules?: boolean;
  readonly modelUrl?: string;
  readonly model?: string;
  readonly modelTries?: number;
  readonly modelTimeout?: string;
}

function rulesText(color: boolean): string {
  const colors = colorsFor(process.stdout, color);
  const fields = FIELD_RULES.map(({ role, kinds, topics, isWeak, needsSecret }) => [
    role + (isWeak ? " (scores nothing)" : needsSecret ? " (if a secret is taken)" : ""),
    kinds.join(", "),
    topics.map((topic) => WORDS[topic]).join("|"),
  ]);
  return [
    "A field has the first class whose types it has, and whose pattern matches whole words of its name, or else of its",
    "parent's name and its own. In a pattern, * is any more letters of a word.",
    ...table(["class", "types", "pattern"], fields, [], colors),
    `A function's arguments are an order if they score ${ORDER_SCORE}, and it is not named like a setting.`,
    ...table(
      ["for", "score"],
      Object.entries(WEIGHTS).map(([part, score]) => [part, String(score)]),
      [1],
      colors,
    ),
    "A function is classed by which way it moves tokens. Its name says what to try first, and decides where that cannot.",
    ...table(
      ["class", "pattern"],
      FUNCTION_RULES.map(({ stage, topic }) => [stage, WORDS[topic]]),
      [],
      colors,
    ),
  ].join("\n");
}

export async function intentsCommand(paths: readonly string[], flags: IntentsFlags): Promise<void> {
  const {
    json,
    html,
    junit,
    lcov,
    color,
    rules,
    modelUrl: url,
    model: name,
    modelTries: tries,
    modelTimeout: timeout,
    ...options
  } = flags;
  if (rules) {
    console.log(rulesText(color));
    return;
  }
  if (paths.length === 0 && options.fork === undefined)
    throw new SuiteError("name the bridge: squall intents bridge.wasm, Bridge.sol, or a project's folder", null);
  const model =
    url !== undefined && name !== undefined
      ? { url, name, tries, timeout, key: process.env.SQUALL_MODEL_KEY }
      : undefined;
  if (!model && (url ?? name ?? tries ?? timeout) !== undefined)
    throw new SuiteError("to ask a model, give both --model-url and --model", null);
  await present({ json, html, junit, lcov, color }, (controls) =>
    testIntents(paths, { ...options, ...controls, model }),
  );
}
