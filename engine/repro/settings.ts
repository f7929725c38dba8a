import * as z from "zod";
import type { ChainOptions } from "../contract/overrides.js";
import { suggest } from "../core/validate.js";
import { problemAt } from "./cursor.js";
import { evaluate } from "./evaluate.js";
import type { Problem, Repro } from "./syntax.js";

const TARGET_FIELDS = {
  others: z.array(z.string("expected a path in quotes"), "expected a list of Wasm files"),
  pack: z.literal("intents", "expected intents"),
  contract: z.string("expected a contract's name in quotes").regex(/^[\w$]+$/, "expected a contract's name"),
  contracts: z
    .array(z.string().regex(/^(C[A-Z2-7]{55}|0x[\da-f]{40})$/, "expected an address"), "expected a list of addresses")
    .min(1),
  fork: z.literal(true, "expected true"),
  upgrade: z.string("expected a path in quotes"),
};

export interface ReproSettings {
  /** Those that say what was run, when that is no suite. */
  readonly target: Partial<z.infer<z.ZodObject<typeof TARGET_FIELDS>>>;
  readonly chain: ChainOptions;
  readonly problems: Problem[];
}

/**
 * What the `with` line says.
 * @param chainFields The chains' own options that it may override.
 */
export function settingsOf(repro: Repro, chainFields: Readonly<Record<string, z.ZodType>>): ReproSettings {
  const fields = new Map<string, z.ZodType>(Object.entries({ ...chainFields, ...TARGET_FIELDS }));
  const target: Record<string, unknown> = {};
  const chain: Record<string, unknown> = {};
  const problems: Problem[] = [];
  for (const { name, value } of repro.settings) {
    const schema = fields.get(name.text);
    if (!schema) {
      problems.push(problemAt(name, `there is no setting "${name.text}". ${suggest(name.text, [...fields.keys()])}`));
      continue;
    }
    const { data, error } = schema.safeParse(evaluate(value, (word) => word.name));
    if (error) problems.push(problemAt(value, `${name.text}: ${error.issues[0]?.message ?? ""}`));
    else (name.text in TARGET_FIELDS ? target : chain)[name.text] = data;
  }
  return { target, chain, problems };
}
