import * as z from "zod";
import { suggest } from "../core/validate.js";
import { type ChainFlags, chainFlagFields } from "../chains/registry.js";
import { problemAt } from "./cursor.js";
import { evaluate } from "./evaluate.js";
import type { Problem, Repro } from "./syntax.js";

const NAMES = ["auth", "credentials", "ttl", "others", "pack", "contracts", "upgrade"] as const;
const FIELDS = {
  ...chainFlagFields,
  others: z.array(z.string("expected a path in quotes"), "expected a list of Wasm files"),
  pack: z.literal("intents", "expected intents"),
  contracts: z.array(z.string().regex(/^C[A-Z2-7]{55}$/, "expected an address"), "expected a list of addresses").min(1),
  upgrade: z.string("expected a path in quotes"),
};

export type ReproSettings = ChainFlags & {
  readonly others?: readonly string[];
  readonly pack?: "intents";
  readonly contracts?: readonly string[];
  readonly upgrade?: string;
};

/** What the `with` line says. */
export function settingsOf(repro: Repro): { readonly settings: ReproSettings; readonly problems: Problem[] } {
  const settings = {} as Record<string, unknown>;
  const problems = [] as Problem[];
  for (const { name, value } of repro.settings) {
    const known = NAMES.find((it) => it === name.text);
    if (!known) {
      problems.push(problemAt(name, `there is no setting "${name.text}". ${suggest(name.text, NAMES)}`));
      continue;
    }
    const { data, error } = FIELDS[known].safeParse(evaluate(value, (word) => word.name));
    if (error) problems.push(problemAt(value, `${known}: ${error.issues[0]?.message ?? ""}`));
    else settings[known] = data;
  }
  return { settings, problems };
}
