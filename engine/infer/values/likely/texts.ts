// The likely texts of a call: a ranking for the solver, and random draws.
import type { Random } from "fast-check";
import { coin, pick } from "../../../core/values/random.js";
import { says } from "../../words/says.js";
import type { FormPlace } from "../walk.js";
import type { DrawContext } from "./context.js";

const PLAIN_TEXTS = ["a", "b", "abc", "alpha", "beta", "gamma"];
/** The most that a symbol holds. */
export const LONGEST_WORD = 32;

/** The items of a list differ, since a contract may refuse a repeat. */
export function rankedTexts({ name, position }: FormPlace): string[] {
  const suffix = position && position.index > 0 ? String(position.index) : "";
  const texts = says(name, "symbol") ? ["TKN", "example"] : ["example", "a"];
  return texts.map((text) => text + suffix);
}

export function drawText(random: Random, context: DrawContext): string {
  const roll = random.nextInt(0, 19);
  if (roll === 0) return coin(random) ? "" : "x".repeat(LONGEST_WORD);
  let known: readonly string[] = [];
  if (roll < 8) known = context.stored().texts;
  else if (roll < 11) known = context.texts;
  return pick(known.length > 0 ? known : PLAIN_TEXTS, random);
}
