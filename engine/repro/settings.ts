import { suggest } from "../core/validate.js";
import { type NetworkOptions, networkOptionFields } from "../soroban/network.js";
import { problemAt } from "./cursor.js";
import { evaluate } from "./evaluate.js";
import type { Problem, Repro } from "./syntax.js";

const NAMES = ["auth", "credentials", "ttl"] as const;

export type ReproSettings = Pick<NetworkOptions, (typeof NAMES)[number]>;

/** What the `with` line says. */
export function settingsOf(repro: Repro): { readonly settings: ReproSettings; readonly problems: Problem[] } {
  const [settings, problems] = [{} as Record<string, unknown>, [] as Problem[]];
  for (const { name, value } of repro.settings) {
    const known = NAMES.find((it) => it === name.text);
    if (!known) {
      problems.push(problemAt(name, `there is no setting "${name.text}". ${suggest(name.text, NAMES)}`));
      continue;
    }
    const { data, error } = networkOptionFields[known].safeParse(evaluate(value, (word) => word.name));
    if (error) problems.push(problemAt(value, `${known}: ${error.issues[0]?.message ?? ""}`));
    else settings[known] = data;
  }
  return { settings, problems };
}
